"""Signing in and out, and changing one's own password."""

import math
import re

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_required, login_user, logout_user

from chromatell.files import sha256_of
from chromatell_server.dashboard.access import User, audit
from chromatell_server.forms import printable
from chromatell_server.services import services
from chromatell_store import accounts
from chromatell_store.database import writing
from chromatell_store.tables import Account
from chromatell_store.throttle import OverLimitError

SHORTEST_PASSWORD = 12
blueprint = Blueprint("sign_in", __name__, url_prefix="/admin")


@blueprint.route("/sign-in", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    name = printable(request.form.get("username", "")).lower()
    try:
        account = _authenticate(name, request.form.get("password", ""))
    except OverLimitError as error:
        problem = f"{error} Try again in {math.ceil(error.retry_after / 60)} min."
        page = render_template("sign_in.html", username=name, problem=problem)
        return page, 429, {"Retry-After": str(error.retry_after)}
    if account is None:
        problem = "That username and password do not match."
        return render_template("sign_in.html", username=name, problem=problem), 403
    session.pop("_flashes", None)
    login_user(User(account))
    with writing(services().database) as records:
        audit(records, "sign_in")
    target = request.args.get("next", "")
    is_own_page = re.fullmatch(r"/(admin[\w/?=&%.+:-]*)?", target, re.ASCII)
    return redirect(target if is_own_page else url_for("queue.page"), 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if current_user.is_authenticated:  # A copy of the cookie must stop working too.
        with writing(services().database) as records:
            if account := accounts.by_name(records, current_user.name):
                accounts.end_sessions(account)
    logout_user()
    return redirect(url_for("sign_in.form"), 303)


@blueprint.route("/account", methods=["GET", "POST"])
@login_required  # type: ignore[untyped-decorator]
def account() -> ResponseReturnValue:
    problem, password = None, request.form.get("new", "")
    if request.method == "POST":
        if len(password) < SHORTEST_PASSWORD:
            problem = f"The new password needs {SHORTEST_PASSWORD} characters or more."
        elif not (mine := _authenticate(current_user.name, request.form.get("current", ""))):
            problem = "That is not your current password."
        else:
            accounts.set_password(mine, password)
            with writing(services().database) as records:
                records.add(mine)
                audit(records, "change_password")
            login_user(User(mine))
            flash("Your password is changed, and your other browsers are signed out.")
            return redirect(url_for("sign_in.account"), 303)
    return render_template(
        "account.html", problem=problem, shortest=SHORTEST_PASSWORD
    ), 400 if problem else 200


def _authenticate(name: str, password: str) -> Account | None:
    with services().database() as records:
        found = accounts.by_name(records, name)
    address, throttle = request.remote_addr or "", services().throttle
    # Counted before the check, so that guesses sent at once count too. A reset password starts afresh.
    guesses = throttle.guesses(address, sha256_of((found.password_hash if found else name).encode()))
    throttle.sign_ins(address).take_one()
    guesses.take_one()
    if not accounts.has_password(found, password):
        return None
    guesses.restore()
    return found
