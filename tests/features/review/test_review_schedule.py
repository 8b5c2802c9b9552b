"""Open work day by day: rotas, absences, due dates, escalation, the gate's condition and the reports."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from evalgate.decision.rule_changes import diff_rulesets
from evalgate.model.ruleset import Ruleset
from panels import LAWFUL, LEAD, OPEN, ROSTER, SALES, A, B, C, refused, review, ruleset, start, vote, without
from tables import table

MON, TUE, WED, THU, FRI, SAT, SUN, NEXT_MON = (f"2024-01-{day:02}" for day in range(1, 9))
HOURLY = {"hours_per_day": 1, "minutes": 60}
WEEK = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
PAIR = without(C)
HOLD = {"gate": {"require_capacity": True}}


def rules(reviewers=PAIR, raters=1, criteria=None, **legal):
    return ruleset(criteria, reviewers, raters=raters, capacity={"legal": HOURLY | legal})


def away(first, last, *names):
    return PAIR | {name: {"roles": "legal", "away": {"from": first, "until": last}} for name in names}


def load_on(project, day, role="legal"):
    return next(load for load in project.json("review", "queue", "r", "--at", day)["capacity"] if load["role"] == role)


def outcome(load):
    """The first day that cannot be met, the hours that it lacks, and the day by which all can be closed."""
    unmet = load["schedule"]["first_unmet"] or {}
    return unmet.get("day"), unmet.get("hours_short"), load["schedule"]["finish"]


@table(
    "written, expected",
    {
        "just enough": (rules(due=TUE), (None, None, TUE)),
        "too early": (rules(due=MON), (MON, 2, TUE)),
        "no due date": (rules(), (None, None, TUE)),
        "a distant due date": (rules(due="9999-12-31"), (None, None, TUE)),
        "an absence": (rules(away(TUE, WED, A), due=TUE), (TUE, 1, WED)),
        "a holiday": (rules(due=TUE, holidays=TUE), (TUE, 2, WED)),
        "a weekend": (rules(away(MON, THU, A, B), due=SUN), (SUN, 2, NEXT_MON)),
        "other working days": (rules(due=SUN, days=["Saturday", "SUN"]), (None, None, SUN)),
        "a rota": (rules(due=TUE, rota={A: "mon", B.upper(): ["tue", "thu", "fri"]}), (TUE, 2, FRI)),
        "shifts": (rules(due=TUE, rota={A: [{"hours": 2, "until": MON}, {"from": WED}]}), (TUE, 2, THU)),
        "a rota gives nobody the role": (rules(due=MON, rota={A: {}, SALES: {"hours": 8}}), (MON, 3, THU)),
        "two raters are two people": (rules(raters=2, due=TUE, rota={A: {"hours": 8}, B: {}}), (TUE, 2, THU)),
        "one person cannot be two": (rules(raters=2, due=FRI, rota={A: {"hours": 8}}), (FRI, 4, None)),
        "a conflict of interest": (
            rules(PAIR | {A: {"roles": "legal", "conflicts": {"case": ["a", "b", "c"]}}}, due=TUE),
            (TUE, 1, WED),
        ),
        "no roster": (rules(None, raters=2, due=THU, hours_per_day=2), (None, None, THU)),
        "working days to close it": (rules(away(MON, FRI, A, B), within_days=5), (NEXT_MON, 2, "2024-01-09")),
        "the earlier of two dates": (rules(within_days=5, due=MON), (MON, 2, TUE)),
        "no minutes": (rules(due=MON, minutes=None), (None, None, None)),
        "no minutes and nobody there": (rules(away(MON, TUE, A, B), due=TUE, minutes=None), (TUE, None, None)),
    },
)
def test_four_items_of_an_hour_from_a_monday_on(project, written, expected):
    start(project, written, "abcd")
    load = load_on(project, MON)
    assert outcome(load) == expected
    assert load["escalate_to"] == ([LEAD] if expected[0] else [])


def test_a_day_can_fail_although_the_total_fits(project):
    criteria = {"lawful": LAWFUL, "clear": LAWFUL | {"severity": "major"}, "kind": LAWFUL | {"severity": "major"}}
    start(project, rules(criteria=criteria, within_days={"critical": 0, "warning": 4}), "abc")
    load = load_on(project, MON)
    assert (load["hours"], outcome(load), load["schedule"]["peak"]["day"]) == (9, (MON, 1, FRI), FRI)
    days = [(day["day"], day["hours"], day["hours_due"], day["met"]) for day in load["schedule"]["days"]]
    assert days == [(MON, 2, 3, False), *((day, 2, 0, None) for day in (TUE, WED, THU)), (FRI, 2, 6, True)]
    text = project.cli("review", "queue", "r", "--at", MON).text
    assert f"peak: Fri {FRI}, with 6 items (6.0 h) due" in text
    assert f"first day that cannot be met: Mon {MON}, 1.0 h short" in text
    assert f"escalate to: {LEAD}" in text


def test_recorded_minutes_replace_the_stated_ones_and_nobody_labels_twice(project):
    start(project, rules(raters=2, due=MON, rota={A: {"hours": 8}, B: {}}), "ab")
    review(project, vote(A, "pass", minutes=45), vote(A, "pass", "b", minutes=45))
    assert outcome(load_on(project, MON)) == (MON, 0.5, TUE)


def test_the_time_limit_runs_from_the_day_of_the_run(project):
    start(project, rules(within_days=2, days=WEEK))
    created = datetime.fromisoformat(project.json("runs")["runs"][0]["created"]).astimezone(UTC).date()
    due, late = (str(created + timedelta(days)) for days in (2, 3))
    assert (load_on(project, due)["overdue"], load_on(project, late)["overdue"]) == (False, True)
    assert outcome(load_on(project, late)) == (due, 1, late)
    assert "overdue since" in project.cli("review", "queue", "r", "--at", late).text


def test_rulings_and_unowned_work_have_their_own_time(project):
    capacity = {"adjudicator": HOURLY | {"within_days": 1}, "anyone": HOURLY | {"rota": {SALES: "wed"}}}
    start(project, ruleset({"lawful": LAWFUL, "kind": LAWFUL | {"owner": None}}, raters=2, capacity=capacity))
    review(project, vote(A, "pass"), vote(B, "fail"), vote(A, "pass", criterion="kind"))
    assert load_on(project, MON, "adjudicator")["schedule"]["peak"]["day"] == TUE
    assert outcome(load_on(project, MON, None)) == (None, None, WED)
    assert project.json("validate")["warnings"] == []


@table(
    "named, expected",
    {
        "a person outside the roster": ("Head of Legal", ["Head of Legal"]),
        "a role, without those away": ("legal", [B]),
        "someone away, for lack of another": (A, [A]),
    },
)
def test_whom_to_escalate_to(project, named, expected):
    start(project, rules(away(MON, MON, A), due=MON, escalate_to=named), "ab")
    assert load_on(project, MON)["escalate_to"] == expected


def test_neither_a_rota_nor_an_escalation_lets_anyone_stand_in(project):
    start(project, rules(due=MON, rota={SALES: WEEK}, escalate_to=SALES))
    assert "does not hold the role" in refused(project, vote(SALES, "pass"))
    assert "these hours are not counted" in project.cli("validate").text
    assert "too few people or hours" in project.cli("review", "queue", "r").text


@table(
    "legal, said",
    {
        "nothing": ({"due": MON}, "states no time"),
        "a rota without hours": ({"hours": 1, "rota": {A: "mon"}}, "needs `hours_per_day`"),
        "no weekday": (HOURLY | {"rota": {A: ["mnday"]}}, "`mnday` is not allowed"),
        "no working day": (HOURLY | {"days": []}, "is empty"),
        "a long day": ({"hours_per_day": 25}, "24"),
        "a shift backwards": (HOURLY | {"rota": {A: {"from": TUE, "until": MON}}}, "ends before it begins"),
        "no severity": (HOURLY | {"within_days": {"critcal": 1}}, "Did you mean `critical`?"),
    },
)
def test_a_mistake_is_refused_at_its_line(project, legal, said):
    project.define("a", ruleset(capacity={"legal": legal}))
    message = project.refused("validate")
    assert "rulesets/s.yaml:" in message and said in message


@table(
    "written, day, state",
    {
        "in time": (rules(due=MON), MON, None),
        "overdue": (rules(due=MON), TUE, "INCONCLUSIVE"),
        "too much for the days left": (rules(due=MON, minutes=61), MON, "INCONCLUSIVE"),
        "away, and back in time": (rules(away(MON, MON, A, B), due=TUE), MON, None),
        "over a total": (ruleset(capacity={"legal": {"hours": 1, "minutes": 31}}), MON, "INCONCLUSIVE"),
        "past a total's date": (ruleset(capacity={"legal": {"hours": 9, "due": MON}}), TUE, "INCONCLUSIVE"),
        "nobody there": (ruleset(reviewers=away(MON, MON, A, B)), MON, "INCONCLUSIVE"),
        "no limit at all": (ruleset(), MON, "NOT_MEASURED"),
        "a limit for another role": (ruleset(capacity={"adjudicator": {"hours": 1}}), MON, None),
        "a misspelt role": (ruleset(capacity={"legl": {"hours": 1}}), MON, "NOT_MEASURED"),
        "no minutes": (rules(due=MON, minutes=None), MON, "NOT_MEASURED"),
    },
)
def test_a_queue_that_is_behind_holds_even_a_merge(project, written, day, state):
    start(project, written | HOLD, "ab")
    expected = (OPEN, {"capacity": state}) if state else ("PASS", {})
    assert project.gate("r", "--stage", "merge", "--at", day) == expected


def test_hours_with_no_due_date_can_hold_nothing_and_get_a_warning(project):
    project.define("a", rules() | HOLD)
    assert "review.capacity.legal: has no deadline or limit to check" in project.cli("validate").text


def test_the_hold_is_optional_and_ends_with_the_work_or_a_signoff(project):
    start(project, rules(due=MON))
    assert "capacity" not in [condition["id"] for condition in project.json("gate", "r")["conditions"]]
    project.write("rulesets/s.yaml", rules(due=MON) | HOLD)
    text = project.cli("gate", "r", "--stage", "merge", status=3).text
    assert f"`legal` has work that was due on {MON} (escalate to {LEAD})" in text
    project.cli("review", "signoff", "r", "capacity", "--reviewer", LEAD, "--reason", "An urgent fix.")
    assert project.gate("r", "--stage", "merge") == ("PASS", {})
    assert project.gate("r") == (OPEN, {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})
    review(project, vote(A, "pass"))
    assert project.gate("r") == ("PASS", {})


def test_a_recorded_verdict_keeps_the_timings_of_other_runs(project):
    project.define("a", rules(due=MON, minutes=None) | HOLD)
    project.run("old", {"a": "Old."})
    review(project, vote(A, "pass", minutes=30), run="old")
    project.run("r", {"a": "Fine."})
    project.cli("gate", "r", "--stage", "merge", "--at", MON, "--record")
    assert project.json("verify")["records"] == 1


@table(
    "loose, tight",
    {
        "the condition": (rules(), rules() | HOLD),
        "the role": (ruleset(reviewers=PAIR) | HOLD, rules() | HOLD),
        "hours": (rules(hours_per_day=2) | HOLD, rules() | HOLD),
        "minutes": (rules(minutes=5) | HOLD, rules() | HOLD),
        "a later date": (rules(due=TUE) | HOLD, rules(due=MON) | HOLD),
        "no date": (rules() | HOLD, rules(due=MON) | HOLD),
        "no time limit": (rules() | HOLD, rules(within_days=0) | HOLD),
    },
)
def test_what_eases_the_hold_is_a_loosening(loose, tight):
    def effects(old, new):
        return [change.effect for change in diff_rulesets(Ruleset.model_validate(old), Ruleset.model_validate(new))]

    assert (effects(tight, loose), effects(loose, tight)) == (["loosens"], ["tightens"])
    if "gate" in loose:
        assert effects(tight | {"gate": {}}, loose | {"gate": {}}) == ["neutral"]


def test_a_change_cannot_lift_the_hold_by_itself(project):
    start(project, rules(due=MON) | HOLD)
    project.write("runs/release.yaml", {"s": {"candidate": "r"}})
    project.commit()
    project.write("rulesets/s.yaml", rules(due=MON))
    text = project.cli("gate", "--base", "main", "--stage", "merge", status=3).text
    assert "loosens gate.require_capacity: is turned off" in text


@pytest.mark.parametrize(
    ("audience", "roles", "has_names"),
    [
        (None, ["legal", "sales"], True),
        ("role:legal", ["legal"], True),
        ("aggregate", ["legal", "sales"], False),
        ("tenant:acme", [], False),
        ("vendor", [], False),
    ],
)
def test_each_audience_sees_its_part_of_the_days(project, audience, roles, has_names):
    criteria = {"lawful": LAWFUL, "priced": LAWFUL | {"owner": "sales"}}
    written = rules(ROSTER, criteria=criteria, due=MON, rota={A: "mon"}, minutes=90, escalate_to="<b>boss</b>") | HOLD
    start(project, written, [{"id": "a", "tenant": "acme"}])
    options = ("--audience", audience) if audience else ()
    for ending in ("json", "md", "html"):
        project.cli("report", "r", "--at", MON, *options, "-o", f"report.{ending}", status=None)
        text = (project.root / f"report.{ending}").read_text(encoding="utf-8")
        assert ("legal-a" in text, "boss" in text) == (has_names, has_names)
        if ending == "json":
            assert [load["role"] for load in json.loads(text)["capacity"]] == roles
        else:
            assert ("first day that cannot be met" in text, "<b>boss" in text) == (bool(roles), False)
