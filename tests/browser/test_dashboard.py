import csv
import itertools

import pytest
from playwright.sync_api import expect

from chromatell_lab.rig.service import Service, wait_until
from tests.browser.axe import violations
from tests.browser.dashboard import decide, sign_in
from tests.browser.feed import SMALL, badges, expect_badges_on, post, serve_feed
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg, photo

SEEDS = itertools.count(100)


@pytest.fixture(scope="module")
def service(model_path, tmp_path_factory):
    """One of their own, so that these tests know what is in the queue."""
    with Service(tmp_path_factory.mktemp("pages"), model=model_path, fetch_allow="127.0.0.1/32") as running:
        yield running


@pytest.fixture
def page(browser, service):
    """Signed in, with nothing waiting. A script's error, or a breach of the content policy, fails a test."""
    page, complaints = sign_in(browser, service), []
    if page.locator(".card").count():
        page.get_by_label("All", exact=True).check()
        page.get_by_label("With copies").check()
        page.get_by_role("button", name="Skip").click()
        expect(status(page)).to_contain_text("This page is done")
    page.on("pageerror", complaints.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text))
    yield page
    assert complaints == []


def status(page):
    return page.locator("#status")


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def fill_queue(page, service, host, count):
    """Give the new images' hashes, in the order of their cards."""
    service.check(*(host.add(f"/{seed}", generated_jpeg(seed)) for seed in itertools.islice(SEEDS, count)))
    page.reload()
    expect(page.locator(".card")).to_have_count(count)
    return page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.image)")


def expect_states(page, *states):
    expect(page.locator(".card .stamp")).to_have_text(list(states))


def test_a_moderators_day(browser, page, service, host):
    browser.pair(service.url, service.key)
    browser.add_site()
    pictures = {"wronged": generated_jpeg(1), "labelled": encoded(photo(), xmp=MADE_BY_AI)}
    posts = [post(name, host.add(f"/{name}.jpg", data), SMALL) for name, data in pictures.items()]
    feed = browser.open(serve_feed(host, *posts))

    def expect_feed(**texts):
        feed.bring_to_front()
        feed.reload()
        expect_badges_on(feed, *texts)
        assert sorted(badges(feed).all_inner_texts()) == sorted(texts.values())
        page.bring_to_front()

    expect_feed(wronged="Likely AI", labelled="Unverified AI label")
    page.reload()
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_label("Verdict").select_option("likely")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(f"{service.url}/admin?verdict=likely")
    page.wait_for_load_state()

    keys(page, "c")
    expect_states(page, "Confirmed")
    expect_feed(wronged="Reviewed: AI", labelled="Unverified AI label")
    keys(page, "u")
    expect_states(page, "Waiting")
    expect_feed(wronged="Likely AI", labelled="Unverified AI label")
    keys(page, "n", *"=cousin's photo", "Enter", "o")  # Letters that are shortcuts elsewhere.
    expect_states(page, "Overturned")
    expect_feed(labelled="Unverified AI label")

    page.get_by_role("link", name="Overturned").click()
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="This list as CSV").click()
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["urls"], row["reviewer"]) == (f"{host.url}/wronged.jpg", "admin")
    assert (row["decision"], row["note"]) == ("not_ai", "'=cousin's photo")


def test_quick_keys_bulk_decisions_and_undo_after_a_reload(page, service, host):
    hashes = fill_queue(page, service, host, 5)
    keys(page, "c", "s", "x", "j", "j", "x", "o")
    expect_states(page, "Confirmed", "Skipped", "Overturned", "Waiting", "Overturned")
    expect(page.get_by_role("link", name="Waiting")).to_have_text("Waiting 1")
    keys(page, "u")
    expect_states(page, "Confirmed", "Skipped", "Waiting", "Waiting", "Waiting")
    page.reload()
    keys(page, "u", "u")
    expect(page.get_by_role("link", name="Waiting")).to_have_text("Waiting 5")

    page.reload()
    second = page.locator(".card").nth(1).get_attribute("data-image")
    assert second in hashes
    keys(page, "j", "Space")
    expect(page.locator("#loupe img")).to_have_attribute(
        "src", f"{service.url}/admin/images/{second}/preview"
    )
    for key in ("Enter", "q"):
        with page.expect_navigation():
            keys(page, key)
    expect(page.locator(".card.current")).to_have_attribute("data-image", second)


