"""Each condition of the gate, at its limit and on both sides of it."""

import pytest

from harness import GRADED, criterion, forbid
from tables import table

RULES = {"criteria": GRADED["criteria"] | {"doubt": criterion("major", forbid("doubt"), confirm=True)}}
EXIT = {"PASS": 0, "BLOCKED": 1, "REVIEW_REQUIRED": 3}


def ten(project, name, *first):
    project.run(name, {f"c{n}": output for n, output in enumerate([*first, *["fine"] * 10][:10])})


def define(project, **policy):
    project.define([f"c{n}" for n in range(10)], RULES | {"gate": policy})


@table(
    "policy, outputs, verdict, states",
    {
        "clean": ({}, [], "PASS", {}),
        "one critical": ({"max_major_wrong": 1}, ["critical"], "BLOCKED", {"critical": "FAIL"}),
        "one major": ({}, ["major"], "BLOCKED", {"major": "FAIL"}),
        "major under": ({"max_major_wrong": 0.3}, ["major"] * 2, "PASS", {}),
        "major at": ({"max_major_wrong": 0.3}, ["major"] * 3, "PASS", {}),
        "major barely over": ({"max_major_wrong": 0.2999999}, ["major"] * 3, "BLOCKED", {"major": "FAIL"}),
        "major with no baseline": ({"max_major_wrong": "baseline"}, ["major"], "BLOCKED", {"major": "FAIL"}),
        "automation at": ({"max_major_wrong": 1, "min_automation": 0.7}, ["major"] * 3, "PASS", {}),
        "automation under": (
            {"max_major_wrong": 1, "min_automation": 0.7},
            ["major"] * 4,
            "BLOCKED",
            {"automation": "FAIL"},
        ),
        "incomplete at": ({"max_incomplete": 0.1}, ["doubt"], "REVIEW_REQUIRED", {"review": "INCONCLUSIVE"}),
        "incomplete over": (
            {"max_incomplete": 0.1},
            ["doubt"] * 2,
            "REVIEW_REQUIRED",
            {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"},
        ),
        "a warning": ({}, ["warning"], "REVIEW_REQUIRED", {"review": "INCONCLUSIVE"}),
        "blocked before review": ({}, ["warning", "major"], "BLOCKED", {"major": "FAIL", "review": "INCONCLUSIVE"}),
    },
)
def test_limits(project, policy, outputs, verdict, states):
    define(project, **policy)
    ten(project, "r", *outputs)
    assert project.gate("r") == (verdict, states)
    project.cli("gate", "r", status=EXIT[verdict])


@table(
    "policy, before, after, states",
    {
        "a fix offsets nothing": ({"max_major_wrong": 1}, ["major"] * 2, ["fine", "fine", "major"], ["regression"]),
        "regressed at": ({"max_major_wrong": 1, "max_regressed": 2}, [], ["major"] * 2, []),
        "regressed over": ({"max_major_wrong": 1, "max_regressed": 2}, [], ["major"] * 3, ["regression"]),
        "a known failure": ({"max_major_wrong": "baseline"}, ["major"], ["major"], []),
        "another one": ({"max_major_wrong": "baseline", "max_regressed": 9}, ["major"], ["fine", "major"], ["major"]),
        "once critical": ({"max_major_wrong": "baseline"}, ["critical major"], ["major"], ["major"]),
        "a known critical": ({"max_major_wrong": "baseline"}, ["critical"], ["critical"], ["critical"]),
    },
)
def test_limits_against_a_baseline(project, policy, before, after, states):
    define(project, **policy)
    ten(project, "old", *before)
    ten(project, "new", *after)
    expected = ("BLOCKED" if states else "PASS", dict.fromkeys(states, "FAIL"))
    assert project.gate("new", "--baseline", "old") == expected


def test_regression_is_not_required_without_a_baseline(project):
    define(project)
    ten(project, "r")
    (condition,) = (c for c in project.json("gate", "r")["conditions"] if c["id"] == "regression")
    assert (condition["state"], condition["required"]) == ("NOT_MEASURED", False)


def test_a_run_does_not_excuse_itself(project):
    define(project, max_major_wrong="baseline")
    ten(project, "r", "major")
    assert project.gate("r", "--baseline", "r") == ("BLOCKED", {"major": "FAIL"})


def test_dropping_a_case_needs_a_person(project):
    project.define("ab")
    project.run("old", {"a": "fine", "b": "major"})
    project.define("a")
    project.run("new", {"a": "fine"})
    assert project.gate("new", "--baseline", "old") == ("REVIEW_REQUIRED", {"regression": "INCONCLUSIVE"})


@table(
    "ruleset, outputs, condition, state",
    {
        "a missing output": (GRADED, {"a": "fine"}, "evidence", "INVALID"),
        "only the built-in criteria": ({"criteria": {}}, {"a": "fine", "b": "fine"}, "evidence", "INVALID"),
        "a case that nothing applied to": (
            {"criteria": {"known": criterion("major", "citation.known")}},
            {"a": "Fine [A].", "b": "Fine."},
            "evidence",
            "INVALID",
        ),
        "a criterion that applied to nothing": (
            {"criteria": GRADED["criteria"] | {"known": criterion("critical", "citation.known")}},
            {"a": "fine", "b": "fine"},
            "coverage",
            "NOT_MEASURED",
        ),
    },
)
def test_what_was_not_measured_does_not_pass(project, ruleset, outputs, condition, state):
    project.define("ab", ruleset, [{"id": "A", "text": "Fine."}])
    project.run("r", outputs)
    assert project.gate("r") == ("BLOCKED" if state == "INVALID" else "REVIEW_REQUIRED", {condition: state})


@pytest.mark.parametrize("stage, verdict", [("merge", "PASS"), ("shadow", "REVIEW_REQUIRED")])
def test_only_a_merge_does_without_review(project, stage, verdict):
    define(project)
    ten(project, "r", "warning")
    view = project.json("gate", "r", "--stage", stage)
    assert (view["stage"], view["verdict"], view["automatic_verdict"]) == (stage, verdict, verdict)


def test_the_gate_takes_todays_ruleset_and_the_runs_own_cases(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    project.define([{"id": "a", "checks": [forbid("fine")]}, "b"])
    assert project.gate("r") == ("PASS", {})
    project.define("a", {"criteria": {"new": criterion("critical", forbid("fine"))}})
    assert project.gate("r") == ("BLOCKED", {"critical": "FAIL"})


@pytest.mark.parametrize("command", ["gate", "check"])
def test_only_record_writes_evidence(project, command):
    define(project)
    ten(project, "r")
    before = project.files()
    project.cli(command, "r")
    assert project.files() == before
    recorded = project.json(command, "r", "--record")["recorded"]
    assert recorded.startswith("reviews/r/") and before.items() < project.files().items()
    assert project.json("verify")["records"] == 1
