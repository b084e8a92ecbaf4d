"""Who may see a page, and the audit log's note of what they do."""

from flask import Blueprint, abort
from flask_login import LoginManager, UserMixin, current_user, login_required
from sqlalchemy.orm import Session

from chromatell_server.services import services
from chromatell_store import accounts
from chromatell_store.tables import Account, Event

login_manager = LoginManager()
login_manager.login_view = "sign_in.form"
login_manager.login_message = None


class User(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account) -> None:
        self.id = account.session_id
        self.name = account.name
        self.is_admin = account.role == "admin"


def _load_user(session_id: str) -> User | None:
    with services().database() as session:
        account = accounts.by_session_id(session, session_id)
    return User(account) if account else None


login_manager.user_loader(_load_user)


def pages(name: str, admins_only: bool = False) -> Blueprint:
    blueprint = Blueprint(name, __name__, url_prefix="/admin")
    blueprint.before_request(login_required(require_admin if admins_only else lambda: None))
    return blueprint


def require_admin() -> None:
    if not current_user.is_admin:
        abort(403, "Only an admin may do this.")


def audit(session: Session, action: str, detail: str = "") -> None:
    session.add(Event(actor=current_user.name, action=action, detail=detail))
