"""Feed pages to browse, and ways to read what the extension drew on them."""

from playwright.sync_api import expect

STYLE = """
    :root { color-scheme: light dark; font: 15px system-ui, sans-serif }
    body { margin: 0 }
    header { position: sticky; top: 0; z-index: 1; padding: 14px; background: Canvas; text-align: center;
             border-bottom: 1px solid #8884; font-weight: 600 }
    article { position: relative; width: 480px; margin: 20px auto }
    article img { display: block; max-width: 100%; border-radius: 10px }
    .overlay { position: absolute; inset: 0 }
"""

SMALL = 'width="200"'


def post(name, url, attributes="", after=""):
    """One post, whose image has `name` as its alternative text."""
    return f'<article><p>A post</p><img alt="{name}" src="{url}" {attributes}>{after}</article>'


def serve_feed(host, *posts, path="/feed"):
    page = f"<!doctype html><title>Feed</title><style>{STYLE}</style><header>Feed</header>{''.join(posts)}"
    return host.add(path, page.encode(), content_type="text/html; charset=utf-8")


def append(page, html):
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", html)


def image(page, name):
    """Tests name backgrounds, posters and canvases by an `alt` too."""
    return page.locator(f'[alt="{name}"]')


def scroll_to(page, name):
    image(page, name).evaluate("image => image.scrollIntoView({ block: 'center' })")


def badges(page):
    return page.locator("chromatell-layer .badge:visible")


def panel(page):
    return page.get_by_role("dialog", name="Chromatell")


def heading(page):
    return panel(page).get_by_role("heading", level=2)


def press(page, name):
    panel(page).get_by_role("button", name=name).click()


def expect_badges_on(page, *names):
    """Wait until the badges in view lie on exactly these images."""
    page.wait_for_function(
        """names => {
            const inside = (a, b) =>
                a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
            const pictures = root => [...root.querySelectorAll("*")].flatMap(node =>
                node.hasAttribute("alt") ? node : node.shadowRoot ? pictures(node.shadowRoot) : []);
            const under = badge => pictures(document).findLast(
                image => inside(badge.getBoundingClientRect(), image.getBoundingClientRect()));
            const badged = [...document.querySelectorAll("chromatell-layer")]
                .flatMap(host => [...host.shadowRoot.querySelectorAll(".badge:not([hidden])")])
                .map(badge => under(badge)?.getAttribute("alt") ?? "nothing");
            return String(badged.sort()) === String(names.sort());
        }""",
        arg=list(names),
    )
    expect(badges(page)).to_have_count(len(names))
