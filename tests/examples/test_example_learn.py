"""The course example, and how `init` treats an example that it has to run."""

import tempfile

import pytest

from generators import learn, learn_quiz
from harness import ROOT, Project


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("course"))
    project.cli("init", "--example", "learn")
    return project


def failures(project, run):
    found = {
        case: {f["criterion"] for f in findings if f["status"] == "FAIL"}
        for case, findings in project.findings(run).items()
    }
    return {case: criteria for case, criteria in found.items() if criteria}


def test_the_inputs_are_what_the_generator_writes():
    generated = learn.files() | learn_quiz.files()
    assert {name: (ROOT / name).read_bytes().replace(b"\r\n", b"\n") for name in generated} == generated


def test_the_repository_holds_valid_examples():
    view = Project(ROOT).json("validate")
    suites = {"learn": 24, "learn-quiz": 18, "rfp": 480, "rfp-renewals": 48, "support": 20}
    assert (view["suites"], view["warnings"]) == (suites, [])


def test_the_candidate_mends_two_blockers_and_brings_three(course):
    course.cli("verify")
    both = {"averages-2": {"final-answer"}, "search-4": {"no-additions", "states-uncertainty"}}
    mended = {"cells-2": {"locatable-quotes"}, "markets-3": {"final-answer"}}
    new = {
        "orbits-1": {"agrees-with-material"},
        "water-2": {"no-additions"},
        "water-4": {"no-additions", "states-uncertainty"},
    }
    assert (failures(course, "learn-v1"), failures(course, "learn-v2")) == (both | mended, both | new)
    gate = course.json("gate", "learn-v2", "--baseline", "learn-v1")
    assert gate["verdict"] == "BLOCKED"
    assert (gate["comparison"]["fixed"], gate["comparison"]["regressed"]) == (list(mended), list(new))


def test_each_fault_in_the_quiz_is_caught_by_its_own_rule(course):
    planted = {case: {criterion} for criterion, cases in learn_quiz.CAUGHT_BY_RULES.items() for case in cases}
    assert (failures(course, "learn-quiz-v1"), failures(course, "learn-quiz-v2")) == (planted, {})


def test_the_rubrics_block_what_the_rules_cannot_see_and_the_mended_quiz_passes(course):
    planted = [*learn_quiz.CAUGHT_BY_RULES.values(), *learn_quiz.CAUGHT_BY_RUBRICS.values()]
    assert course.json("gate", "learn-quiz-v1")["verdict"] == "BLOCKED"
    gate = course.json("gate", "learn-quiz-v2", "--baseline", "learn-quiz-v1")
    assert (gate["verdict"], set(gate["comparison"]["fixed"])) == ("PASS", set().union(*planted))


def test_a_file_in_the_way_leaves_nothing_behind(project, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    project.write("rulesets/learn.yaml", "# Mine.\n")
    assert "rulesets/learn.yaml: exists already" in project.refused("init", "--example", "learn")
    assert list(scratch.iterdir()) == []


def test_an_example_joins_a_workspace_that_has_another(project):
    for name in ("support", "learn"):
        project.cli("init", "--example", name)
    assert len(project.json("verify")["runs"]) == 6
