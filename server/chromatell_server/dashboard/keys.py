"""API keys, and the invitations that give extensions theirs."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from chromatell_server.dashboard.access import audit, pages
from chromatell_server.dashboard.paging import MAX_ID, PAGE_SIZE, newest_first
from chromatell_server.forms import Name, Sha256, filled, printable
from chromatell_server.services import services
from chromatell_store import keys
from chromatell_store.database import writing
from chromatell_store.settings import MAX_RATE_LIMIT
from chromatell_store.tables import ApiKey, Invitation, now

_PATH = f"/keys/<int(max={MAX_ID}):key_id>"
blueprint = pages("keys", admins_only=True)


class KeyForm(BaseModel):
    name: Name = keys.DEFAULT_NAME
    rate_limit: int | None = Field(None, ge=1, le=MAX_RATE_LIMIT)

    def __str__(self) -> str:
        return f"{self.name} ({self.rate_limit:,} a minute)" if self.rate_limit else self.name


class Withdrawal(BaseModel):
    invitation: Sha256


def make_invitation() -> str:
    name = KeyForm.model_validate(filled(request.form)).name
    with writing(services().database) as session:
        token = keys.create_invitation(session, name)
        audit(session, "invite", name)
    # A fragment is never sent to a server, so the token stays out of logs.
    return url_for("welcome.invited", _external=True, _anchor=token)


@blueprint.get("/keys")
def page() -> str:
    return _page()


@blueprint.post("/keys")
def make() -> str:
    form = KeyForm.model_validate(filled(request.form))
    with writing(services().database) as session:
        key = keys.create_key(session, form.name, form.rate_limit)
        audit(session, "make_key", str(form))
    return _page(new_key=key)


@blueprint.post(_PATH)
def change(key_id: int) -> ResponseReturnValue:
    form = KeyForm.model_validate(filled(request.form))
    with writing(services().database) as session:
        key = _find(session, key_id)
        audit(session, "change_key", f"{key.name} → {form}")
        key.name, key.rate_limit = form.name, form.rate_limit
    return _done(f"Saved {form}.")


@blueprint.post(f"{_PATH}/revoke")
def revoke(key_id: int) -> ResponseReturnValue:
    with writing(services().database) as session:
        key = _find(session, key_id)
        key.revoked = key.revoked or now()
        audit(session, "revoke_key", key.name)
    return _done(f"The key {key.name} no longer works.")


@blueprint.post("/invitations")
def invite() -> str:
    return _page(invitation=make_invitation())


@blueprint.post("/invitations/withdraw")
def withdraw() -> ResponseReturnValue:
    form = Withdrawal.model_validate(filled(request.form))
    with writing(services().database) as session:
        invitation = session.get(Invitation, form.invitation) or abort(
            404, "It was used. Revoke its key instead."
        )
        session.delete(invitation)
        audit(session, "withdraw_invitation", invitation.name)
    return _done("The invitation no longer works.")


def _find(session: Session, key_id: int) -> ApiKey:
    return session.get(ApiKey, key_id) or abort(404, "There is no such key.")


def _done(message: str) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for("keys.page"), 303)


def _page(**shown_once: str) -> str:
    name = printable(request.args.get("name", ""))
    named = select(ApiKey).where(ApiKey.name.icontains(name, autoescape=True)) if name else select(ApiKey)
    unused = select(Invitation).where(Invitation.expires > now()).order_by(Invitation.expires.desc())
    with services().database() as session:
        rows, before = newest_first(session, named, ApiKey.id)
        invitations = session.scalars(unused.limit(PAGE_SIZE)).all()
    return render_template(
        "keys.html",
        keys=[key for (key,) in rows],
        before=before,
        name=name,
        invitations=invitations,
        max_rate_limit=MAX_RATE_LIMIT,
        **shown_once,
    )
