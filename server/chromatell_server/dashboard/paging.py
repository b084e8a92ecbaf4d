"""Lists that run newest first, and go on from an id so that a late page costs no more than the first."""

from collections.abc import Sequence
from typing import Any

from flask import request
from sqlalchemy import Select
from sqlalchemy.orm import Session

PAGE_SIZE = 50
MAX_ID = 2**31 - 1


def newest_first(
    session: Session, query: Select[*tuple[Any, ...]], id_column: Any
) -> tuple[Sequence[Any], int | None]:
    """Give a page, and the `before` of the next one."""
    before = min(max(0, request.args.get("before", MAX_ID, type=int)), MAX_ID)
    rows = session.execute(
        query.where(id_column < before).order_by(id_column.desc()).limit(PAGE_SIZE + 1)
    ).all()
    return rows[:PAGE_SIZE], rows[PAGE_SIZE - 1][0].id if rows[PAGE_SIZE:] else None
