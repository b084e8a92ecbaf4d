"""The product installed as users install it, away from the checkout."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import requests
from uv import find_uv_bin

from chromatell_lab.rig.service import Service
from tests.support.pictures import camera_jpeg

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
    assert {name.rstrip("/") for name in offered.namelist()} == {
        str(path.relative_to(extension)) for path in extension.rglob("*")
    }


def test_the_wheel_holds_the_model_the_migrations_and_the_extension_under_our_own_names(tmp_path):
    names = zipfile.ZipFile(from_wheel(tmp_path)).namelist()
    assert all(name.startswith("chromatell") for name in names)
    assert {
        "chromatell/model.npz",
        "chromatell_store/migrations/env.py",
        "chromatell_server/extension/manifest.json",
        "chromatell_server/templates/base.html",
    } <= set(names)
