import re
from pathlib import Path

import pytest

from chromatell.backbone.encoder import PROVIDER_VARIABLE
from chromatell.backbone.weights import FOLDER_VARIABLE
from chromatell_server.cli import main
from chromatell_store.settings import PREFIX, Settings

ROOT = Path(__file__).parents[2]


def test_the_table_of_settings_is_complete():
    documented = re.findall(rf"^\| `{PREFIX}(\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(
        name.upper().removeprefix(PREFIX)
        for name in [*Settings.model_fields, FOLDER_VARIABLE, PROVIDER_VARIABLE]
    )


@pytest.mark.parametrize("name", main.commands)
def test_each_command_is_documented_with_its_options(name):
    manual = "\n".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    section = manual.split(f"## `chromatell {name}")[1].split("\n## ")[0]
    options = [word for parameter in main.commands[name].params for word in parameter.opts if word[0] == "-"]
    assert [option for option in options if option not in section] == []


def test_each_error_code_is_documented():
    sources = [
        path for part in ("detector", "store", "worker", "server") for path in (ROOT / part).rglob("*.py")
    ]
    pattern = r'(?:CheckError|ApiError|Failure)\(\s*(?:\d+,\s*|code=)?"(\w+)"'
    codes = {code for path in sources for code in re.findall(pattern, path.read_text())}
    page = (ROOT / "docs/api.md").read_text()
    assert len(codes) > 15
    assert [code for code in codes if f"`{code}`" not in page] == []


def test_each_promise_names_a_test_that_exists():
    page = (ROOT / "docs/security.md").read_text()
    rows = [line for line in page.splitlines() if line.startswith("| ") and not line.startswith("| Promise")]
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert [row for row in rows if "`test_" not in row] == []
    assert [name for name in re.findall(r"`(test_\w+)`", page) if f"def {name}(" not in tests] == []
