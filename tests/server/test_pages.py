import io
import json
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest
import requests
from PIL import Image

from chromatell_lab.rig.service import environment
from chromatell_server.app import create_app
from chromatell_store import accounts
from chromatell_store.settings import Settings
from tests.support.credentials import GENERATED
from tests.support.pictures import camera_jpeg, generated_jpeg


def csrf_token(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]


def submit(client, url, **fields):
    return client.post(url, data={"csrf_token": csrf_token(client.get(url)), **fields})


@pytest.fixture
def admin(service):
    with requests.Session() as client:
        submit(client, f"{service.url}/admin/sign-in", username="Admin ", password=service.password)
        yield client


def test_a_declared_image_is_shown_with_its_signer(service, admin, host, authority):
    [result] = service.check(host.add("/signed", authority.sign(camera_jpeg(210), GENERATED, signer="R&D")))
    page = admin.get(f"{service.url}/admin/images/{result['sha256']}").text
    assert "Labelled AI by R&amp;D" in page
    assert "The tool is given as “Dreamer”" in page


@pytest.fixture
def client(redis_url, database_url, database):
    """The application in this process, on empty stores."""
    with database.begin() as session:
        accounts.create(session, "admin", "admin", "password")
    return create_app(Settings(redis_url=redis_url, database_url=str(database_url))).test_client()


def test_flagged_images_are_listed_for_an_admin_alone(service, host, admin):
    marked_up = host.add("/%3Cb%3E", generated_jpeg(200)).replace("%3Cb%3E", "<b>")
    likely, plain = service.check(f"{marked_up}?sig=secret", host.add("/plain", camera_jpeg(200)))
    path = f"/admin/images/{likely['sha256']}"

    listing = admin.get(f"{service.url}/admin").text
    assert f'href="{path}"' in listing
    assert f"Score <b>{likely['score']:.2f}" in listing
    assert plain["sha256"] not in listing
    page = admin.get(service.url + path).text
    assert "/%3Cb%3E" in page
    assert "secret" not in page + service.output
    assert Image.open(io.BytesIO(admin.get(f"{service.url}{path}/preview").content)).size == (480, 360)
    for private in ("/admin", "/admin/", path, f"{path}/preview"):
        assert "/admin/sign-in" in requests.get(service.url + private).url


def test_an_invitation_gives_one_working_key(service, admin):
    token = re.search(r'/invite#([\w-]+)"', submit(admin, f"{service.url}/").text)[1]
    first, second = (requests.post(f"{service.url}/pair", json={"token": token}) for _ in range(2))
    headers = {"Authorization": f"Bearer {first.json()['key']}"}
    assert requests.get(f"{service.url}/v1/key", headers=headers).json() == {"name": "Extension"}
    assert second.status_code == 410


def test_a_visitor_cannot_invite(client):
    response = client.post("/", data={"csrf_token": csrf_token(client.get("/admin/sign-in"))})
    assert response.location.startswith("/admin/sign-in")


def test_signing_in_takes_the_password_and_the_forms_token(client):
    assert submit(client, "/admin/sign-in", username="admin", password="wrong").status_code == 403
    assert (
        client.post("/admin/sign-in", data={"username": "admin", "password": "password"}).status_code == 400
    )
    assert client.get("/admin").status_code == 302


def test_signing_out(client):
    submit(client, "/admin/sign-in", username="admin", password="password")
    client.post("/admin/sign-out", data={"csrf_token": csrf_token(client.get("/admin"))})
    assert client.get("/admin").status_code == 302


@pytest.mark.parametrize(
    ("asked", "given"),
    [("/", "/"), ("//away.test", "/admin"), ("/\\away.test", "/admin"), ("http://away.test", "/admin")],
)
def test_signing_in_leads_only_to_our_own_pages(client, asked, given):
    assert (
        submit(client, f"/admin/sign-in?next={asked}", username="admin", password="password").location
        == given
    )


def test_health_follows_redis(client, redis):
    assert client.get("/healthz").json == {"status": "ok"}
    redis.shutdown(nosave=True)
    response = client.get("/healthz")
    assert (response.status_code, response.json["error"]["code"]) == (503, "unavailable")


def test_the_api_process_loads_no_model(redis_url, database_url):
    script = (
        "import sys, chromatell_server.app as a; a.create_app(); print({'numpy', 'PIL'} & set(sys.modules))"
    )
    env = environment(redis_url=redis_url, database_url=database_url)
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True) == "set()\n"


@pytest.mark.parametrize("path", ["/extension.zip", "/extension-firefox.zip"])
def test_the_first_page_offers_the_extension_to_anyone(client, path):
    assert f'href="{path}"' in client.get("/").text
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(client.get(path).data)).read("manifest.json"))
    assert manifest["version"] == version("chromatell")
    assert ("browser_specific_settings" in manifest) == ("firefox" in path)
