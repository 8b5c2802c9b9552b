"""An objection is never lost to an override, an old file, a departure or a changed source."""

import pytest

from harness import GRADED, criterion, forbid

WAITING = ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})
EXPERT = {"criteria": {"c": {"severity": "major", "grader": "expert", "rubric": "It is lawful."}}}


def importing(project, reviewer, verdict, criterion="c", run="r", **more):
    line = {"case": "a", "criterion": criterion, "reviewer": reviewer, "verdict": verdict, "reason": "synthetic"}
    return "review", "import", run, project.write("../labels.jsonl", [line | more])


def override(project):
    project.cli("review", "override", "r", "a", "right", "--reviewer", "x", "--reason", "y", "--until", "2099-01-01")


def test_an_override_lifts_the_rules_failure_and_not_a_reviewers(project):
    project.define("a", GRADED | {"review": {"always": ["major"]}})
    project.run("r", {"a": "major"})
    override(project)
    assert project.gate("r") == ("PASS", {})
    project.cli(*importing(project, "one", "fail", "right"))
    assert project.gate("r") == ("BLOCKED", {"major": "FAIL"})


def test_a_failure_that_was_corrected_is_not_passed_over_when_it_comes_again(project):
    project.define("a", EXPERT)
    project.run("r", {"a": "fine"})
    for verdict in ("fail", "pass"):
        project.cli(*importing(project, "one", verdict))
    assert "corrected since" in project.refused(*importing(project, "one", "fail"))
    project.cli(*importing(project, "one", "fail", reason="on a third look"))
    assert project.gate("r")[0] == "BLOCKED"


def test_the_need_for_outside_material_outlasts_its_author(project):
    project.define("a", EXPERT | {"reviewers": {"one": ["x"], "two": ["x"]}})
    project.run("r", {"a": "fine"})
    project.cli(*importing(project, "one", "pass", outside=True))
    project.cli(*importing(project, "two", "pass"))
    project.define("a", EXPERT | {"reviewers": {"two": ["x"]}})
    assert project.gate("r") == WAITING


def test_a_review_lapses_with_a_source_that_its_case_expects(project):
    for run, text in (("r", "30 days"), ("next", "3 days")):
        project.define([{"id": "a", "expect": {"cites": ["S"]}}], EXPERT, [{"id": "S", "text": text}])
        project.run(run, {"a": "fine"})
    project.cli(*importing(project, "one", "pass"))
    assert (project.gate("r"), project.gate("next")) == (("PASS", {}), WAITING)


@pytest.mark.parametrize("reviewed", [False, True])
def test_a_criterion_that_was_only_ever_skipped_is_not_covered_until_it_is_reviewed(project, reviewed):
    criteria = {"c": criterion("critical", "citation.known"), "right": criterion("major", forbid("major"))}
    project.define("ab", {"answer": {"format": "json"}, "criteria": criteria, "gate": {"max_incomplete": 0.5}})
    project.run("r", {"a": {"claims": "mistyped"}, "b": {}})
    if reviewed:
        project.cli(*importing(project, "one", "pass"))
    expected = ("PASS", {}) if reviewed else ("REVIEW_REQUIRED", {"coverage": "NOT_MEASURED"})
    assert project.gate("r", "--stage", "merge") == expected


def test_editing_the_case_does_not_take_a_rejected_answer_through_a_merge(project):
    for run, question in (("r", "Why?"), ("next", "Why so?")):
        project.define([{"id": "a", "input": question}], EXPERT)
        project.run(run, {"a": "fine"})
    assert project.gate("next", "--stage", "merge") == ("PASS", {})
    project.cli(*importing(project, "one", "fail"))
    assert project.gate("next", "--stage", "merge") == ("REVIEW_REQUIRED", {"review": "INCONCLUSIVE"})
