import signal
import subprocess

import psutil
import pytest
import requests

from chromatell_lab.rig.service import COMMAND, Service, environment, run_command, wait_until
from tests.support.pictures import camera_jpeg, generated_jpeg


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
def test_stopping_in_mid_fetch_leaves_no_process(tmp_path, host, number):
    with Service(tmp_path, fetch_allow="127.0.0.1", fetch_timeout=5) as service:
        service.check(host.add("/slow", b"", delay=10), wait=0)
        wait_until(lambda: host.hits)
        descendants = service.processes()
        assert len(descendants) >= 5
        service.process.send_signal(number)
        status = service.process.wait(30)
    if number == signal.SIGKILL:
        wait_until(lambda: not any(map(is_alive, descendants)))
    else:
        wait_until(lambda: not any(map(is_alive, descendants)), seconds=1)
        assert status == 0
        assert "Traceback" not in service.output
        assert '"INFO"' not in service.output


def test_credentials_are_shown_once_and_outlast_a_restart(tmp_path):
    with Service(tmp_path, workers=0) as first:
        assert first.password
    with Service(tmp_path, workers=0, api_key="chosen==") as second:
        assert not second.password
        assert "chosen" not in second.output
        assert second.check() == []
        second.key = first.key
        assert second.check() == []
    assert (tmp_path / "data/chromatell.db").stat().st_mode & 0o077 == 0


def test_a_dead_worker_and_a_dead_redis_come_back(tmp_path, host):
    with Service(tmp_path, fetch_allow="127.0.0.1") as service:
        victims = service.processes("chromatell_server worker") + service.processes("redis.sock")
        assert len(victims) == 2
        for process in victims:
            process.kill()
        wait_until(lambda: service.output.count("restarting") == 2)
        wait_until(lambda: requests.get(f"{service.url}/healthz").ok)
        assert service.check(host.add("/image", camera_jpeg(1)))[0]["status"] == "done"


def test_a_separate_worker_joins_through_a_named_redis(tmp_path, host, redis_url, model_path):
    shared = {"redis_url": redis_url, "model": model_path}
    with Service(tmp_path, workers=0, **shared) as service:
        url = host.add("/image", generated_jpeg(1))
        assert service.check(url, wait=0.2)[0]["status"] == "pending"
        env = environment(data_dir=tmp_path / "data", fetch_allow="127.0.0.1", **shared)
        with subprocess.Popen([*COMMAND, "worker"], env=env) as worker:
            try:
                assert service.check(url)[0]["verdict"] == "likely"
            finally:
                worker.terminate()
        assert worker.returncode == 0


def test_what_stops_start_up_is_named(tmp_path, host):
    (tmp_path / "model.npz").write_text("not a model")
    serve = ["serve", "--data-dir", tmp_path, "--workers", 1, "--port"]
    attempts = {
        "already in use": run_command(*serve, host.server_port),
        "CHROMATELL_REDIS_URL: Error": run_command(*serve, 0, redis_url=f"unix://{tmp_path}/none"),
        "not a model made by": run_command(*serve, 0, model=tmp_path / "model.npz"),
        "CHROMATELL_REDIS_URL: name": run_command("worker"),
    }
    for cause, done in attempts.items():
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
