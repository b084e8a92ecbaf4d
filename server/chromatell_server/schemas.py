"""The API's request and response bodies. The OpenAPI document is built from these."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from chromatell.report import Failure, Judgement
from chromatell_server.badges import Badge
from chromatell_server.forms import Note, Sha256
from chromatell_store.cache import CHECK_DEADLINE
from chromatell_store.reviews import Review
from chromatell_store.schedule import MAX_URL_LENGTH, Priority

MAX_URLS = 100


class ChecksRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    urls: list[str] = Field(max_length=MAX_URLS)
    wait: float = Field(
        0, ge=0, description=f"Seconds to wait for answers. More than {CHECK_DEADLINE} adds none."
    )
    priority: Priority = Field("feed", description="`user` checks are taken before `feed` checks.")


class ReportRequest(BaseModel):
    sha256: Sha256
    note: Note = ""
    url: str | None = Field(
        None, max_length=MAX_URL_LENGTH, description="Where the image is. Send this or `image`."
    )
    image: bytes | None = Field(None, description="The file that was uploaded to be checked.")

    @model_validator(mode="after")
    def _require_one_source(self) -> Self:
        if (self.url is None) == (self.image is None):
            raise ValueError("send either `url` or a file `image`")
        return self


class PairRequest(BaseModel):
    token: str = Field(description="What follows `#` in an invitation link.")


class _Subject(TypedDict):
    url: str | None
    input: str | None


class DoneResult(_Subject, Judgement):
    status: Literal["done"]
    review: Review | None
    badge: Badge


class PendingResult(_Subject):
    status: Literal["pending"]


class FailedResult(_Subject):
    status: Literal["failed"]
    error: Failure


Result = DoneResult | PendingResult | FailedResult


class ChecksResponse(TypedDict):
    results: list[Result]


class Received(TypedDict):
    status: Literal["received"]


class KeyInfo(TypedDict):
    name: str


class NewKey(KeyInfo):
    key: str


class Health(TypedDict):
    status: Literal["ok"]


class ErrorResponse(TypedDict):
    error: Failure