def test_a_decision_that_was_not_saved_says_so_and_keeps_its_note(page, service, host):
    first, _ = fill_queue(page, service, host, 2)
    page.get_by_label("Note").fill("Six fingers")
    page.route("**/decisions", lambda route: route.abort(), times=1)
    keys(page, "Enter", "c")
    expect(status(page)).to_have_text("Not saved. The server cannot be reached.")
    decide(service, first, "not_ai")
    keys(page, "c")
    expect(status(page)).to_contain_text("admin has overturned this since you loaded it")
    expect(page.get_by_label("Note")).to_have_value("Six fingers")
    expect_states(page, "Overturned", "Waiting")
    keys(page, "c")
    expect_states(page, "Confirmed", "Waiting")


def test_an_image_that_was_scrolled_out_of_sight_is_shown_and_not_decided(page, service, host):
    page.set_viewport_size({"width": 390, "height": 480})
    fill_queue(page, service, host, 6)
    page.evaluate("scrollTo(0, 9999)")
    page.get_by_role("button", name="Confirm AI").click()
    expect(status(page)).to_contain_text("Nothing was decided")
    page.get_by_role("button", name="Overturn").click()
    expect_states(page, "Overturned", *["Waiting"] * 5)


def test_a_dropped_picture_is_searched_for_or_checked(page, service):
    def drop(data):
        with page.expect_navigation():
            page.evaluate(
                """bytes => {
                    const dataTransfer = new DataTransfer();
                    dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.jpg"));
                    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
                }""",
                list(data),
            )

    page.goto(f"{service.url}/admin/check")
    drop(generated_jpeg(2))
    expect(page.locator(".findings .chip")).to_have_text("Likely AI")
    page.goto(f"{service.url}/admin")
    drop(generated_jpeg(2))
    expect(page.get_by_text("Images that look alike")).to_be_visible()
    expect(page.locator(".card")).to_have_count(1)


LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 340, "height": 740}


@pytest.mark.parametrize(
    ("scheme", "size"),
    [
        ("light", LAPTOP),
        pytest.param("dark", PHONE, marks=pytest.mark.long),
        pytest.param("dark", LAPTOP, marks=pytest.mark.long),
        pytest.param("light", PHONE, marks=pytest.mark.long),
    ],
)
def test_axe_finds_no_violation_and_no_page_scrolls_sideways(page, service, host, scheme, size):
    def audit(path=None):
        if path:
            page.goto(service.url + path)
        found.extend((page.url, *violation) for violation in violations(page))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((page.url, "scrolls sideways"))

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()

    found, seed = [], next(SEEDS)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    audit("/admin")
    fill_queue(page, service, host, 3)
    urls = [host.add(f"/{'long' * 40}{n}", generated_jpeg(seed) + bytes(n)) for n in range(3)]
    sha256 = service.check(*urls, f"{host.url}/missing")[0]["sha256"]
    report = {"sha256": sha256, "url": urls[0], "note": "Mine" * 50}
    service.post("/v1/reports", files={name: (None, value) for name, value in report.items()})
    head = page.locator(".card").first  # once its sightings are counted
    wait_until(lambda: page.reload() and head.get_attribute("data-image") == sha256)
    keys(page, "o")
    expect(status(page)).to_have_text("Overturned 1 image. 2 near-duplicates went to the head of the queue.")
    keys(page, "c", "s", "x")
    expect_states(page, "Overturned", "Confirmed", "Skipped", "Waiting")
    audit()
    keys(page, "?")
    audit()
    for path in (f"/admin/images/{sha256}", "/admin/overview", "/admin/audit", "/admin/account", "/admin/no"):
        audit(path)
    page.goto(f"{service.url}/admin/check")
    page.get_by_label("Image URLs").fill(f"{urls[0]} {host.add('/plain', camera_jpeg(seed))} nonsense")
    press("Check")
    audit()
    page.goto(f"{service.url}/admin/people")
    page.get_by_label("Username").fill(f"reviewer-{seed}")
    press("Add")
    audit()
    for path in ("/admin/keys", "/"):
        page.goto(service.url + path)
        press("Make an invitation link")
        page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true")
        audit()
    press("Sign out")
    audit()
    audit("/invite")
    assert found == []
