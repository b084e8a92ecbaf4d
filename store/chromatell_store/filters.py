"""Which images the queue shows or an export holds. The fields are the page's query string."""

import re
from datetime import date, datetime, time
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator
from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from chromatell.report import Verdict
from chromatell_store.likeness import ids_near
from chromatell_store.tables import Image, Place, State
from chromatell_store.urls import host_of, public_url

Tab = Literal[State, "reported", "all"]
Conditions = list[ColumnElement[bool]]
_HASH = re.compile(r"(?:.*/admin/images/|sha256:)?([0-9a-f]{4,64})", re.IGNORECASE)


class Filter(BaseModel):
    model_config = ConfigDict(frozen=True)

    state: Tab | None = None
    verdict: Verdict | None = None
    min_score: float | None = Field(None, ge=0, le=1)
    max_score: float | None = Field(None, ge=0, le=1)
    host: str = Field("", max_length=8192)
    since: date | None = None  # of the first sighting, in UTC
    until: date | None = None
    q: str = Field("", max_length=8192)  # the start of a SHA-256, or of a URL
    like: str | None = Field(None, pattern=r"^[0-9a-f]{16}$")  # a perceptual hash

    @field_validator("host")
    @classmethod
    def _take_host(cls, text: str) -> str:
        return text and host_of(_as_url(text))

    @field_validator("q")
    @classmethod
    def _take_hash_or_url(cls, text: str) -> str:
        found = _HASH.fullmatch(text.strip())
        return found[1].lower() if found else text and _as_url(text)

    @property
    def is_search(self) -> bool:
        return bool(self.q or self.like)

    @property
    def tab(self) -> Tab:
        return self.state or ("all" if self.is_search else "waiting")

    @property
    def tabs(self) -> tuple[str, ...]:
        return get_args(State) if self.tab == "all" else (self.tab,)

    def as_query(self, **changes: Any) -> dict[str, Any]:
        fields = self.model_dump(mode="json", exclude_defaults=True) | changes
        return {name: value for name, value in fields.items() if value is not None}

    def on_score(self, listing: Any) -> Conditions:
        """These take the listings' table, or any selection of its columns."""
        conditions = [listing.verdict == self.verdict] if self.verdict else []
        conditions += [] if self.min_score is None else [listing.score >= self.min_score]
        return conditions + ([] if self.max_score is None else [listing.score <= self.max_score])

    def on_date(self, listing: Any) -> Conditions:
        conditions = [listing.first_seen >= datetime.combine(self.since, time.min)] if self.since else []
        return conditions + (
            [listing.first_seen <= datetime.combine(self.until, time.max)] if self.until else []
        )

    def searches(self, session: Session) -> list[Select[int]]:
        """Give queries whose rows, taken together, are the ids of the images that were searched for."""
        if self.like:
            return [select(Image.id).where(Image.id.in_(ids_near(session, int(self.like, 16))))]
        if "://" not in self.q:
            return [_starting(Image.id, Image.sha256, self.q)]
        address = self.q.partition("://")[2]
        return [_starting(Place.image_id, Place.url, f"{scheme}://{address}") for scheme in ("https", "http")]


def _starting(image_id: Any, column: Any, prefix: str) -> Select[int]:
    # Stored URLs are percent-encoded, so no character of theirs comes after DEL.
    return select(image_id).where(column >= prefix, column < f"{prefix}\x7f").order_by(column)


def _as_url(text: str) -> str:
    return public_url(text if re.match(r"\s*https?://", text, re.IGNORECASE) else f"https://{text.strip()}")
