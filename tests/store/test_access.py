from datetime import timedelta

import pytest

from chromatell_server.first_run import prepare_database
from chromatell_store import accounts, keys
from chromatell_store.settings import Settings
from chromatell_store.tables import ApiKey, now


@pytest.fixture
def session(database):
    with database.begin() as open_session:
        yield open_session


def test_no_secret_is_stored_readable(database, tmp_path):
    with database.begin() as session:
        accounts.create(session, "admin", "admin", "a good password")
        secrets = [keys.create_key(session, "Key"), keys.create_invitation(session), "a good password"]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*"))
    assert b"scrypt" in stored
    assert not [secret for secret in secrets if secret.encode() in stored]


def test_changing_the_configured_key_retires_the_old_one_alone(session):
    paired = keys.create_key(session, "Extension")
    keys.set_configured_key(session, "old")
    keys.set_configured_key(session, "new")
    assert [bool(keys.holder_of(session, key)) for key in ("old", "new", paired)] == [False, True, True]


def test_an_invitation_works_once_and_expires(session, monkeypatch):
    first, second = keys.create_invitation(session), keys.create_invitation(session)
    assert [keys.use_invitation(session, first) for _ in range(2)] == ["Extension", None]
    monkeypatch.setattr(keys, "now", lambda: now() + timedelta(hours=keys.INVITATION_HOURS))
    assert not keys.use_invitation(session, second)


def test_a_revoked_configured_key_stays_revoked_at_the_next_start(session):
    keys.set_configured_key(session, "leaked")
    session.get(ApiKey, keys.holder_of(session, "leaked").id).revoked = now()
    keys.set_configured_key(session, "leaked")
    assert keys.holder_of(session, "leaked") is None


def test_only_a_changed_password_ends_sessions(database, database_url):
    def start_with(password):
        prepare_database(Settings(database_url=database_url.render_as_string(False), admin_password=password))
        with database() as session:
            return accounts.by_name(session, "admin")

    first, again, changed = start_with("one"), start_with("one"), start_with("two")
    assert first.session_id == again.session_id != changed.session_id
    assert not accounts.has_password(changed, "one")
