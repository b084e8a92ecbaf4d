"""The API's request and response bodies. The OpenAPI document is built from these."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from chromatell.report import Failure, Judgement
from chromatell_server.badges import Badge
from chromatell_store.cache import CHECK_DEADLINE
from chromatell_store.checks import Priority

MAX_URLS = 100


class ChecksRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    urls: list[str] = Field(max_length=MAX_URLS)
    wait: float = Field(
        0, ge=0, description=f"Seconds to wait for answers. More than {CHECK_DEADLINE} adds none."
    )
    priority: Priority = Field("feed", description="`user` checks are taken before `feed` checks.")


class PairRequest(BaseModel):
    token: str = Field(description="What follows `#` in an invitation link.")


class _Subject(TypedDict):
    url: str | None
    input: str | None


class DoneResult(_Subject, Judgement):
    status: Literal["done"]
    badge: Badge


class PendingResult(_Subject):
    status: Literal["pending"]


class FailedResult(_Subject):
    status: Literal["failed"]
    error: Failure


Result = DoneResult | PendingResult | FailedResult


class ChecksResponse(TypedDict):
    results: list[Result]


class KeyInfo(TypedDict):
    name: str


class NewKey(KeyInfo):
    key: str


class Health(TypedDict):
    status: Literal["ok"]


class ErrorResponse(TypedDict):
    error: Failure
