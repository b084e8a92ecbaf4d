"""Check pasted URLs and dropped files."""

from dataclasses import dataclass

from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.datastructures import FileStorage

from chromatell.errors import CheckError
from chromatell.report import Judgement
from chromatell_server.dashboard.access import pages
from chromatell_server.forms import MOST_FILES, read_file
from chromatell_server.reporting import file_report
from chromatell_server.schemas import MAX_URLS
from chromatell_server.services import services
from chromatell_store import images
from chromatell_store.cache import CHECK_DEADLINE
from chromatell_store.checks import LOST, Failed, Outcome
from chromatell_store.tables import Image

blueprint = pages("by_hand")


@dataclass
class Finding:
    name: str
    judgement: Judgement | None = None
    problem: str | None = None
    image: Image | None = None


@blueprint.route("/check", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    text = request.form.get("urls", "")
    urls, files = list(dict.fromkeys(text.split())), [file for file in request.files.getlist("files") if file]
    limits = {"most_urls": MAX_URLS, "most_files": MOST_FILES}
    if request.method != "POST":
        return render_template("by_hand.html", **limits)
    if not (urls or files) or len(urls) > MAX_URLS or len(files) > MOST_FILES:
        problem = f"Give up to {MAX_URLS} URLs and up to {MOST_FILES} files, and one at least."
        return render_template("by_hand.html", text=text, problem=problem, **limits), 400
    outcomes = services().checks.check_urls(urls, "user", CHECK_DEADLINE)
    findings = [*map(_finding, urls, urls, outcomes), *map(_check_file, files)]
    return render_template("by_hand.html", findings=findings, **limits)


def _check_file(file: FileStorage) -> Finding:
    try:
        data = read_file(file)
    except CheckError as error:
        return Finding(file.filename or "", problem=error.message)
    return _finding(file.filename or "", data, services().checks.check_upload(data))


def _finding(name: str, source: str | bytes, outcome: Outcome) -> Finding:
    if not isinstance(outcome, dict):
        return Finding(name, problem=(outcome.error if isinstance(outcome, Failed) else LOST)["message"])
    finding = Finding(name, outcome)
    if "keep" in request.form:
        try:
            reviewer = current_user.name
            file_report(outcome["sha256"], source, f"account:{reviewer}", reviewer, "Checked by hand.")
        except CheckError as error:
            finding.problem = f"It could not be kept. {error.message}"
    with services().database() as session:
        finding.image = images.find(session, outcome["sha256"])
    return finding
