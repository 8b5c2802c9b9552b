"""Open work by role, against the role's time and people."""

import pytest

from panels import LAWFUL, OPEN, ROSTER, A, B, C, refused, review, ruleset, start, vote, without
from tables import table

AWAY = {"roles": "legal", "away": [{"from": "2090-01-01", "until": "2090-01-31"}]}
BARRED = {"roles": "legal", "conflicts": {"case": "a"}}


def loads(project, *options):
    return {load["role"]: load for load in project.json("review", "queue", "r", *options)["capacity"]}


def test_without_minutes_no_hours_are_claimed(project):
    start(project, ruleset(capacity={"legal": {"hours": 1}}), "ab")
    assert (loads(project)["legal"]["hours"], loads(project)["legal"]["over"]) == (None, None)
    assert "hours unknown, because no review has recorded its minutes" in project.cli("review", "queue", "r").text


@table("stated, over", {"room": (3, False), "just enough": (2, False), "too little": (1.9, True)})
def test_spent_and_open_hours_are_held_to_the_stated_ones(project, stated, over):
    start(project, ruleset(raters=2, capacity={"legal": {"hours": stated}}), "abc")
    review(project, vote(A, "pass", minutes=10), vote(B, "pass", minutes=20), vote(A, "pass", "b", minutes=30))
    load = loads(project)["legal"]
    assert [load[key] for key in ("items", "labels", "hours", "hours_spent", "over")] == [2, 3, 1, 1, over]
    assert ("not enough" in project.cli("review", "queue", "r").text) == over


def test_each_criterion_has_its_own_time_and_earlier_runs_inform_it(project):
    criteria = {"lawful": LAWFUL, "priced": LAWFUL | {"owner": "sales"}, "kind": LAWFUL | {"owner": None}}
    project.define("a", ruleset(criteria))
    project.run("old", {"a": "Old."})
    review(project, vote(A, "pass", minutes=30), vote(A, "pass", criterion="kind", minutes=6), run="old")
    project.run("r", {"a": "Fine."})
    hours = {role: (load["hours"], load["hours_spent"]) for role, load in loads(project).items()}
    assert hours == {"legal": (0.5, 0), "sales": (pytest.approx(0.3), 0), None: (pytest.approx(0.1), 0)}


@table("day, overdue", {"on the day": ("2090-01-10", False), "a day later": ("2090-01-11", True)})
def test_the_due_date(project, day, overdue):
    start(project, ruleset(capacity={"legal": {"hours": 1, "due": "2090-01-10"}}))
    assert loads(project, "--at", day)["legal"]["overdue"] is overdue


@table(
    "roster, raters, day, expected",
    {
        "all here": (ROSTER, 3, "2090-01-01", ([A, B, C], [], {}, 0)),
        "one away": (ROSTER | {A: AWAY}, 2, "2090-01-01", ([B, C], [A], {}, 0)),
        "too few": (ROSTER | {A: AWAY}, 3, "2090-01-31", ([B, C], [A], {}, 2)),
        "back again": (ROSTER | {A: AWAY}, 3, "2090-02-01", ([A, B, C], [], {}, 0)),
        "all away": (without(B, C) | {A: AWAY}, 1, "2090-01-01", ([], [A], {}, 2)),
        "the only one has a stake": (without(B, C) | {A: BARRED}, 1, "2090-01-01", ([A], [], {A: 1}, 1)),
        "nobody holds the role": (without(A, B, C), 1, "2090-01-01", ([], [], {}, 2)),
        "no roster": (None, 2, "2090-01-01", ([], [], {}, 0)),
    },
)
def test_who_is_available(project, roster, raters, day, expected):
    start(project, ruleset(reviewers=roster, raters=raters), "ab")
    load = loads(project, "--at", day)["legal"]
    assert (load["available"], load["away"], load["conflicted"], load["unstaffed"]) == expected
    assert ("nobody else may stand in" in project.cli("review", "queue", "r", "--at", day).text) == bool(expected[3])
    gate = project.json("gate", "r", "--at", day)
    detail = next(condition["detail"] for condition in gate["conditions"] if condition["id"] == "review")
    assert (gate["verdict"], "nobody is available" in detail) == (OPEN, bool(expected[3]))


def test_a_disagreement_is_the_adjudicators_work_even_where_there_is_none(project):
    start(project, ruleset(reviewers={A: ["legal"], B: ["legal"]}, raters=2))
    review(project, vote(A, "pass"), vote(B, "fail"))
    assert {role: (n["labels"], n["unstaffed"]) for role, n in loads(project).items()} == {"adjudicator": (1, 1)}
    assert "role `adjudicator`" in refused(project, vote(A, "pass", adjudication=True))
