"""Signing in to the dashboard."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, login_user, logout_user

from chromatell_server.services import services
from chromatell_store import accounts
from chromatell_store.tables import Account

sign_in = Blueprint("sign_in", __name__, url_prefix="/admin")
login_manager = LoginManager()
login_manager.login_view = "sign_in.form"
login_manager.login_message = None


class User(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account) -> None:
        self.id = account.session_id


def _load_user(session_id: str) -> User | None:
    with services().database() as session:
        account = accounts.by_session_id(session, session_id)
    return User(account) if account else None


login_manager.user_loader(_load_user)


@sign_in.route("/sign-in", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    name = request.form.get("username", "").strip().lower()
    with services().database() as session:
        account = accounts.authenticate(session, name, request.form.get("password", ""))
    if account is None:
        return render_template("sign_in.html", username=name, refused=True), 403
    login_user(User(account))
    target = request.args.get("next", "")
    is_own_page = re.fullmatch(r"/(admin[\w/?=&-]*)?", target)
    return redirect(target if is_own_page else url_for("dashboard.flagged_images"), 303)


@sign_in.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("sign_in.form"), 303)
