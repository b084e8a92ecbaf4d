"""The SQL tables. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime

from sqlalchemy import JSON, MetaData, String
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from chromatell.report import Evidence, Provenance, Verdict


def now() -> datetime:
    """Times are stored in UTC without a zone, since SQLite would drop it."""
    return datetime.now(UTC).replace(tzinfo=None)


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


class FlaggedImage(Base):
    __tablename__ = "flagged_images"

    sha256: Mapped[str] = mapped_column(String(64), primary_key=True)
    verdict: Mapped[Verdict] = mapped_column(String(16))
    score: Mapped[float | None]
    evidence: Mapped[list[Evidence]] = mapped_column(JSON)
    model: Mapped[str]
    provenance: Mapped[Provenance | None] = mapped_column(JSON(none_as_null=True))
    url: Mapped[str | None]  # without its query, which may hold a signature
    preview: Mapped[bytes | None] = mapped_column(deferred=True)  # WebP
    first_seen: Mapped[datetime] = mapped_column(default=now)
    last_seen: Mapped[datetime] = mapped_column(index=True)


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    # What the session cookie holds. Replacing it signs the account out everywhere.
    session_id: Mapped[str] = mapped_column(unique=True)


class ApiKey(Base):
    __tablename__ = "api_keys"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key_hash: Mapped[str] = mapped_column(String(64), unique=True)
    created: Mapped[datetime] = mapped_column(default=now)


class Invitation(Base):
    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    expires: Mapped[datetime]


class Secret(Base):
    """A random value that every API process needs to share."""

    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
