"""Slices, and the gate's condition on them."""

import pytest

from harness import GRADED, criterion

LENIENT = GRADED | {"gate": {"max_major_wrong": 1}}
CASES = [
    *({"id": f"s{n}", "slices": {"topic": "sla"}, "scope": {"region": "eu"}, "meta": {"team": 7}} for n in range(4)),
    *({"id": f"p{n}", "slices": {"topic": "price"}, "language": "zh"} for n in range(2)),
    {"id": "x"},
]
ANSWERS = {case["id"]: "fine" for case in CASES} | {"s0": "major"}


def prepare(project, policy, answers=ANSWERS, ruleset=LENIENT):
    project.define(CASES, ruleset | {"slices": {"min_cases": 3} | policy})
    project.run("r", answers)


def condition(project):
    return next(found for found in project.json("gate", "r")["conditions"] if found["id"] == "slices")


@pytest.mark.parametrize(
    ("policy", "state"),
    [
        ({"required": "topic=sla"}, "PASS"),
        ({"required": ["scope.region = eu"]}, "PASS"),
        ({"required": ["topic"]}, "INCONCLUSIVE"),
        ({"required": ["topic=price", "topic=legal"]}, "NOT_MEASURED"),
        ({"required": ["tenant"], "min_cases": 0}, "NOT_MEASURED"),
        ({"limits": {"topic=sla": {"min_correct": "75%", "max_major_wrong": 0.25}}}, "PASS"),
        ({"limits": {"topic=sla": {"min_correct": 0.76}}, "required": ["topic=legal"]}, "FAIL"),
        ({"limits": {"topic=sla": {"min_automation": 0.8}}}, "FAIL"),
        ({"limits": {"topic": {"max_major_wrong": 0}, "topic=sla": {"max_major_wrong": 1}}}, "FAIL"),
        ({"limits": {"topic=sla": {"min_correct": 1, "min_cases": 5}}}, "INCONCLUSIVE"),
        ({"limits": {"topic=price": {"min_correct": 1, "min_cases": 2}}}, "PASS"),
    ],
)
def test_the_condition(project, policy, state):
    prepare(project, policy)
    verdict = {"PASS": "PASS", "FAIL": "BLOCKED"}.get(state, "REVIEW_REQUIRED")
    assert project.gate("r") == (verdict, {} if state == "PASS" else {"slices": state})


def test_a_missed_limit_names_its_slice_and_cases_and_a_slip_its_nearest(project):
    prepare(project, {"limits": {"topic=sla": {"min_correct": 0.9}}, "required": ["topic=Price"]})
    found = condition(project)
    assert found["cases"] == ["s0"]
    assert "topic=sla: it got 3 of 4 cases (75%) correct, under the minimum of 90%" in found["detail"]
    assert "the nearest is topic=price" in found["detail"]


@pytest.mark.parametrize(("answered", "state"), [(0, "NOT_MEASURED"), (2, "INCONCLUSIVE"), (3, "PASS")])
def test_excluded_cases_never_fill_a_slice(project, answered, state):
    prepare(project, {"required": ["topic=sla"]}, {"x": "fine"} | {f"s{n}": "fine" for n in range(answered)})
    assert condition(project)["state"] == state


@pytest.mark.parametrize(("least", "state"), [(0.75, "INCONCLUSIVE"), (0.8, "FAIL")])
def test_a_floor_is_missed_only_once_the_undecided_cases_cannot_reach_it(project, least, state):
    expert = {"criteria": GRADED["criteria"] | {"apt": criterion("major", grader="expert", rubric="It is apt.")}}
    prepare(project, {"limits": {"topic=sla": {"min_correct": least}}}, ruleset=LENIENT | expert)
    assert condition(project)["state"] == state


def test_the_command_lists_each_slice_with_its_counts_and_cases(project):
    prepare(project, {"required": ["topic=legal"]})
    view = project.json("slices", "r")
    assert {part["name"]: (part["state"], part["cases"], part["not_correct"]) for part in view["slices"]} == {
        "language=zh": ("INCONCLUSIVE", ["p0", "p1"], []),
        "region=eu": (None, ["s0", "s1", "s2", "s3"], ["s0"]),
        "topic=legal": ("NOT_MEASURED", [], []),
        "topic=price": ("INCONCLUSIVE", ["p0", "p1"], []),
        "topic=sla": (None, ["s0", "s1", "s2", "s3"], ["s0"]),
    }
    assert view["without"] == {"language": 5, "region": 3, "topic": 1}
    assert view["slices"][-1]["metrics"]["correct"] == {"n": 3, "of": 4, "unit": "case"}
    assert "topic=sla correct: 3 of 4 cases (75%); 30% to 95.5% not correct: s0" in project.cli("slices", "r").text


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("scope.region", ["region=eu"]),
        ("risk", ["risk=normal"]),
        ("meta.team", ["meta.team=7"]),
        ("expect.disposition", ["expect.disposition=answer"]),
    ],
)
def test_any_key_of_a_case_can_part_them(project, key, names):
    prepare(project, {})
    assert [part["name"] for part in project.json("slices", "r", "--by", key)["slices"]] == names


def test_a_key_with_many_values_is_listed_only_when_asked_for(project):
    project.define([{"id": f"c{n}", "document": f"d{n}"} for n in range(31)])
    project.run("r", {f"c{n}": "fine" for n in range(31)})
    assert [project.json("slices", "r")[key] for key in ("slices", "left_out")] == [[], {"document": 31}]
    assert len(project.json("slices", "r", "--by", "document")["slices"]) == 31


def test_an_unknown_key_is_refused(project):
    prepare(project, {})
    assert "Did you mean `topic`?" in project.refused("slices", "r", "--by", "topics")


@pytest.mark.parametrize(
    ("policy", "said"),
    [
        ({"required": [{"topic": "sla"}]}, "Write KEY=VALUE"),
        ({"required": ["topic="]}, "is not a slice"),
        ({"limits": {"topic==sla": {}}}, "is not a slice"),
        ({"limits": {"topic=sla": {"min_corect": 1}}}, "Did you mean `min_correct`?"),
        ({"limits": {"topic=sla": {"min_correct": 90}}}, "write 90%"),
    ],
)
def test_a_slip_in_the_policy_is_refused(project, policy, said):
    project.define(CASES, GRADED | {"slices": policy})
    assert said in project.refused("validate")
