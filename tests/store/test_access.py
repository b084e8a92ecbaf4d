from datetime import timedelta

import pytest

from chromatell_store import accounts, keys
from chromatell_store.tables import now


@pytest.fixture
def session(database):
    with database.begin() as open_session:
        yield open_session


def test_no_secret_is_stored_readable(database, tmp_path):
    with database.begin() as session:
        accounts.set_password(session, "admin", "a good password")
        secrets = [keys.create_key(session, "Key"), keys.create_invitation(session), "a good password"]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*"))
    assert b"scrypt" in stored
    assert not [secret for secret in secrets if secret.encode() in stored]


def test_changing_the_configured_key_retires_the_old_one_alone(session):
    paired = keys.create_key(session, "Extension")
    keys.set_configured_key(session, "old")
    keys.set_configured_key(session, "new")
    assert [bool(keys.key_name(session, key)) for key in ("old", "new", paired)] == [False, True, True]


def test_an_invitation_works_once_and_expires(session, monkeypatch):
    first, second = keys.create_invitation(session), keys.create_invitation(session)
    assert [keys.use_invitation(session, first) for _ in range(2)] == [True, False]
    monkeypatch.setattr(keys, "now", lambda: now() + timedelta(hours=keys.INVITATION_HOURS))
    assert not keys.use_invitation(session, second)


def test_only_a_changed_password_ends_sessions(session):
    accounts.set_password(session, "admin", "one")
    session_id = accounts.authenticate(session, "admin", "one").session_id
    accounts.set_password(session, "admin", "one")
    assert accounts.by_session_id(session, session_id)
    accounts.set_password(session, "admin", "two")
    assert not accounts.by_session_id(session, session_id)
    assert not accounts.authenticate(session, "admin", "one")
