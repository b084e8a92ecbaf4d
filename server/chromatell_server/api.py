"""The JSON API."""

import socket
from typing import Annotated

from flask import Blueprint, Response, g, request

from chromatell.limits import MAX_BYTES
from chromatell_server.errors import ApiError
from chromatell_server.forms import allow_files, filled, read_file
from chromatell_server.memo import Answer
from chromatell_server.reporting import file_report
from chromatell_server.results import answers_for
from chromatell_server.rooms import room_to_upload, room_to_wait
from chromatell_server.schemas import (
    ChecksRequest,
    ChecksResponse,
    KeyInfo,
    NewKey,
    PairRequest,
    Received,
    ReportRequest,
    Result,
)
from chromatell_server.services import services
from chromatell_store import keys
from chromatell_store.checks import Asker
from chromatell_store.database import writing
from chromatell_store.tables import Event

api = Blueprint("api", __name__)


def needs_key(path: str) -> bool:
    return path.startswith("/v1/") or path == "/metrics"


def require_key() -> None:
    # A browser's preflight carries no credentials.
    if not needs_key(request.path) or request.method == "OPTIONS":
        return
    # Not `request.authorization`, which takes a key that holds "=" for parameters.
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (holder := _holder_of(key.strip())):
        raise ApiError(401, "unauthorized", "Send a valid API key, as `Authorization: Bearer KEY`.")
    g.key = holder


@api.post("/v1/checks")
def check_urls() -> Annotated[Response, ChecksResponse]:
    """Check images by URL. Asking again is how to poll, and queues nothing twice."""
    body = ChecksRequest.model_validate_json(request.get_data())
    known = g.memo.answers
    answers = {url: known.get(url) for url in body.urls}
    if urls := [url for url, answer in answers.items() if answer is None]:
        with room_to_wait(body.wait) as wait:
            outcomes = services().checks.check_urls(urls, body.priority, wait, _asker())
        for url, answer in zip(urls, answers_for(urls, outcomes), strict=True):
            answers[url] = answer
            if answer.is_done:
                known[url] = answer
    return _tell(b'{"results":[%s]}', [answers[url] for url in body.urls])


@api.post("/v1/images")
def check_upload() -> Annotated[Response, Result]:
    """Check the image that is the request's body."""
    # A chunked body is cut at the limit, so it takes one byte more for the worker to see that it is over.
    request.max_content_length = MAX_BYTES + 1
    with room_to_upload():
        outcome = services().checks.check_upload(request.get_data(), _asker())
    return _tell(b"%s", answers_for([None], [outcome]))


@api.post("/v1/reports")
def report() -> Received:
    """Tell this server's reviewers that a verdict is wrong. They get to see the image."""
    services().throttle.reports(g.key.id).take_one()
    allow_files(1)
    with room_to_upload():
        file = request.files.get("image")
        form = ReportRequest.model_validate(
            filled(request.form) | {"image": None if file is None else read_file(file)}
        )
        file_report(form.sha256, form.image or form.url or "", f"key:{g.key.id}", g.key.name, form.note)
    return Received(status="received")


@api.get("/v1/key")
def describe_key() -> KeyInfo:
    """Test a key."""
    return KeyInfo(name=g.key.name)


@api.post("/pair")
def pair() -> NewKey:
    """Trade an invitation for a key."""
    body = PairRequest.model_validate_json(request.get_data())
    with writing(services().database) as session:
        if not (name := keys.use_invitation(session, body.token)):
            raise ApiError(
                410, "invitation_invalid", "This invitation is used or expired. Ask for a new one."
            )
        session.add(Event(actor="(extension)", action="pair", detail=name))
        return NewKey(name=name, key=keys.create_key(session, name, origin="invited"))


def _holder_of(key: str) -> keys.Holder | None:
    g.memo = memo = services().memos.current()
    if key not in memo.holders:
        with services().database() as session:
            if holder := keys.holder_of(session, key):
                memo.holders[key] = holder
    return memo.holders.get(key)


def _asker() -> Asker:
    key, throttle = g.key, services().throttle
    limit = key.rate_limit or services().settings.key_rate_limit
    return Asker(f"key:{key.id}", throttle.new_images(key.id, limit), throttle.haste(key.id), _has_hung_up)


def _has_hung_up() -> bool:
    try:
        return not request.environ["gunicorn.socket"].recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except (BlockingIOError, KeyError):
        return False
    except OSError:
        return True


def _tell(frame: bytes, answers: list[Answer]) -> Response:
    services().ledger.note(g.key.id, [mark for answer in answers for mark in answer.marks])
    return Response(frame % b",".join([answer.json for answer in answers]), mimetype="application/json")
