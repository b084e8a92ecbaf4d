"""Each way in which a page can show an image."""

from playwright.sync_api import expect

from tests.browser.feed import SMALL, append, badges, expect_badges_on, image, post, scroll_to, serve_feed

BOX = "width: 240px; height: 180px; margin: 10px auto; display: block"
GAP = '<div style="height: 4000px"></div>'


def test_backgrounds_posters_and_svg_images(open_feed, generated):
    page = open_feed(
        f"<style>.hero {{ {BOX}; background: url({generated()}) center / cover }}</style>",
        '<div class="hero" alt="background"></div>',
        f'<video alt="poster" poster="{generated()}" style="{BOX}"></video>',
        f'<svg style="{BOX}"><image alt="svg" href="{generated()}" width="240" height="180"/></svg>',
    )
    expect_badges_on(page, "background", "poster", "svg")


def test_largest_copy_of_the_source_on_show_is_checked(open_feed, relay, generated, camera):
    small, large, chosen, chosen_large = generated(), generated(), generated(), generated()
    page = open_feed(
        post("set", camera(), f'{SMALL} sizes="200px" srcset="{large} 1600w,{small} 200w"'),
        f"""<picture><source media="(max-width: 100px)" srcset="{camera()} 3x">
            <source srcset="{chosen}, {chosen_large} 2x">
            <img alt="picture" src="{camera()}" style="{BOX}"></picture>""",
    )
    expect_badges_on(page, "set", "picture")
    assert relay.asked_urls() == {large, chosen_large}


def test_shown_copy_is_checked_when_the_largest_fails(open_feed, relay, host, generated):
    shown, missing = generated(), f"{host.url}/missing.jpg"
    page = open_feed(post("a", shown, f'srcset="{shown} 1x, {missing} 2x"'))
    expect_badges_on(page, "a")
    assert relay.asked_urls() == {missing, shown}


def test_lazy_images_are_checked_once_they_load(open_feed, relay, generated):
    native, scripted = generated(), generated()
    clear_pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
    size = 'width="240" height="180"'
    page = open_feed(
        GAP, post("native", native, f'{size} loading="lazy"'), post("scripted", clear_pixel, size)
    )
    scroll_to(page, "scripted")
    expect_badges_on(page, "native")
    image(page, "scripted").evaluate("(image, url) => { image.src = url }", scripted)
    expect_badges_on(page, "native", "scripted")
    assert relay.asked_urls() == {native, scripted}


def test_icon_that_grows_into_a_picture_is_checked(open_feed, generated):
    page = open_feed(post("a", generated(), 'width="48"'))
    image(page, "a").evaluate("image => image.animate({ width: '300px' }, { delay: 1200, fill: 'forwards' })")
    expect_badges_on(page, "a")


def test_shadow_roots_nested_and_attached_late(open_feed, generated):
    inner = f'<p><template shadowrootmode="open">{post("nested", generated(), SMALL)}</template></p>'
    page = open_feed(f'<div><template shadowrootmode="open">{inner}</template></div><div id="late"></div>')
    expect_badges_on(page, "nested")
    attach = "html => { late.attachShadow({ mode: 'open' }).innerHTML = html }"
    page.evaluate(attach, post("late", generated(), SMALL))
    expect_badges_on(page, "nested", "late")


def test_frames_have_badges_that_count_for_the_page(browser, open_feed, host, generated):
    framed = serve_feed(host, post("framed", generated(), SMALL), path="/frame")
    written = post("written", generated(), SMALL).replace('"', "&quot;")
    size = 'width="520" height="320"'
    page = open_feed(f'<iframe src="{framed}" {size}></iframe><iframe srcdoc="{written}" {size}></iframe>')
    expect_badges_on(page.frames[1], "framed")
    expect_badges_on(page.frames[2], "written")
    browser.wait_until(lambda: browser.icon_of(page)[0] == "2")


