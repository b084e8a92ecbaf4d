import json
import os
import re
import subprocess
from pathlib import Path

from chromatell_server.packaging import EXTENSION, extension_zip


def test_firefox_zip_passes_mozillas_lint(tmp_path):
    package = tmp_path / "firefox.zip"
    package.write_bytes(extension_zip("firefox"))
    linter = Path(__file__).parents[2] / "node_modules/.bin/web-ext"
    command = [linter, "lint", "--source-dir", package, "--output=json", "--no-config-discovery"]
    done = subprocess.run(command, env={**os.environ, "NO_UPDATE_NOTIFIER": "1"}, capture_output=True)
    found = json.loads(done.stdout)
    assert found["errors"] + found["warnings"] + found["notices"] == []


def test_every_message_is_used_and_every_used_one_exists():
    messages = set(json.loads((EXTENSION / "_locales/en/messages.json").read_bytes()))
    code = "".join(path.read_text() for kind in ("js", "html") for path in EXTENSION.rglob(f"*.{kind}"))
    code += (EXTENSION / "manifest.json").read_text()
    named = {*re.findall(r'(?:\btext\(|data-text=)"(\w+)"', code), *re.findall(r"__MSG_(\w+)__", code)}
    named |= {f"error_{name}" for name in re.findall(r'new Failure\("(\w+)"[,)]', code)}
    assert named - messages == set()

    families = tuple(re.findall(r"text\(`(\w+_)\$", code))
    quoted = set(re.findall(r'"(\w+)"', code))
    assert {name for name in messages - named - quoted if not name.startswith(families)} == set()
