"""What a judge can and cannot do to a release."""

import pytest

from calibrating import answered, calibration, echoed, gold, judge, label, queue, rules, truth
from harness import forbid

WAITING = ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})


def trusted(project, ruleset, verdicts):
    gold(project, ruleset)
    answered(project, "r", verdicts, ruleset)
    judge(project, "r", verdicts)
    assert calibration(project, "r")["qualified"]


@pytest.mark.parametrize("verdict", ["pass", "fail", "unknown"])
def test_a_judge_alone_neither_passes_nor_blocks(project, verdict):
    answered(project, "r", "a", rules())
    judge(project, "r", {"a": verdict})
    assert project.gate("r") == WAITING
    assert project.gate("r", "--stage", "merge") == ("PASS", {})


def test_a_qualified_pass_releases_but_is_not_automatic(project):
    trusted(project, rules(), {"a": "pass"})
    view = project.json("gate", "r")
    assert (view["verdict"], view["automatic_verdict"]) == ("PASS", "REVIEW_REQUIRED")
    assert project.terminals("r") == {"a": "INCOMPLETE"}


def test_a_qualified_fail_only_asks_for_a_review(project):
    trusted(project, rules(), {"a": "pass", "b": "fail", "c": "unknown"})
    assert (project.gate("r"), list(queue(project, "r"))) == (WAITING, ["b", "c"])
    assert project.gate("r", "--stage", "merge") == ("PASS", {})
    label(project, "r", {"b": "pass", "c": "pass"})
    assert project.gate("r") == ("PASS", {})


@pytest.mark.parametrize(
    ("confirm", "expected"), [(False, ("BLOCKED", {"major": "FAIL"})), (True, WAITING)], ids=["failed", "undecided"]
)
def test_it_never_lifts_a_rules_finding(project, confirm, expected):
    trusted(project, rules(criterion={"checks": [forbid("of r")], "confirm": confirm}), {"a": "pass"})
    assert project.gate("r") == expected
    assert project.gate("r", "--stage", "merge")[0] == expected[0]


def test_it_never_settles_a_critical_criterion(project):
    trusted(project, rules("critical"), {"a": "pass"})
    assert project.gate("r") == WAITING
    assert "a person settles it" in project.cli("calibrate", "r").text


@pytest.mark.parametrize("order", [("fail", "pass"), ("pass", "fail"), ("unknown", "pass")])
def test_conflicting_verdicts_are_unknown(project, order):
    trusted(project, rules(), {"a": order[0]})
    judge(project, "r", {"a": order[1]})
    assert project.gate("r") == WAITING
    assert calibration(project, "r")["pass_rate"]["unknown"]["n"] == 1


@pytest.mark.parametrize(("severity", "queued"), [("warning", {"b": ["warning"]}), ("info", {})])
def test_a_soft_fail_asks_for_a_review_unless_it_is_info(project, severity, queued):
    answered(project, "r", "ab", rules(severity))
    judge(project, "r", {"a": "pass", "b": "fail"})
    assert queue(project, "r") == queued
    assert project.gate("r")[0] == ("REVIEW_REQUIRED" if queued else "PASS")
    judge(project, "r", {"b": "pass"})
    assert queue(project, "r") == queued


@pytest.mark.parametrize(("verdict", "applied"), [(None, False), ("unknown", False), ("pass", True), ("fail", True)])
def test_a_soft_criterion_has_applied_once_it_was_judged_pass_or_fail(project, verdict, applied):
    answered(project, "r", "a", rules("info"))
    if verdict:
        judge(project, "r", {"a": verdict})
    assert project.gate("r") == (("PASS", {}) if applied else ("BLOCKED", {"evidence": "INVALID"}))


