"""From the workers' outcomes to the results that clients get."""

from collections.abc import Iterator, Sequence

from pydantic_core import to_json

from chromatell.report import FLAGGED
from chromatell_server.badges import badge_for
from chromatell_server.memo import Answer
from chromatell_server.schemas import DoneResult, FailedResult, PendingResult, Result
from chromatell_server.services import services
from chromatell_store.checks import Failed, Outcome, Pending
from chromatell_store.ledger import Mark
from chromatell_store.reviews import Review, reviews_of


def answers_for(urls: Sequence[str | None], outcomes: Sequence[Outcome]) -> list[Answer]:
    """Add reviewers' decisions and the badges."""
    with services().database() as session:
        reviews = reviews_of(
            session, {outcome["sha256"] for outcome in outcomes if isinstance(outcome, dict)}
        )
    results = [_result(url, outcome, reviews) for url, outcome in zip(urls, outcomes, strict=True)]
    return [
        Answer(to_json(result), list(_marks(result, reviews)), result["status"] == "done")
        for result in results
    ]


def _result(url: str | None, outcome: Outcome, reviews: dict[str, Review | None]) -> Result:
    if isinstance(outcome, Pending):
        return PendingResult(url=url, status="pending", input=url)
    if isinstance(outcome, Failed):
        return FailedResult(url=url, status="failed", input=url, error=outcome.error)
    review = reviews.get(outcome["sha256"])
    badge = badge_for(outcome["verdict"], outcome["provenance"], review["decision"] if review else None)
    return DoneResult(url=url, status="done", input=url, **outcome, review=review, badge=badge)


def _marks(result: Result, recorded: dict[str, Review | None]) -> Iterator[Mark]:
    url = result["url"]
    upload = result["sha256"] if url is None and result["status"] == "done" else ""
    yield Mark("asked", url, upload)
    if result["status"] == "failed":
        yield Mark(f"failed:{result['error']['code']}", url)
    elif result["status"] == "done":
        if result["verdict"] in FLAGGED:
            yield Mark("flagged", url, upload)
        if result["sha256"] in recorded:
            yield Mark("seen", url, result["sha256"])
