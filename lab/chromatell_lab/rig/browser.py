"""Chromium with the unpacked extension, in a new profile."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import BrowserContext, Playwright

from chromatell_server.packaging import EXTENSION

_FLAGS = [
    f"--disable-extensions-except={EXTENSION}",
    f"--load-extension={EXTENSION}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # Test pages go by the names of real sites, which must never be reached.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
]


@contextmanager
def chromium(playwright: Playwright, flags: Sequence[str] = (), **options: Any) -> Iterator[BrowserContext]:
    # Playwright's default headless build cannot load extensions; its full one can.
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program or playwright.chromium.executable_path,
            args=[*_FLAGS, *flags],
            **options,
        )
        with closing(context):
            yield context
