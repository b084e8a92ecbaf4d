import hmac
import json
from datetime import timedelta

import pytest
from sqlalchemy import select, update
from werkzeug import Request, Response

from chromatell_lab.rig.service import Service, wait_until
from chromatell_store import outbox
from chromatell_store.database import writing
from chromatell_store.settings import Settings
from chromatell_store.tables import Delivery, now
from chromatell_worker.webhook import attempt
from tests.dashboard.conftest import on_both_databases, serving
from tests.dashboard.made_up import flag
from tests.support.pictures import generated_jpeg

SECRET = "sixteen characters or more"


class Pipeline:
    """Checks signatures as the docs tell a receiver to, and answers with `statuses` before any 204."""

    def __init__(self):
        self.statuses, self.refused, self.taken = [], [], []

    @Request.application
    def __call__(self, request):
        fields = dict(part.split("=") for part in request.headers["Chromatell-Signature"].split(","))
        signed = fields["t"].encode() + b"." + request.get_data()
        assert hmac.compare_digest(hmac.new(SECRET.encode(), signed, "sha256").hexdigest(), fields["v1"])
        (self.refused if self.statuses else self.taken).append(json.loads(request.get_data()))
        return Response(status=self.statuses.pop(0) if self.statuses else 204, headers={"Location": "/moved"})

    @property
    def events(self):
        return [call["event"] for call in self.taken]


@pytest.fixture
def pipeline():
    receiver = Pipeline()
    with serving(receiver) as url:
        receiver.settings = {"webhook_url": url, "webhook_secret": SECRET, "webhook_allow": "127.0.0.1/32"}
        yield receiver


@pytest.fixture
def settings(settings, pipeline):
    return Settings(redis_url=settings.redis_url, database_url=settings.database_url, **pipeline.settings)


def deliver_once(database, settings):
    """Make the calls that are first in line, as if their time had come."""
    with writing(database) as session:
        session.execute(update(Delivery).values(due=now()))
        due = outbox.due(session, 10)
    for delivery in due:
        attempt(database, settings, delivery.id)


@on_both_databases
def test_an_images_calls_arrive_in_order_whatever_fails(admin, database, settings, pipeline):
    sha256 = flag(database, 1, url="https://a.test/1.jpg?sig=secret")
    for action in ("skip", "undo", "confirm", "overturn", "undo", "undo"):
        admin.decide(action, admin.look_at(sha256), note="Why")
    pipeline.statuses = [500, 307]
    deliver_once(database, settings)
    assert "It answered HTTP 500." in admin.page("/admin/overview").text
    for _ in range(6):
        deliver_once(database, settings)
    assert pipeline.events == ["confirmed", "overturned", "undone", "undone"]
    assert [call["review"] and call["review"]["decision"] for call in pipeline.taken] == [
        "ai",
        "not_ai",
        "ai",
        None,
    ]
    assert pipeline.refused == pipeline.taken[:1] * 2
    assert {"urls": ["https://a.test/1.jpg"], "by": "admin", "note": "Why"}.items() <= pipeline.taken[
        0
    ].items()


def test_a_deletion_replaces_the_calls_that_were_owed(admin, database, settings, pipeline):
    sha256 = flag(database, 1)
    admin.decide("confirm", admin.look_at(sha256))
    admin.submit(f"/admin/images/{sha256}/delete")
    for _ in range(2):
        deliver_once(database, settings)
    assert pipeline.events == ["deleted"]
    assert set(pipeline.taken[0]) == {"id", "event", "time", "sha256", "by"}


def test_a_private_address_is_refused_and_in_the_end_given_up_on(admin, database, settings, pipeline):
    admin.decide("confirm", admin.look_at(flag(database, 1)))
    with writing(database) as session:
        session.scalar(select(Delivery)).created -= outbox.PATIENCE + timedelta(minutes=1)
    deliver_once(database, settings.model_copy(update={"webhook_allow": []}))
    deliver_once(database, settings)
    assert pipeline.taken == []
    assert "nor in CHROMATELL_WEBHOOK_ALLOW" in admin.page("/admin/audit", action="drop_webhook").text


def test_workers_retry_by_themselves_and_can_post_flags_too(pipeline, model_path, tmp_path):
    pipeline.statuses = [503]
    with Service(tmp_path, model=model_path, webhook_on="flagged", **pipeline.settings) as service:
        sha256 = service.post("/v1/images", data=generated_jpeg(500)).json()["sha256"]
        with service.moderator() as admin:
            admin.decide("confirm", admin.look_at(sha256))
        wait_until(lambda: pipeline.events == ["flagged", "confirmed"])
    assert pipeline.refused == pipeline.taken[:1]
