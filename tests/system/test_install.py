"""The product installed as users install it, away from the checkout."""

import io
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import requests
from uv import find_uv_bin

from chromatell_lab.rig.service import Service
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import camera_jpeg, encoded, photo

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


def from_wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_copy_serves_verdicts_and_the_extension(tmp_path, source):
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", source(tmp_path))
    with Service(tmp_path, command=[tmp_path / "venv/bin/chromatell"]) as service:
        assert service.post("/v1/images", data=camera_jpeg(1)).json()["status"] == "done"
        assert 'href="/extension.zip"' in requests.get(service.url).text
        offered = zipfile.ZipFile(io.BytesIO(requests.get(f"{service.url}/extension.zip").content))
    extension = ROOT / "extension"
    assert set(offered.namelist()) == {
        str(path.relative_to(extension)) for path in extension.rglob("*") if path.is_file()
    }


@pytest.mark.long
@pytest.mark.timeout(900)
def test_what_the_dockerfile_installs_serves_from_its_first_run(tmp_path, host, monkeypatch):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    [step] = re.findall(r"^RUN uv (.+)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.MULTILINE)
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(installed))
    subprocess.run(f"{shlex.quote(find_uv_bin())} {step}", shell=True, cwd=source, check=True)
    shutil.rmtree(source)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with Service(tmp_path, command=[installed / "bin/chromatell"], fetch_allow="127.0.0.1") as service:
        [result] = service.check(host.add("/image", encoded(photo(), xmp=MADE_BY_AI)))
        pages = ("/admin", "/admin/overview", f"/admin/images/{result['sha256']}", "/extension.zip")
        assert [page.status_code for page in map(service.moderator().page, pages)] == [200] * 4
        [scorer] = service.processes("chromatell_worker.scorer")
        assert scorer.memory_info().rss < 500 * 10**6  # Building the backbone takes twice that.


def test_the_wheel_holds_the_model_the_migrations_and_the_extension_under_our_own_names(tmp_path):
    names = zipfile.ZipFile(from_wheel(tmp_path)).namelist()
    assert all(name.startswith("chromatell") for name in names)
    assert {
        "chromatell/model.npz",
        "chromatell_store/migrations/env.py",
        "chromatell_server/extension/manifest.json",
        "chromatell_server/templates/base.html",
    } <= set(names)
