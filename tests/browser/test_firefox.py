import shutil
import subprocess

import pytest
from marionette_driver import By
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from chromatell_lab.rig.service import wait_until
from chromatell_server.packaging import extension_zip
from tests.browser.feed import SMALL, post, serve_feed

# Every name resolves to loopback, so that Firefox reaches nothing outside.
PREFERENCES = 'user_pref("marionette.port", 0); user_pref("network.dns.forceResolve", "127.0.0.1");'
IN_LAYER = "return document.querySelector('chromatell-layer')?.shadowRoot.querySelector(arguments[0])"


@pytest.fixture
def firefox(tmp_path):
    (tmp_path / "user.js").write_text(PREFERENCES)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    command = [program, "--headless", "--marionette", "--remote-allow-system-access", "--profile", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = tmp_path / "MarionetteActivePort"
            driver = Marionette(port=int(wait_until(lambda: port.exists() and port.read_text())))
            driver.start_session()
            driver.timeout.implicit = 20
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def switch_to(firefox, ending):
    def is_open():
        for handle in firefox.window_handles:
            firefox.switch_to_window(handle)
            if firefox.get_url().endswith(ending):
                return True
        return False

    wait_until(is_open)


def in_layer(firefox, selector):
    return wait_until(lambda: firefox.execute_script(IN_LAYER, [selector]), 30)


def test_pair_get_a_badge_and_right_click(firefox, tmp_path, service, host, generated, camera):
    package = tmp_path / "extension.zip"
    package.write_bytes(extension_zip("firefox"))
    Addons(firefox).install(str(package), temp=True)
    switch_to(firefox, "options.html")
    wait_until(firefox.find_element(By.TAG_NAME, "summary").is_displayed)
    firefox.find_element(By.TAG_NAME, "summary").click()
    for field, words in (("address", service.url), ("key", f"{service.key}\n"), ("site", "127.0.0.1\n")):
        firefox.find_element(By.ID, field).clear()
        firefox.find_element(By.ID, field).send_keys(words.replace("\n", "\ue007"))
    firefox.find_element(By.CSS_SELECTOR, '[data-state="paired"]')
    firefox.find_element(By.CSS_SELECTOR, "#sites li")

    firefox.navigate(serve_feed(host, post("a", generated(), SMALL), post("b", camera(), SMALL)))
    badge = in_layer(firefox, ".badge:not([hidden])")
    assert badge.text == "Likely AI"
    assert badge.value_of_css_property("background-color") == "rgb(91, 75, 219)"
    badge.click()
    assert in_layer(firefox, ".panel .figures").is_displayed()
    in_layer(firefox, ".close").click()

    photo = firefox.find_element(By.CSS_SELECTOR, '[alt="b"]')
    firefox.actions.sequence("pointer", "mouse").click(photo, button=2).perform()
    with firefox.using_context("chrome"):
        item = firefox.find_element(By.CSS_SELECTOR, 'menuitem[label="Check image"]')
        wait_until(item.is_displayed)
        firefox.execute_script("arguments[0].parentNode.activateItem(arguments[0])", [item])
    assert in_layer(firefox, ".panel h2.tag").text == "No signs of AI"
