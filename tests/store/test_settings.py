import os

import pytest

from chromatell.errors import SetupError
from chromatell_store import machine
from chromatell_store.settings import load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("FETCH_ALLOW", "127.0.0.1/32,office"),
        ("REDIS_URL", "localhost:6379"),
        ("DATABASE_URL", "chromatell.db"),
        ("ALLOWED_HOSTS", "https://ours.test/"),
        ("PROXIES", "yes"),
        ("LOG_LEVEL", "loud"),
        ("QUEUE_LIMIT", "0"),
        ("MODEL", "no-such-model.npz"),
        ("TRUST_ANCHORS", "no-such-list.pem"),
        ("TRUST_ANCHORS", __file__),
    ],
)
def test_a_bad_setting_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(f"CHROMATELL_{name}", value)
    with pytest.raises(SetupError, match=f"CHROMATELL_{name}: "):
        load_settings()


@pytest.mark.parametrize("value", ["127.0.0.1,::1", "127.0.0.1/32, ::1/128,", " 127.0.0.1 ::1"])
def test_networks_as_people_type_them(monkeypatch, value):
    monkeypatch.setenv("CHROMATELL_FETCH_ALLOW", value)
    assert [str(network) for network in load_settings().fetch_allow] == ["127.0.0.1/32", "::1/128"]


def test_an_option_beats_the_environment_only_when_given(monkeypatch):
    monkeypatch.setenv("CHROMATELL_PORT", "1")
    assert (load_settings(port=None).port, load_settings(port=0).port) == (1, 0)


@pytest.mark.parametrize(("quota", "most"), [("50000 100000", 1), ("100000 100000", 1), ("max 100000", 8)])
def test_workers_match_the_cores_that_the_process_may_use(monkeypatch, tmp_path, quota, most):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(machine, "CPU_QUOTA", tmp_path / "cpu.max")
    machine.CPU_QUOTA.write_text(quota)
    assert load_settings().workers == most
