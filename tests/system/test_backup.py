import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import URL, select

from chromatell.errors import SetupError
from chromatell_lab.rig.postgres import new_database
from chromatell_lab.rig.service import Service, run_command
from chromatell_store import keys
from chromatell_store.backup import back_up, restore
from chromatell_store.database import open_database, writing
from chromatell_store.tables import Base
from tests.dashboard.made_up import flag
from tests.support.pictures import generated_jpeg


def rows_in(url):
    with open_database(url)() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
        }


def sqlite_at(path):
    return URL.create("sqlite", database=str(path))


def test_a_live_servers_backup_restores_its_reviews_pictures_keys_and_accounts(
    deployment, host, tmp_path, model_path
):
    data = generated_jpeg(7)
    [result] = deployment.check(host.add("/image", data))
    moderator = deployment.moderator()
    moderator.decide("overturn", moderator.look_at(result["sha256"]), note="A photo of mine")
    assert run_command("backup", tmp_path / "backup", database_url=deployment.database_url).returncode == 0
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0
    assert run_command("restore", tmp_path / "backup", "--data-dir", tmp_path / "data").returncode == 0

    assert (
        rows_in(sqlite_at(tmp_path / "data/chromatell.db"))["pictures"]
        == rows_in(deployment.database_url)["pictures"]
    )
    with Service(tmp_path, model=model_path, api_key=deployment.key) as restored:
        assert restored.post("/v1/images", data=data).json()["review"]["decision"] == "not_ai"
        page = restored.moderator(password=deployment.password).page(f"/admin/images/{result['sha256']}")
    assert "A photo of mine" in page.text


def test_sqlite_moves_to_postgresql_which_goes_on_numbering(
    database, database_url, postgres_server, tmp_path
):
    for number in range(3):
        flag(database, number, url=f"https://images.test/{number}")
    with writing(database) as session:
        keys.create_key(session, "Old")
    moved = new_database(postgres_server)
    assert back_up(database_url, tmp_path / "backup") == restore(tmp_path / "backup", moved) > 6
    assert rows_in(moved) == rows_in(database_url)
    flag(open_database(moved), 3)
    assert [row.id for row in rows_in(moved)["images"]] == [1, 2, 3, 4]


def test_nothing_is_overwritten_and_nothing_half_restored(database, database_url, tmp_path):
    flag(database, 1, url="https://images.test/1")
    backup, empty = tmp_path / "backup", sqlite_at(tmp_path / "empty.db")
    back_up(database_url, backup)
    (tmp_path / "text").write_text("not a backup")
    (tmp_path / "cut").write_bytes(backup.read_bytes()[:-5000])
    refusals = {
        "exists already": lambda: back_up(database_url, backup),
        "has not set it up": lambda: back_up(sqlite_at(tmp_path / "none.db"), tmp_path / "other"),
        "No such file": lambda: back_up(database_url, tmp_path / "no/folder"),
        "is not empty": lambda: restore(backup, database_url),
        "text is not a backup": lambda: restore(tmp_path / "text", empty),
        "cut is not a backup": lambda: restore(tmp_path / "cut", empty),
    }
    for cause, attempt in refusals.items():
        with pytest.raises(SetupError, match=cause):
            attempt()
    with closing(sqlite3.connect(backup, isolation_level=None)) as damaged:
        damaged.execute("UPDATE places SET image_id = 99")
    with pytest.raises(SetupError, match="Nothing was restored"):
        restore(backup, empty)
    assert not any(rows_in(empty).values())
