"""The JSON API."""

from flask import Blueprint, g, request
from sqlalchemy import select

from chromatell.limits import MAX_BYTES
from chromatell_server.badges import badge_for
from chromatell_server.errors import ApiError
from chromatell_server.schemas import (
    ChecksRequest,
    ChecksResponse,
    DoneResult,
    FailedResult,
    Health,
    KeyInfo,
    NewKey,
    PairRequest,
    PendingResult,
    Result,
)
from chromatell_server.services import services
from chromatell_store import keys
from chromatell_store.checks import Failed, Outcome, Pending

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
            g.key_name = keys.key_name(session, key.strip())
    if not g.get("key_name"):
        raise ApiError(401, "unauthorized", "Send a valid API key, as `Authorization: Bearer KEY`.")


@api.post("/v1/checks")
def check_urls() -> ChecksResponse:
    """Check images by URL. Asking again is how to poll, and queues nothing twice."""
    body = ChecksRequest.model_validate_json(request.get_data())
    outcomes = services().checks.check_urls(body.urls, body.priority, body.wait)
    return ChecksResponse(results=list(map(_result, body.urls, outcomes)))


@api.post("/v1/images")
def check_upload() -> Result:
    """Check the image that is the request's body."""
    # A chunked body is cut at the limit, so it takes one byte more for the worker to see that it is over.
    request.max_content_length = MAX_BYTES + 1
    return _result(None, services().checks.check_upload(request.get_data()))


@api.get("/v1/key")
def describe_key() -> KeyInfo:
    """Test a key."""
    return KeyInfo(name=g.key_name)


@api.post("/pair")
def pair() -> NewKey:
    """Trade an invitation for a key."""
    body = PairRequest.model_validate_json(request.get_data())
    with services().database.begin() as session:
        if not keys.use_invitation(session, body.token):
            raise ApiError(
                410, "invitation_invalid", "This invitation is used or expired. Ask for a new one."
            )
        name = "Extension"
        return NewKey(name=name, key=keys.create_key(session, name))


@api.get("/healthz")
def health() -> Health:
    """Tell whether the API reaches Redis and the database."""
    services().redis.ping()
    with services().database() as session:
        session.execute(select(1))
    return Health(status="ok")


def _result(url: str | None, outcome: Outcome) -> Result:
    if isinstance(outcome, Pending):
        return PendingResult(url=url, status="pending", input=url)
    if isinstance(outcome, Failed):
        return FailedResult(url=url, status="failed", input=url, error=outcome.error)
    badge = badge_for(outcome["verdict"], outcome["provenance"])
    return DoneResult(url=url, status="done", input=url, **outcome, badge=badge)
