"""The OpenAPI document, from the API's own routes, docstrings and types."""

from importlib.metadata import version
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from flask import Flask
from pydantic import TypeAdapter

from chromatell_server.api import needs_key
from chromatell_server.schemas import ChecksRequest, ErrorResponse, PairRequest, ReportRequest

_JSON_BODIES = {"api.check_urls": ChecksRequest, "api.pair": PairRequest}
_FORM_BODIES = {"api.report": ReportRequest}
_BINARY_BODIES = {"api.check_upload"}


def openapi_document(app: Flask) -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def json_of(body_type: Any) -> dict[str, Any]:
        schema = TypeAdapter(body_type).json_schema(ref_template="#/components/schemas/{model}")
        schemas.update(schema.pop("$defs", {}))
        return {"application/json": {"schema": schema}}

    paths = {}
    for rule in app.url_map.iter_rules():
        if not rule.endpoint.startswith(("api.", "health.")):
            continue
        view = app.view_functions[rule.endpoint]
        answer = _answer_type(view)
        operation: dict[str, Any] = {
            "operationId": view.__name__,
            "summary": view.__doc__,
            "security": [{"key": []}] if needs_key(rule.rule) else [],
            "responses": {
                "200": {
                    "description": "The answer.",
                    "content": {"text/plain": {}} if answer is str else json_of(answer),
                },
                "default": {"description": "The request failed.", "content": json_of(ErrorResponse)},
            },
        }
        if rule.endpoint in _JSON_BODIES:
            operation["requestBody"] = {"required": True, "content": json_of(_JSON_BODIES[rule.endpoint])}
        elif rule.endpoint in _FORM_BODIES:
            [form] = json_of(_FORM_BODIES[rule.endpoint]).values()
            operation["requestBody"] = {"required": True, "content": {"multipart/form-data": form}}
        elif rule.endpoint in _BINARY_BODIES:
            operation["requestBody"] = {"content": {"application/octet-stream": {}}}
        paths[rule.rule] = {method.lower(): operation for method in {"GET", "POST"} & (rule.methods or set())}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Chromatell", "version": version("chromatell")},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _answer_type(view: object) -> Any:
    """A view that builds its own response names the body's type beside it."""
    hint = get_type_hints(view, include_extras=True)["return"]
    return get_args(hint)[1] if get_origin(hint) is Annotated else hint
