import re

import requests

from chromatell_lab.rig.moderator import Moderator
from chromatell_lab.rig.service import run_command
from chromatell_server.app import create_app
from tests.dashboard.conftest import PASSWORD, on_both_databases
from tests.dashboard.made_up import flag

OPEN_TO_ALL = ("/admin/sign-in", "/admin/sign-out")
FOR_ADMINS = re.compile(r"/admin/(people|keys|invitations|audit|training)|.*/delete$")


def secret_on(page):
    return re.search(r'id="secret" class="code" value="([^"]+)"', page.text)[1]


def is_signed_in(person):
    return "sign-in" not in person.page("/admin").url


def key_status(site, key):
    return requests.get(f"{site}/v1/key", headers={"Authorization": f"Bearer {key}"}).status_code


def test_every_route_needs_a_sign_in_its_role_and_the_forms_token(settings, site, hire, admin, database):
    visitor, reviewer = Moderator(site, "nobody", "wrong"), hire("reviewer")
    values = {"sha256": flag(database, 1), "kind": "preview", "suffix": "csv", "key_id": 1}
    rules = [rule for rule in create_app(settings).url_map.iter_rules() if rule.rule.startswith("/admin")]
    assert len(rules) > 20
    for rule in rules:
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        if "POST" in rule.methods:
            assert "out of date" in admin.post(site + path).text, path
        for method in rule.methods & {"GET", "POST"} if path not in OPEN_TO_ALL else ():
            ask = Moderator.page if method == "GET" else Moderator.submit
            assert "/admin/sign-in" in ask(visitor, path).url, path
            assert (ask(reviewer, path).status_code == 403) == bool(FOR_ADMINS.match(path)), path


def test_guessing_is_throttled_until_the_password_is_reset(site, admin, database_url):
    guesser = Moderator(site, "admin", "wrong")
    answers = [guesser.submit("/admin/sign-in", username="admin", password="wrong") for _ in range(7)]
    refused = guesser.submit("/admin/sign-in", username="admin", password=PASSWORD)
    assert [answer.status_code for answer in [*answers, refused]] == [403] * 7 + [429]
    assert 0 < int(refused.headers["Retry-After"]) <= 600

    printed = run_command("reset-password", database_url=database_url).stdout
    assert not is_signed_in(admin)
    assert is_signed_in(Moderator(site, "admin", printed.split()[-1]))


def test_resetting_a_password_says_what_is_missing(admin, database_url, tmp_path):
    assert "The accounts are: admin." in run_command("reset-password", "x", database_url=database_url).stderr
    assert "no database" in run_command("reset-password", "--data-dir", tmp_path / "none").stderr
    assert not (tmp_path / "none").exists()


@on_both_databases
def test_an_accounts_life_is_in_the_audit_log(site, admin, database):
    password = secret_on(admin.submit("/admin/people", name=" Night-Shift "))
    assert admin.submit("/admin/people", name="night-shift").status_code == 409
    person, other_browser = (Moderator(site, "night-shift", password) for _ in range(2))
    assert person.submit("/admin/account", current="wrong", new=PASSWORD).status_code == 400
    assert person.submit("/admin/account", current=password, new="short").status_code == 400
    assert person.submit("/admin/account", current=password, new=PASSWORD).ok
    assert (is_signed_in(person), is_signed_in(other_browser)) == (True, False)

    sha256 = flag(database, 1)
    person.decide("confirm", person.look_at(sha256))
    admin.submit("/admin/people/change", name="night-shift", change="admin")
    assert person.page("/admin/people").ok
    assert person.submit("/admin/people/change", name="night-shift", change="remove").status_code == 403
    admin.submit("/admin/people/change", name="night-shift", change="remove")
    assert not is_signed_in(person)
    assert "night-shift judged this AI" in admin.page(f"/admin/images/{sha256}").text

    def logged(**query):
        return re.findall(r"</b>\s*<p>(.+)", admin.page("/admin/audit", **query).text)

    assert logged(actor="admin") == ["Removed an account", "Changed a role", "Added an account", "Signed in"]
    assert logged(actor="Night-Shift", action="confirm") == ["Confirmed as AI"]


@on_both_databases
def test_a_key_is_made_named_limited_and_revoked(site, admin):
    def ask(*names):
        body = {"urls": [f"{site}/{name}" for name in names], "wait": 0}
        return requests.post(f"{site}/v1/checks", json=body, headers={"Authorization": f"Bearer {key}"})

    key = secret_on(admin.submit("/admin/keys", name="<Bot>"))
    page = admin.page("/admin/keys", name="bot").text
    assert "&lt;Bot&gt;" in page
    assert key not in page + admin.page("/admin/audit").text
    assert admin.submit("/admin/keys/1", name="Bot", rate_limit=0).status_code == 400
    admin.submit("/admin/keys/1", name="Slow bot", rate_limit=2)
    assert [ask("a", "b").status_code, ask("c").status_code] == [200, 429]
    assert key_status(site, key) == 200
    admin.submit("/admin/keys/1/revoke")
    assert key_status(site, key) == 401


def test_an_invitation_names_its_key_and_can_be_withdrawn(site, admin):
    def pair(link):
        return requests.post(f"{site}/pair", json={"token": link.partition("#")[2]})

    used, withdrawn = (secret_on(admin.submit("/admin/invitations", name=name)) for name in ("Desk", "Lost"))
    assert pair(used).json()["name"] == "Desk"
    [unused] = re.findall(r'name="invitation" value="(\w+)"', admin.page("/admin/keys").text)
    admin.submit("/admin/invitations/withdraw", invitation=unused)
    assert pair(withdrawn).status_code == 410
