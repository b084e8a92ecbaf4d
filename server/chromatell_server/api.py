"""The JSON API."""

from flask import Blueprint, g, request
from sqlalchemy import select

from chromatell.limits import MAX_BYTES
from chromatell_server.errors import ApiError
from chromatell_server.forms import allow_files, filled, read_file
from chromatell_server.reporting import file_report
from chromatell_server.results import results_for
from chromatell_server.schemas import (
    ChecksRequest,
    ChecksResponse,
    Health,
    KeyInfo,
    NewKey,
    PairRequest,
    Received,
    ReportRequest,
    Result,
)
from chromatell_server.services import services
from chromatell_store import keys
from chromatell_store.database import writing
from chromatell_store.tables import Event
from chromatell_store.throttle import Allowance

api = Blueprint("api", __name__)


@api.before_request
def require_key() -> None:
    # A browser's preflight carries no credentials.
    if not request.path.startswith("/v1/") or request.method == "OPTIONS":
        return
    # Not `request.authorization`, which takes a key that holds "=" for parameters.
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        with services().database() as session:
            g.key = keys.holder_of(session, key.strip())
    if not g.get("key"):
        raise ApiError(401, "unauthorized", "Send a valid API key, as `Authorization: Bearer KEY`.")


@api.post("/v1/checks")
def check_urls() -> ChecksResponse:
    """Check images by URL. Asking again is how to poll, and queues nothing twice."""
    body = ChecksRequest.model_validate_json(request.get_data())
    outcomes = services().checks.check_urls(body.urls, body.priority, body.wait, _new_images())
    return ChecksResponse(results=results_for(body.urls, outcomes, g.key.id))


@api.post("/v1/images")
def check_upload() -> Result:
    """Check the image that is the request's body."""
    # A chunked body is cut at the limit, so it takes one byte more for the worker to see that it is over.
    request.max_content_length = MAX_BYTES + 1
    outcome = services().checks.check_upload(request.get_data(), _new_images())
    return results_for([None], [outcome], g.key.id)[0]


@api.post("/v1/reports")
def report() -> Received:
    """Tell this server's reviewers that a verdict is wrong. They get to see the image."""
    services().throttle.reports(g.key.id).take_one()
    allow_files(1)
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


@api.get("/healthz")
def health() -> Health:
    """Tell whether the API reaches Redis and the database."""
    services().redis.ping()
    with services().database() as session:
        session.execute(select(1))
    return Health(status="ok")


def _new_images() -> Allowance:
    limit = g.key.rate_limit or services().settings.key_rate_limit
    return services().throttle.new_images(g.key.id, limit)
