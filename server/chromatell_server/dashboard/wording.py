"""The words and number formats that the templates share."""

from datetime import datetime

from flask import Flask

from chromatell_server.badges import BADGES, badge_for
from chromatell_server.dashboard.charts import axis_top
from chromatell_store.keys import INVITATION_HOURS
from chromatell_store.likeness import phash_of
from chromatell_store.reports import MAX_NOTE
from chromatell_store.tables import iso, now

VERDICTS = {verdict: badge["text"] for verdict, badge in BADGES.items()} | {"declared": "Labelled AI"}
ACTIONS = {
    "confirm": "Confirmed as AI",
    "overturn": "Overturned: not AI",
    "skip": "Skipped",
    "undo": "Undid the last step",
    "delete": "Deleted an image",
    "export": "Exported",
    "sign_in": "Signed in",
    "change_password": "Changed their password",
    "reset_password": "Reset a password",
    "add_account": "Added an account",
    "change_role": "Changed a role",
    "remove_account": "Removed an account",
    "invite": "Made an invitation",
    "withdraw_invitation": "Withdrew an invitation",
    "pair": "Paired",
    "make_key": "Made a key",
    "change_key": "Changed a key",
    "revoke_key": "Revoked a key",
    "drop_webhook": "Gave up on a webhook call",
}


def register_wording(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        ACTIONS=ACTIONS,
        VERDICTS=VERDICTS,
        INVITATION_HOURS=INVITATION_HOURS,
        MAX_NOTE=MAX_NOTE,
        axis_top=axis_top,
        badge_for=badge_for,
        phash_of=phash_of,
        settings=app.extensions["chromatell"].settings,
    )
    app.jinja_env.filters.update(
        age=age, capped=capped, compact=compact, iso=iso, number="{:,}".format, share=share
    )


def age(moment: datetime) -> str:
    seconds = (now() - moment).total_seconds()
    for unit, length in (("d", 86400), ("h", 3600)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{max(1, seconds // 60):.0f} min"


def capped(count: int, most: int) -> str:
    return f"{count:,}{'+' if count >= most else ''}"


def compact(number: int) -> str:
    return f"{number / 1e6:g}M" if number >= 1e6 else f"{number / 1e3:g}k" if number >= 1e3 else str(number)


def share(part: int, whole: int) -> str:
    if whole <= 0:
        return "\N{EN DASH}"
    percent = 100 * min(max(part / whole, 0), 1)
    return f"{percent:.1f}%" if 0 < percent < 10 else f"{percent:.0f}%"
