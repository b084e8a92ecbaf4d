"""The SQL tables. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime
from typing import Any, Literal, TypedDict

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, MetaData, String, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from chromatell.report import FLAGGED, Evidence, Provenance, Verdict

# What the image is, and not whether the model was right, so that it holds under any later model.
Decision = Literal["ai", "not_ai"]
State = Literal["waiting", "skipped", "confirmed", "overturned"]
Role = Literal["reviewer", "admin"]

# Ordered by its bytes, so that a search by prefix is a range of the index.
_SEARCHABLE = String().with_variant(String(collation="C"), "postgresql")
_UNDECIDED = text("decision IS NULL")


def now() -> datetime:
    """Times are stored in UTC without a zone, since SQLite would drop it."""
    return datetime.now(UTC).replace(tzinfo=None)


def iso(moment: datetime) -> str:
    return f"{moment.isoformat(timespec='seconds')}Z"


class Base(DeclarativeBase):
    # Later migrations can alter a constraint only if it has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


class Study(TypedDict):
    """What a worker found in the file, for reviewers."""

    facts: list[tuple[str, str]]
    correlations: dict[str, float]  # of the finest wavelet details, by pair of channels


class Image(Base):
    """A file that was flagged or reported. Others leave no record."""

    __tablename__ = "images"
    __table_args__ = (
        Index("ix_images_expiry", "last_seen", sqlite_where=_UNDECIDED, postgresql_where=_UNDECIDED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(_SEARCHABLE, unique=True)
    verdict: Mapped[Verdict] = mapped_column(String(16))
    score: Mapped[float | None]
    model: Mapped[str]
    evidence: Mapped[list[Evidence]] = mapped_column(JSON, deferred=True)
    provenance: Mapped[Provenance | None] = mapped_column(JSON(none_as_null=True))
    yardstick: Mapped[str | None]
    study: Mapped[Study | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    has_preview: Mapped[bool] = mapped_column(default=False)

    # The perceptual hash, in the three parts that `likeness` looks up.
    phash_a: Mapped[int | None] = mapped_column(index=True)
    phash_b: Mapped[int | None] = mapped_column(index=True)
    phash_c: Mapped[int | None] = mapped_column(index=True)
    group_id: Mapped[int] = mapped_column(index=True, default=0)

    seen: Mapped[int] = mapped_column(BigInteger, default=0)
    first_seen: Mapped[datetime] = mapped_column(default=now)
    last_seen: Mapped[datetime] = mapped_column(default=now)
    host: Mapped[str | None]  # the first

    revision: Mapped[int] = mapped_column(default=0)  # the event that set the next four
    decision: Mapped[Decision | None] = mapped_column(String(8))
    decided: Mapped[datetime | None]
    reviewer: Mapped[str | None]
    skipped: Mapped[bool] = mapped_column(default=False)
    reported: Mapped[bool] = mapped_column(default=False)  # since it was last decided
    doubted_by: Mapped[int] = mapped_column(default=0)  # the event that last overturned a near-duplicate

    @property
    def is_flagged(self) -> bool:
        return self.verdict in FLAGGED

    @property
    def times_seen(self) -> int:
        """A client that left before its answer was not counted, but it did see the image."""
        return max(1, self.seen)

    @property
    def is_urgent(self) -> bool:
        return self.is_flagged and not self.decision and self.doubted_by > self.revision

    @property
    def state(self) -> State:
        if self.decision:
            return "confirmed" if self.decision == "ai" else "overturned"
        return "skipped" if self.skipped and not self.is_urgent else "waiting"


def _of_image(**options: Any) -> Mapped[int]:
    return mapped_column(ForeignKey(Image.id, ondelete="CASCADE"), **options)


class Listing(Base):
    """An image's place in one tab of the queue, for one host or for any (`""`). `listings` derives them.

    Each index holds every column, so that `queue` can start from whichever filter is narrowest.
    """

    __tablename__ = "listings"
    __table_args__ = (
        Index(
            "ix_listings_rank",
            "host",
            "tab",
            "rank",
            "group_id",
            "image_id",
            "verdict",
            "score",
            "first_seen",
        ),
        Index(
            "ix_listings_score",
            "host",
            "tab",
            "verdict",
            "score",
            "first_seen",
            "rank",
            "group_id",
            "image_id",
        ),
        Index(
            "ix_listings_date",
            "host",
            "tab",
            "first_seen",
            "verdict",
            "score",
            "rank",
            "group_id",
            "image_id",
        ),
        {"sqlite_with_rowid": False},
    )

    image_id: Mapped[int] = _of_image(primary_key=True)
    host: Mapped[str] = mapped_column(_SEARCHABLE, primary_key=True)
    tab: Mapped[str] = mapped_column(_SEARCHABLE, primary_key=True)
    rank: Mapped[int] = mapped_column(BigInteger)
    group_id: Mapped[int]
    verdict: Mapped[Verdict] = mapped_column(_SEARCHABLE)
    score: Mapped[float | None]
    first_seen: Mapped[datetime]


class Place(Base):
    """An address that a worker fetched an image from."""

    __tablename__ = "places"

    image_id: Mapped[int] = _of_image(primary_key=True)
    url: Mapped[str] = mapped_column(_SEARCHABLE, primary_key=True, index=True)  # from `public_url`
    seen: Mapped[int] = mapped_column(BigInteger, default=0)
    last_seen: Mapped[datetime] = mapped_column(default=now)


class Picture(Base):
    """A preview, thumbnail or wavelet picture. Workers encode them all, so none is a stranger's file."""

    __tablename__ = "pictures"

    image_id: Mapped[int] = _of_image(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    format: Mapped[str]
    data: Mapped[bytes]


class Yardstick(Base):
    """One of a model's bands: its thresholds, and the scores of known images of one subject and size."""

    __tablename__ = "yardsticks"

    name: Mapped[str] = mapped_column(primary_key=True)
    band: Mapped[dict[str, Any]] = mapped_column(JSON)


class Report(Base):
    """Someone's "This is wrong"."""

    __tablename__ = "reports"

    image_id: Mapped[int] = _of_image(primary_key=True)
    reporter: Mapped[str] = mapped_column(primary_key=True)  # `key:ID` or `account:NAME`
    name: Mapped[str]
    note: Mapped[str]
    time: Mapped[datetime] = mapped_column(default=now)


class Event(Base):
    """A line of the audit log, and of its image's history."""

    __tablename__ = "events"
    __table_args__ = (
        Index("ix_events_image_id", "image_id", "id"),
        Index("ix_events_actor", "actor", "id"),
        Index("ix_events_action", "action", "id"),
        Index("ix_events_actor_action", "actor", "action", "id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    time: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    detail: Mapped[str] = mapped_column(default="")  # a reviewer's note, or what was acted on
    image_id: Mapped[int | None] = mapped_column(ForeignKey(Image.id))
    replaces: Mapped[int] = mapped_column(default=0)  # the image's revision before, which an undo restores
    was_flagged: Mapped[bool] = mapped_column(default=False)


class Delivery(Base):
    """A webhook call that is still owed."""

    __tablename__ = "deliveries"

    id: Mapped[int] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(index=True)
    body: Mapped[str]
    created: Mapped[datetime] = mapped_column(default=now)
    due: Mapped[datetime] = mapped_column(default=now, index=True)
    attempts: Mapped[int] = mapped_column(default=0)
    problem: Mapped[str | None]


class Tally(Base):
    """How often something happened in one hour."""

    __tablename__ = "tallies"

    hour: Mapped[datetime] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    amount: Mapped[int] = mapped_column(BigInteger)


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(String(16), server_default="admin")
    password_hash: Mapped[str]
    # What the session cookie holds. Replacing it signs the account out everywhere.
    session_id: Mapped[str] = mapped_column(unique=True)


class ApiKey(Base):
    __tablename__ = "api_keys"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key_hash: Mapped[str] = mapped_column(String(64), unique=True)
    created: Mapped[datetime] = mapped_column(default=now)
    origin: Mapped[Literal["made", "invited", "settings"]] = mapped_column(String(16), server_default="made")
    rate_limit: Mapped[int | None]  # new images a minute, if not the setting's
    last_used: Mapped[datetime | None]
    revoked: Mapped[datetime | None]


class Invitation(Base):
    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    expires: Mapped[datetime]
    name: Mapped[str] = mapped_column(server_default="Extension")  # of the key that it becomes


class Secret(Base):
    """A random value that every API process needs to share."""

    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
