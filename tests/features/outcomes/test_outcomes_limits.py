"""The limits on outcomes, the summary and the audit sample."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.decision.outcomes import check_outcomes
from evalgate.decision.withdrawals import RunEvents
from evalgate.decision.work_log import WorkLog
from evalgate.model.outcome_policy import OutcomePolicy
from evalgate.model.outcomes import GRADES, Event
from harness import GRADED

START = datetime(2026, 7, 1, tzinfo=UTC)
DAY = date(2026, 7, 2)
HEADING = {"format": 1, "kind": "event", "suite": "s", "run": {"name": "r", "digest": "sha256:" + "0" * 64}}


def said(action, answer="q", hour=0, **keys):
    row = {"document": "d", "answer": answer, "action": action, "reviewer": "r", "minutes": 6}
    return row | {"at": (START + timedelta(hours=hour)).isoformat()} | keys


def many(**counts):
    return [said(action, f"{action}-{n}") for action, count in counts.items() for n in range(count)]


def timed(arm, document="d", **hours):
    return [said(a, None, hour, arm=arm, document=document, minutes=None) for a, hour in hours.items() if hour >= 0]


def cycles(assisted, baseline):
    """A document that takes -1 hours is still open."""
    arms = {"assisted": assisted, "baseline": baseline}
    return [row for arm in arms for n, h in enumerate(arms[arm]) for row in timed(arm, f"d{n}", assigned=0, ready=h)]


def events(rows):
    return [Event.model_validate(row | HEADING | {"happened": row["at"]}) for row in rows]


ONE = many(accept=1)
CYCLE = {"max_median_cycle": "baseline"}
IN_TIME = [said("escalate"), said("resolved", hour=8)]


@pytest.mark.parametrize(
    ("policy", "rows", "state"),
    [
        ({}, [], "NOT_MEASURED"),
        ({}, ONE, "PASS"),
        ({}, cycles([1], [2]), "NOT_MEASURED"),
        ({}, [said("critical"), said("accept", hour=1)], "FAIL"),
        ({}, [said("accept"), said("correction", hour=99, severity="critical")], "FAIL"),
        ({"min_events": 0, "max_major_rework": 1}, cycles([1], [2]), "NOT_MEASURED"),
        ({"min_events": 2}, many(accept=2), "PASS"),
        ({"min_events": 2}, [said("accept"), said("accept", hour=1), *cycles([1], [2])], "INCONCLUSIVE"),
        ({"min_events": 2}, many(critical=1), "FAIL"),
        ({"max_major_rework": 0.02}, many(accept=49, major_rework=1), "PASS"),
        ({"max_major_rework": 0.02}, many(accept=48, major_rework=1), "FAIL"),
        ({"max_major_rework": 0}, [said("accept"), said("correction", severity="major")], "FAIL"),
        ({"max_major_rework": 0.5}, [said("major_rework"), said("accept", hour=1), said("accept", hour=2)], "FAIL"),
        ({"max_major_rework": 0.5}, [said("major_rework"), said("accept", document="other")], "PASS"),
        ({"escalation_hours": 8}, ONE, "NOT_MEASURED"),
        ({"escalation_hours": 8}, IN_TIME, "PASS"),
        ({"escalation_hours": 7.9}, IN_TIME, "FAIL"),
        ({"escalation_hours": 8}, [said("escalate")], "FAIL"),
        ({"escalation_hours": 8}, [said("escalate", hour=20)], "INCONCLUSIVE"),
        ({"escalation_hours": 8}, [*IN_TIME, said("escalate", hour=9)], "FAIL"),
        ({"escalation_hours": 8, "min_escalations_in_time": "50%"}, IN_TIME + many(escalate=1), "PASS"),
        ({"escalation_hours": 8, "min_escalations_in_time": "50%"}, IN_TIME + many(escalate=2), "FAIL"),
        ({"max_expert_hours": 0.3}, many(accept=3), "PASS"),
        ({"max_expert_hours": 0.3}, many(accept=4), "FAIL"),
        ({"max_expert_hours": 0.3}, [*many(accept=4), said("accept", document="other")], "PASS"),
        ({"max_expert_hours": 0.3}, [*ONE, said("accept", minutes=None)], "NOT_MEASURED"),
        (CYCLE, ONE + cycles([1, 5, 90], [5]), "PASS"),
        (CYCLE, ONE + cycles([1, 6, 6], [5]), "FAIL"),
        (CYCLE, ONE + cycles([1], []), "NOT_MEASURED"),
        (CYCLE, ONE + cycles([1], [-1]), "NOT_MEASURED"),
        (CYCLE, ONE + cycles([1, -1, -1], [5]), "INCONCLUSIVE"),
        (CYCLE, ONE + cycles([1, 2, -1], [5]), "PASS"),
        (CYCLE, ONE + cycles([], [5]) + timed("assisted", assigned=0, paused=1, resumed=8, ready=9), "FAIL"),
        (CYCLE, ONE + cycles([1], [5]) + timed("assisted", "d0", assigned=2), "NOT_MEASURED"),
        (CYCLE, ONE + cycles([1], [5]) + timed("assisted", "d0", assigned=2, ready=6), "FAIL"),
    ],
)
def test_each_limit(policy, rows, state):
    assert check_outcomes(OutcomePolicy(**policy), RunEvents(events(rows)), DAY)[0] == state


@pytest.mark.parametrize(
    ("marks", "hours"),
    [
        ([("paused", 1), ("resumed", 3), ("paused", 4), ("resumed", 5)], 3),
        ([("paused", 1), ("paused", 2), ("resumed", 3)], 2),
        ([("paused", 1), ("resumed", 1)], 0),
        ([("paused", 1), ("resumed", 3), ("paused", 3), ("resumed", 5)], 4),
        ([("paused", 7)], 3),
        ([("paused", 11)], 0),
    ],
)
def test_pauses(marks, hours):
    rows = [
        row for action, hour in [("assigned", 0), *marks, ("ready", 10)] for row in timed("assisted", **{action: hour})
    ]
    (cycle,) = WorkLog(events(rows)).cycles["assisted"]
    assert (cycle.hours_range, cycle.paused_hours) == ((10, 10), hours)


ROWS = st.lists(
    st.builds(said, st.sampled_from(GRADES), st.sampled_from("abc"), st.integers(0, 3), minutes=st.integers(0, 9))
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(ROWS, st.randoms(use_true_random=False))
def test_order_and_repeats_change_nothing_and_no_event_erases_a_critical_one(rows, random):
    policy = OutcomePolicy(max_major_rework=0.5, max_expert_hours=0.3)
    found = check_outcomes(policy, RunEvents(events(rows)), DAY)
    assert check_outcomes(policy, RunEvents(events(random.sample(rows * 2, len(rows) * 2))), DAY) == found
    work = WorkLog(events(rows))
    assert work.grade_rate("critical").n == len({row["answer"] for row in rows if row["action"] == "critical"})
    assert work.grade_rate(*GRADES).n == len({row["answer"] for row in rows})


@pytest.fixture
def shadow(project):
    project.define("a", GRADED | {"outcomes": {"max_major_rework": 0.5, **CYCLE}})
    project.run("r", {"a": "fine"})
    return project


def take(project, rows):
    project.cli("outcomes", "import", "r", project.write("../events.jsonl", rows))


def test_a_correction_blocks_a_release_and_the_earlier_verdict_still_verifies(shadow):
    assert shadow.gate("r") == ("REVIEW_REQUIRED", {"outcomes": "NOT_MEASURED"})
    take(shadow, [said("accept"), *cycles([1], [2])])
    assert shadow.gate("r", "--record") == ("PASS", {})
    take(shadow, [said("correction", hour=50, severity="critical", reason="Wrong\x1b[2J tenant")])
    assert shadow.gate("r", "--stage", "shadow") == ("BLOCKED", {"outcomes": "FAIL"})
    shadow.cli("verify")
    text = shadow.cli("outcomes", "summary", "r").text
    assert "d q critical, found after review: Wrong" in text
    assert "\x1b" not in text


def test_the_summary(shadow):
    paused = timed("assisted", assigned=0, paused=1, resumed=4, ready=10)
    take(shadow, many(accept=6, minor_edit=2, major_rework=1) + IN_TIME + paused + cycles([-1], [12, 13, 20]))
    view = shadow.json("outcomes", "summary", "r")
    assert view["actions"] == {"accept": 6, "minor_edit": 2, "escalate": 1, "major_rework": 1, "critical": 0}
    assert {name: (rate["n"], rate["of"]) for name, rate in view["metrics"].items()} == {
        "usable": (9, 10),
        "major_rework": (1, 10),
        "critical": (0, 10),
    }
    assert view["median_cycle_hours"] == {"assisted": 10, "baseline": 13}
    assert view["arms"]["baseline"]["cycle"] == {"n": 3, "min": 12, "median": 13, "p90": 20, "max": 20}
    assisted = view["arms"]["assisted"]
    assert (assisted["open"], assisted["paused"]["median"], assisted["active"]["median"]) == (1, 3, 7)
    assert (view["state"], view["expert_hours"], view["minutes"]["escalate"]["max"]) == ("INCONCLUSIVE", 1.1, 12)
    done = shadow.cli("outcomes", "summary", "r")
    assert "observed median cycle is 3.0 hours shorter" in done.text
    bounds = "up to 25.9% if the answers are independent, or 95% by document"
    assert f"critical none seen in 10 answers; the true rate may be {bounds}" in done.text
    assert max(map(len, done.out.splitlines())) <= 80


def test_the_audit_sample_is_a_seeded_tenth_and_all_the_rest(shadow):
    take(shadow, rows := many(accept=80, minor_edit=21, escalate=3, major_rework=2, critical=1))
    view = shadow.json("outcomes", "audit", "r")
    actions = [one["action"] for one in view["answers"]]
    assert (view["drawn"]["n"], view["drawn"]["of"], len(actions)) == (11, 101, 17)
    assert [actions.count(action) for action in ("escalate", "major_rework", "critical")] == [3, 2, 1]
    drawn = [one["answer"] for one in view["answers"]]
    assert [draft.answer for draft in WorkLog(events(rows[::-1])).draw_audit_sample(view["seed"])] == drawn
    assert [draft.answer for draft in WorkLog(events(rows)).draw_audit_sample("another")] != drawn
    assert "11 drawn from 101" in shadow.cli("outcomes", "audit", "r").text


def test_a_share_of_escalations_needs_its_hours(project):
    project.define("a", GRADED | {"outcomes": {"min_escalations_in_time": 0.9}})
    assert "needs `escalation_hours`" in project.refused("validate")
