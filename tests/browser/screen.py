"""A virtual X screen, for the parts of the browser that Playwright cannot reach."""

import os
import subprocess
from contextlib import contextmanager

from tests.browser.chromium import PATIENCE_MS, WINDOW


@contextmanager
def virtual_screen():
    """Yield a `Screen` on a free display."""
    size = "{width}x{height}x24".format(**WINDOW)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


class Screen:
    def __init__(self, display):
        self.display = display
        self.environment = {**os.environ, "DISPLAY": display}

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_MS / 1000,
            check=True,
        )
        return done.stdout

    def windows(self):
        return set(self.xdotool("search", "--onlyvisible", "--maxdepth", 1, "--name", ".*").split())

    def click(self, locator, button=1):
        x, y = locator.evaluate(
            """node => {
                const box = node.getBoundingClientRect();
                const toolbars = outerHeight - innerHeight;
                return [screenX + box.x + box.width / 2, screenY + toolbars + box.y + box.height / 2];
            }"""
        )
        self.xdotool("mousemove", round(x), round(y), "click", button)

    def choose_extension_item(self):
        # In an image's menu, Chromium puts an extension's item just above the last one, "Inspect".
        self.xdotool("key", "Up", "Up", "Return")
