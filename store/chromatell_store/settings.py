"""Every setting, read from `CHROMATELL_*` variables."""

from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import (
    Field,
    FilePath,
    HttpUrl,
    IPvAnyNetwork,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from redis.connection import parse_url
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from chromatell.errors import SetupError
from chromatell.files import SHIPPED_MODEL
from chromatell.trust import read_trust_anchors
from chromatell_store.machine import usable_cores

PREFIX = "CHROMATELL_"
MAX_RATE_LIMIT = 1_000_000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8350, ge=0, le=65535)
    allowed_hosts: Annotated[list[Annotated[str, Field(pattern=r"^[\w.-]+$")]], NoDecode] = []
    proxies: int = Field(0, ge=0, le=5)
    log_level: Literal["info", "warning", "error"] = "warning"
    data_dir: Path = user_data_path("chromatell")
    workers: int = Field(default_factory=usable_cores, ge=0)
    api_key: SecretStr | None = None
    admin_password: SecretStr | None = None
    redis_url: str | None = None
    database_url: str | None = None
    model: FilePath = SHIPPED_MODEL
    trust_anchors: FilePath | None = None
    fetch_allow: Annotated[list[IPvAnyNetwork], NoDecode] = []
    fetch_timeout: float = Field(15, gt=0, le=20)
    key_rate_limit: int = Field(2400, ge=1, le=MAX_RATE_LIMIT)
    queue_limit: int = Field(2000, ge=1, le=20_000)
    retention_days: int = Field(30, ge=1, le=36500)
    webhook_url: HttpUrl | None = None
    webhook_secret: SecretStr | None = Field(None, min_length=16, validate_default=True)
    webhook_on: Literal["confirmed", "flagged"] = "confirmed"
    webhook_allow: Annotated[list[IPvAnyNetwork], NoDecode] = []

    @field_validator("webhook_url")
    @classmethod
    def _refuse_user_name(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password):
            raise ValueError("It may hold no user name or password. The signature proves the sender.")
        return url

    @field_validator("webhook_secret")
    @classmethod
    def _require_secret(cls, secret: SecretStr | None, others: ValidationInfo) -> SecretStr | None:
        if others.data.get("webhook_url") and not secret:
            raise ValueError("A webhook needs a secret of 16 characters or more to sign with.")
        return secret

    @field_validator("allowed_hosts", "fetch_allow", "webhook_allow", mode="before")
    @classmethod
    def _split_list(cls, value: object) -> object:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("log_level", mode="before")
    @classmethod
    def _ignore_case(cls, value: str) -> str:
        return value.lower()

    @field_validator("trust_anchors")
    @classmethod
    def _parse_trust_anchors(cls, path: Path | None) -> Path | None:
        try:
            read_trust_anchors(path)
        except SetupError as error:
            raise ValueError(error) from error
        return path

    @field_validator("redis_url")
    @classmethod
    def _parse_redis_url(cls, url: str | None) -> str | None:
        if url:
            parse_url(url)  # type: ignore[no-untyped-call]
        return url

    @field_validator("database_url")
    @classmethod
    def _parse_database_url(cls, url: str | None) -> str | None:
        try:
            if url:
                make_url(url).get_dialect().import_dbapi()
        except (ArgumentError, ImportError) as error:
            raise ValueError(f"{error}. PostgreSQL needs Chromatell's `postgres` extra.") from error
        return url

    @property
    def database_file(self) -> Path:
        return self.data_dir / "chromatell.db"

    @property
    def database(self) -> URL:
        if self.database_url:
            return make_url(self.database_url)
        return URL.create("sqlite", database=str(self.database_file))


def load_settings(**overrides: Any) -> Settings:
    """Read the environment. An override that is None, such as an option left out, overrides nothing."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problems = (
            f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors()
        )
        raise SetupError("\n".join(problems)) from None
