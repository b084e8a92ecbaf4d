"""The extension as each browser's store takes it. `python -m` on this module writes both zips to `dist/`."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

Browser = Literal["chrome", "firefox"]

# The wheel carries the extension inside this package; a checkout has it at the top.
_PACKAGED = Path(__file__).with_name("extension")
EXTENSION = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "extension"
FIREFOX_ID = "{6f1c7d0e-3b52-4a8e-9c47-d2a5b81e90f3}"


@cache
def extension_zip(browser: Browser) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(EXTENSION.rglob("*")):
            name = path.relative_to(EXTENSION).as_posix()
            if name == "manifest.json" and browser == "firefox":
                archive.writestr(name, json.dumps(_for_firefox(json.loads(path.read_bytes())), indent=2))
            elif path.is_file():
                archive.write(path, name)
    return file.getvalue()


def _for_firefox(manifest: dict[str, Any]) -> dict[str, Any]:
    del manifest["minimum_chrome_version"]
    return manifest | {
        "background": {"scripts": [manifest["background"]["service_worker"]], "type": "module"},
        # Firefox's own policy upgrades requests to HTTPS, which a server on the local network lacks.
        "content_security_policy": {"extension_pages": "script-src 'self'"},
        "browser_specific_settings": {
            "gecko": {
                "id": FIREFOX_ID,
                "strict_min_version": "142.0",
                "data_collection_permissions": {"required": ["websiteContent"]},
            }
        },
    }


if __name__ == "__main__":
    Path("dist").mkdir(exist_ok=True)
    for store in get_args(Browser):
        target = Path("dist", f"chromatell-{store}.zip")
        target.write_bytes(extension_zip(store))
        print(target)