def test_cleared_passes_stay_in_the_review_sample(project):
    ruleset = rules(review={"sample": 0.5})
    gold(project, ruleset)
    answered(project, "r", "abcdef", ruleset)
    sampled = [case for case, reasons in queue(project, "r").items() if "sample" in reasons]
    judge(project, "r", dict.fromkeys("abcdef", "pass"))
    assert len(sampled) == 3
    assert queue(project, "r") == {case: ["sample"] for case in sampled}


@pytest.mark.parametrize(
    ("raters", "verdict", "outcome"), [(1, "fail", "BLOCKED"), (1, "unknown", None), (2, "fail", None)]
)
def test_a_persons_objection_outranks_it(project, raters, verdict, outcome):
    ruleset = rules(judge={"min_recall": 0.5}, review={"raters": raters})
    gold(project, ruleset)
    label(project, "gold", truth(), "second")
    answered(project, "r", "a", ruleset)
    judge(project, "r", {"a": "pass"})
    assert project.gate("r") == ("PASS", {})
    label(project, "r", {"a": verdict})
    assert calibration(project, "r")["qualified"]
    assert project.gate("r") == ((outcome, {"major": "FAIL"}) if outcome else WAITING)


@pytest.mark.parametrize(
    "changed",
    [
        rules(criterion={"rubric": "Each claim is in a source."}),
        rules(judge={"model": "other"}),
        rules(judge={"name": "other"}),
        rules(reviewers={"successor": ["legal"]}),
    ],
    ids=["rubric", "model", "name", "roster"],
)
def test_one_change_ends_a_qualification(project, changed):
    trusted(project, rules(), {"a": "pass"})
    project.define("a", changed)
    assert project.gate("r") == WAITING
    judge(project, "r", {"a": "pass"})
    assert (project.gate("r"), calibration(project, "r")["qualified"]) == (WAITING, False)


def test_a_new_model_in_the_system_ends_it_until_it_is_proved_there(project):
    echoed(project, "gold", truth(), rules(), "old")
    judge(project, "gold", truth())
    label(project, "gold", truth())
    for run, model, expected in (("same", "old", ("PASS", {})), ("next", "new", WAITING)):
        echoed(project, run, [run], rules(), model)
        judge(project, run, {run: "pass"})
        assert project.gate(run) == expected
    assert "of the model new, experts failed 0" in calibration(project, "next")["reasons"][0]
    echoed(project, "again", labels := truth(prefix="n"), rules(), "new")
    judge(project, "again", labels)
    label(project, "again", labels)
    assert project.gate("next") == ("PASS", {})


def test_a_recorded_verdict_verifies_after_the_qualification_has_ended(project):
    trusted(project, rules(), {"a": "pass"})
    assert project.gate("r", "--record") == ("PASS", {})
    label(project, "gold", {"p0": "fail"})
    assert project.gate("r") == WAITING
    project.define("a", rules(criterion={"rubric": "Another rubric."}))
    view = project.json("verify")
    assert (view["faults"], view["records"]) == ([], 1)
    for path in (project.root / "reviews/gold").iterdir():
        path.unlink()
    assert "depends on it" in project.cli("verify", status=1).text


def test_a_pass_given_under_the_old_model_does_not_clear_the_same_answer_of_a_new_one(project):
    echoed(project, "gold", [*truth(), "a"], rules(), "old")
    judge(project, "gold", truth() | {"a": "pass"})
    label(project, "gold", truth())
    for model, expected in (("old", ("PASS", {})), ("new", WAITING)):
        echoed(project, model, "a", rules(), model)
        assert (project.gate(model), calibration(project, model)["qualified"]) == (expected, model == "old")


def test_a_miss_among_cleared_passes_widens_the_review(project):
    trusted(project, rules(review={"sample": 0.2}, judge={"min_recall": 0.5}), dict.fromkeys("abcde", "pass"))
    [sampled] = queue(project, "r")
    label(project, "r", {sampled: "fail"})
    assert queue(project, "r") == {case: ["miss"] for case in "abcde" if case != sampled}
