"""The accounts of reviewers and admins."""

from typing import Annotated, Literal

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import select

from chromatell_server.dashboard.access import audit, pages
from chromatell_server.forms import filled
from chromatell_server.services import services
from chromatell_store import accounts
from chromatell_store.database import writing
from chromatell_store.tables import Account, Role

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._@\-]{0,63}"
blueprint = pages("people", admins_only=True)

Username = Annotated[
    str, Field(pattern=f"^{NAME_PATTERN}$"), BeforeValidator(lambda name: name.strip().lower())
]


class NewAccount(BaseModel):
    name: Username
    role: Role = "reviewer"


class Change(BaseModel):
    name: Username
    change: Literal[Role, "reset", "remove"]


@blueprint.get("/people")
def page() -> str:
    return _page()


@blueprint.post("/people")
def add() -> ResponseReturnValue:
    form, password = NewAccount.model_validate(filled(request.form)), accounts.new_password()
    with writing(services().database) as session:
        if is_free := accounts.by_name(session, form.name) is None:
            accounts.create(session, form.name, form.role, password)
            audit(session, "add_account", f"{form.name} ({form.role})")
    if not is_free:
        flash(f"There is already an account named {form.name}.", "problem")
        return _page(), 409
    return _page(owner=form.name, password=password)


@blueprint.post("/people/change")
def change() -> ResponseReturnValue:
    form, password = Change.model_validate(filled(request.form)), accounts.new_password()
    with writing(services().database) as session:
        # Both are read under the lock, so that two admins cannot remove each other and leave none.
        me, account = (accounts.by_name(session, name) for name in (current_user.name, form.name))
        if account is None:
            abort(404, "There is no such account.")
        if me is None or me.role != "admin" or me is account:
            abort(403, "Another admin has to do this.")
        if form.change == "reset":
            accounts.set_password(account, password)
            audit(session, "reset_password", form.name)
        elif form.change == "remove":
            session.delete(account)
            audit(session, "remove_account", form.name)
            flash(f"{form.name} is removed. Their decisions stay.")
        else:
            account.role = form.change
            audit(session, "change_role", f"{form.name} ({form.change})")
            flash(f"The role of {form.name} is now {form.change}.")
    if form.change == "reset":
        return _page(owner=form.name, password=password)
    return redirect(url_for("people.page"), 303)


def _page(**shown_once: str) -> str:
    with services().database() as session:
        people = session.scalars(select(Account).order_by(Account.name)).all()
    return render_template("people.html", people=people, name_pattern=NAME_PATTERN, **shown_once)