def test_frame_of_another_site_needs_its_own_switch(browser, open_feed, relay, host, generated):
    own = generated()
    framed = serve_feed(host, post("framed", generated(), SMALL), path="/frame")
    other_site = framed.replace("127.0.0.1", "localhost")
    page = open_feed(
        post("own", own, SMALL), f'<iframe src="{other_site}" width="520" height="320"></iframe>'
    )
    expect_badges_on(page, "own")
    assert relay.asked_urls() == {own}

    browser.popup_for(page).get_by_role("switch", name="Also in frames from localhost").check()
    expect_badges_on(page.frames[1], "framed")


def test_lightbox_takes_the_badge_from_the_feed(open_feed, generated):
    url = generated()
    page = open_feed(post("thumbnail", url, SMALL))
    expect_badges_on(page, "thumbnail")
    style = "position: fixed; inset: 0; z-index: 2147483647; background: #000d; padding: 300px 500px"
    append(page, f'<div id="lightbox" style="{style}"><img alt="large" src="{url}"></div>')
    expect_badges_on(page, "large")
    page.evaluate("lightbox.remove()")
    expect_badges_on(page, "thumbnail")


def test_single_page_navigation_starts_the_badges_and_the_count_afresh(browser, open_feed, generated, camera):
    page = open_feed(f'<main id="view">{post("a", generated(), SMALL)}{post("b", generated(), SMALL)}</main>')
    browser.wait_until(lambda: browser.icon_of(page)[0] == "2")
    navigate = "html => { history.pushState(null, '', '/next'); view.innerHTML = html }"
    page.evaluate(navigate, post("photo", camera(), SMALL) + post("next", generated(), SMALL))
    expect_badges_on(page, "next")
    browser.wait_until(lambda: browser.icon_of(page)[0] == "1")


def test_profile_photos_wait_for_their_setting_and_icons_never_count(browser, open_feed, relay, generated):
    round_one, named, picture = generated(), generated(), generated()
    page = open_feed(
        post("round", round_one, 'width="48" height="48" style="border-radius: 50%"'),
        post("named", named, 'width="120" height="120" class="user-avatar"'),
        post("icon", generated(), 'width="48" height="48"'),
        post("emoji", generated(), 'width="120" class="emoji"'),
        post("backdrop", generated(), 'width="140" style="filter: blur(20px)"'),
        post("picture", picture, 'width="140"'),
    )
    expect_badges_on(page, "picture")
    assert relay.asked_urls() == {picture}

    browser.choose("Check profile photos automatically")
    page.bring_to_front()
    expect_badges_on(page, "picture", "round", "named")
    assert relay.asked_urls() == {picture, round_one, named}

    badges(page).and_(page.get_by_label("Likely AI: round")).click()
    expect(page.get_by_text("most badges on them are wrong")).to_be_visible()


def test_a_screen_is_one_batch_and_what_scrolled_away_is_dropped(browser, open_feed, relay, generated):
    left_behind, last = [generated() for _ in range(3)], generated()
    with relay.holding_answers():
        page = open_feed(post("first", generated(), SMALL), GAP, '<div id="middle"></div>', GAP)
        browser.wait_until(relay.checks)
        page.evaluate("middle.scrollIntoView()")
        fill = """html => {
            middle.innerHTML = html;
            return Promise.all([...middle.querySelectorAll("img")].map(image => image.decode()));
        }"""
        page.evaluate(fill, "".join(post("passed", url, SMALL) for url in left_behind))
        together = [last, generated()]
        append(page, post("last", last, SMALL) + post("other", together[1], SMALL))
        scroll_to(page, "last")
        page.wait_for_timeout(1000)
    expect_badges_on(page, "last", "other")
    assert relay.asked_urls().isdisjoint(left_behind)
    assert set(together) in [set(check["urls"]) for check in relay.checks()]


def test_badges_return_on_the_way_back_up_a_long_feed(open_feed, generated, camera):
    photo, flagged = camera(), generated()
    filler = post("photo", photo, SMALL) * 130
    page = open_feed(filler, post("a", flagged, SMALL), filler)
    page.evaluate(
        """async () => {
            while (scrollY + innerHeight < document.body.scrollHeight) {
                scrollBy(0, 1800);
                await new Promise(resolve => setTimeout(resolve, 120));
            }
        }"""
    )
    expect_badges_on(page)
    scroll_to(page, "a")
    expect_badges_on(page, "a")
