from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from chromatell_store import reports, reviews, tallies
from chromatell_store.database import writing
from chromatell_store.images import find
from chromatell_store.tables import now
from tests.dashboard.conftest import on_both_databases, reusing_fixtures
from tests.dashboard.made_up import flag, listed, record

STATES = {"confirm": "confirmed", "overturn": "overturned", "skip": "skipped"}


@reusing_fixtures
@given(st.lists(st.sampled_from([*STATES, "undo", "undo"]), max_size=10))
def test_undo_walks_back_one_step_at_a_time_and_the_overview_follows(database, actions):
    with database() as session:
        image, standing, start = record(session, 1), [], tallies.hour_of(now())
        for action in actions:
            standing = standing[:-1] if action == "undo" else [*standing, action]
            reviews.act(session, [image], action, "reviewer", "")
            assert image.state == (STATES[standing[-1]] if standing else "waiting")
        [counted] = tallies.by_period(session, start, tallies.KEPT).values()
        assert list(counted.elements()) == [action for action in standing[-1:] if action != "skip"]


@reusing_fixtures
@given(
    st.lists(
        st.tuples(st.sampled_from([*STATES, "overturn", "undo", "undo"]), st.sets(st.integers(0, 3))),
        max_size=5,
    )
)
def test_an_image_is_urgent_just_while_a_later_overturn_of_a_neighbour_stands(database, steps):
    with database() as session:
        row = [record(session, n, phash=2 ** (4 * n) - 1) for n in range(4)]  # Only neighbours are alike.
        for action, chosen in steps:
            reviews.act(session, [row[n] for n in sorted(chosen)], action, "reviewer", "")
            for n, image in enumerate(row):
                overturns = [
                    other.revision for other in row[max(0, n - 1) : n + 2] if other.decision == "not_ai"
                ]
                assert image.is_urgent == (not image.decision and max(overturns, default=0) > image.revision)


@on_both_databases
def test_of_reviewers_who_decide_at_once_one_wins_and_the_others_are_told(hire, database):
    team = {name: hire(name) for name in ("one", "two", "three")}
    for number in range(5):
        seen = team["one"].look_at(flag(database, number))
        with ThreadPoolExecutor() as pool:
            answers = [pool.submit(person.decide, "confirm", seen) for person in team.values()]
        problems = {name: answer.result()[0]["problem"] for name, answer in zip(team, answers, strict=True)}
        [winner] = [name for name, problem in problems.items() if problem is None]
        assert sum(f"{winner} has confirmed this" in str(problem) for problem in problems.values()) == 2


def test_an_undo_does_not_take_back_another_reviewers_later_decision(hire, database):
    one, two, sha256 = hire("one"), hire("two"), flag(database, 1)
    [mine] = one.decide("confirm", one.look_at(sha256))
    two.decide("overturn", two.look_at(sha256))
    [refused] = one.decide("undo", f"{sha256}:{mine['revision']}")
    assert refused["state"] == "overturned"
    assert "two has overturned" in refused["problem"]


@on_both_databases
def test_a_bulk_decision_goes_on_past_an_image_that_changed_or_went(admin, database):
    changed, deleted, free = hashes = [flag(database, number) for number in range(3)]
    seen = list(map(admin.look_at, hashes))
    admin.decide("confirm", seen[0])
    admin.submit(f"/admin/images/{deleted}/delete")
    outcomes = admin.decide("overturn", *seen, note="<i>Drawn</i>\0 by hand")
    assert [(outcome["state"], bool(outcome["problem"])) for outcome in outcomes] == [
        ("confirmed", True),
        (None, True),
        ("overturned", False),
    ]
    assert "&lt;i&gt;Drawn&lt;/i&gt; by hand" in admin.page(f"/admin/images/{free}").text
    assert "Drawn" not in admin.page(f"/admin/images/{changed}").text


def test_a_refused_form_gives_its_note_back(admin, database):
    seen = admin.look_at(flag(database, 1))
    admin.decide("skip", seen)
    page = admin.submit("/admin/decisions", action="confirm", image=seen, note="Six fingers").text
    assert "admin has skipped this" in page
    assert "Your note was not saved: Six fingers" in page


@on_both_databases
def test_overturning_puts_flagged_copies_first_and_undo_puts_them_back(admin, database):
    popular = flag(database, 1, seen=500)
    original, copy, unflagged = (
        flag(database, number, seen=9 - number, phash=number, verdict=verdict)
        for number, verdict in [(2, "likely"), (3, "likely"), (4, "unsure")]
    )
    admin.decide("skip", admin.look_at(copy))
    admin.decide("overturn", admin.look_at(original))
    assert listed(admin.page("/admin")) == [copy, popular, unflagged]
    assert "Extensions say <b>Likely AI" in admin.page(f"/admin/images/{copy}").text

    late_copy = flag(database, 5, seen=50, phash=5)
    assert listed(admin.page("/admin"))[0] == late_copy
    admin.decide("undo", admin.look_at(original))
    assert listed(admin.page("/admin")) == [popular, late_copy]
    assert listed(admin.page("/admin", state="skipped")) == [copy]


def test_a_decision_answers_the_reports_before_it_and_not_later_ones(admin, database):
    def report(reporter):
        with writing(database) as session:
            reports.add(session, find(session, sha256), reporter, "Key", "Mine")
        return listed(admin.page("/admin", state="reported"))

    sha256 = flag(database, 1)
    assert report("key:1") == [sha256]
    admin.decide("confirm", admin.look_at(sha256))
    assert report("key:1") == []
    assert report("key:2") == [sha256]
