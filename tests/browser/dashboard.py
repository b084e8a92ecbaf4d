"""What an admin does on the server's own pages."""


def sign_in(browser, service):
    return sign_in_at(browser.open(f"{service.url}/admin"), service)


def sign_in_at(page, service):
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(service.password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    return page


def make_invitation(page, service):
    page.goto(service.url)
    page.get_by_role("button", name="Make an invitation link").click()
    return page.get_by_label("Invitation link").input_value()


def decide(service, sha256, decision):
    """Record a reviewer's `ai` or `not_ai` on an image that was flagged or reported."""
    with service.moderator() as admin:
        [outcome] = admin.decide({"ai": "confirm", "not_ai": "overturn"}[decision], admin.look_at(sha256))
    assert outcome["problem"] is None
