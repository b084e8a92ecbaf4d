"""Post the outbox's calls to the operator's webhook, each attempt as an RQ job."""

import hmac
import time

import requests
from redis import Redis
from urllib3.exceptions import HTTPError

from chromatell.errors import CheckError
from chromatell_store import outbox
from chromatell_store.checks import job_for, queues
from chromatell_store.database import Database, writing
from chromatell_store.settings import Settings
from chromatell_store.tables import Delivery
from chromatell_worker.jobs import checker
from chromatell_worker.transport import GuardedAdapter

_TIMEOUT = 10
_QUEUED_AT_ONCE = 50


def queue_due_calls(redis: Redis, database: Database) -> None:
    queue = queues(redis)["webhooks"]
    with database() as session:
        if queue.count or not outbox.due(session, 1):
            return
    with writing(database) as session:
        deliveries = outbox.due(session, _QUEUED_AT_ONCE)
        for delivery in deliveries:
            outbox.lease(delivery)
    queue.enqueue_many([job_for(f"{__name__}.deliver", (delivery.id,)) for delivery in deliveries])


def deliver(delivery_id: int) -> None:
    attempt(checker().database, checker().settings, delivery_id)


def attempt(database: Database, settings: Settings, delivery_id: int) -> None:
    with database() as session:
        sent = session.get(Delivery, delivery_id)
    if sent is None:
        return
    problem = _post(settings, sent.body.encode())
    with writing(database) as session:
        # SQLite gives a deleted row's id to the next one.
        if (delivery := session.get(Delivery, delivery_id)) and delivery.body == sent.body:
            outbox.settle(session, delivery, problem)


def _post(settings: Settings, body: bytes) -> str | None:
    """Give what went wrong, without the URL, which may be a secret. A redirect is not followed."""
    assert settings.webhook_secret  # The settings require one.
    moment = int(time.time())
    digest = hmac.new(
        settings.webhook_secret.get_secret_value().encode(), b"%d.%s" % (moment, body), "sha256"
    )
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Chromatell",
        "Chromatell-Signature": f"t={moment},v1={digest.hexdigest()}",
    }
    request = requests.Request("POST", str(settings.webhook_url), headers, data=body).prepare()
    adapter = GuardedAdapter([*settings.webhook_allow, *settings.fetch_allow])
    try:
        with adapter.deadline(_TIMEOUT), adapter.send(request, stream=True, timeout=_TIMEOUT) as response:
            return None if 200 <= response.status_code < 300 else f"It answered HTTP {response.status_code}."
    except CheckError:
        return "Its address is not public, nor in CHROMATELL_WEBHOOK_ALLOW."
    except TimeoutError:
        return f"It did not answer within {_TIMEOUT} seconds."
    except requests.exceptions.SSLError:
        return "No secure connection could be made to it."
    except (OSError, HTTPError):
        return "It could not be reached."
    finally:
        adapter.close()
