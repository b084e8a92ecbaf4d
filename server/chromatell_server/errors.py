"""Every error as an answer: JSON for the API, a page for people."""

from flask import Flask, Response, current_app, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from pydantic import ValidationError
from redis import RedisError
from werkzeug.exceptions import HTTPException

from chromatell.errors import CheckError
from chromatell.report import Failure
from chromatell_server.schemas import ErrorResponse
from chromatell_store.database import DATABASE_AWAY
from chromatell_store.throttle import OverLimitError


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.status = status
        self.failure = Failure(code=code, message=message)


def register_error_handlers(app: Flask) -> None:
    app.register_error_handler(ApiError, _answer)
    app.register_error_handler(CheckError, _unusable_image)
    app.register_error_handler(OverLimitError, _over_limit)
    app.register_error_handler(ValidationError, _invalid_body)
    app.register_error_handler(CSRFError, _stale_form)
    app.register_error_handler(HTTPException, _http_error)
    for fault in (RedisError, *DATABASE_AWAY):
        app.register_error_handler(fault, _store_away)


def wants_json() -> bool:
    is_api = request.path.startswith(("/v1/", "/pair", "/livez", "/healthz", "/readyz", "/metrics"))
    return is_api or request.headers.get("Accept") == "application/json"


def _answer(error: ApiError) -> Response:
    if wants_json():
        response = jsonify(ErrorResponse(error=error.failure))
    else:
        response = make_response(render_template("error.html", status=error.status, **error.failure))
    response.status_code = error.status
    if error.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif error.status == 503:
        response.headers["Retry-After"] = "2"
    return response


def _unusable_image(error: CheckError) -> Response:
    return _answer(ApiError(413 if error.code == "too_large" else 422, error.code, error.message))


def _over_limit(error: OverLimitError) -> Response:
    response = _answer(ApiError(429, "rate_limited", f"{error} Try again in {error.retry_after} s."))
    response.headers["Retry-After"] = str(error.retry_after)
    return response


def _invalid_body(error: ValidationError) -> Response:
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))[:100] or "body"
    return _answer(ApiError(400, "invalid_request", f"{where}: {problem['msg']}"))


def _stale_form(_: CSRFError) -> Response:
    return _answer(
        ApiError(400, "invalid_request", "This form is out of date. Reload its page, and try again.")
    )


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if status == 413:
        megabytes = (request.max_content_length or 0) >> 20
        return _answer(ApiError(413, "too_large", f"The request is over the limit of {megabytes} MB."))
    response = _answer(
        ApiError(status, error.name.lower().replace(" ", "_"), error.description or error.name)
    )
    response.allow.update(getattr(error, "valid_methods", None) or [])
    return response


def _store_away(error: Exception) -> Response:
    current_app.logger.error("Redis or the database is away: %s", error)
    return _answer(ApiError(503, "unavailable", "The server cannot reach its storage. Try again shortly."))
