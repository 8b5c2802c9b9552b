"""The course example, and how `init` treats an example that it has to run."""

import tempfile

from generators import learn
from harness import ROOT, Project


def failures(project, run):
    found = {
        case: {f["criterion"] for f in findings if f["status"] == "FAIL"}
        for case, findings in project.findings(run).items()
    }
    return {case: criteria for case, criteria in found.items() if criteria}


def test_the_inputs_are_what_the_generator_writes():
    generated = learn.files()
    assert {name: (ROOT / name).read_bytes().replace(b"\r\n", b"\n") for name in generated} == generated


def test_the_repository_holds_valid_examples():
    view = Project(ROOT).json("validate")
    assert (view["suites"], view["warnings"]) == ({"learn": 24, "rfp": 480, "support": 20}, [])


def test_the_candidate_mends_two_blockers_and_brings_three(project):
    project.cli("init", "--example", "learn")
    project.cli("verify")
    both = {"averages-2": {"final-answer"}, "search-4": {"no-additions", "states-uncertainty"}}
    mended = {"cells-2": {"locatable-quotes"}, "markets-3": {"final-answer"}}
    new = {
        "orbits-1": {"agrees-with-material"},
        "water-2": {"no-additions"},
        "water-4": {"no-additions", "states-uncertainty"},
    }
    assert (failures(project, "learn-v1"), failures(project, "learn-v2")) == (both | mended, both | new)
    gate = project.json("gate", "learn-v2", "--baseline", "learn-v1")
    assert gate["verdict"] == "BLOCKED"
    assert (gate["comparison"]["fixed"], gate["comparison"]["regressed"]) == (list(mended), list(new))


def test_a_file_in_the_way_leaves_nothing_behind(project, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    project.write("rulesets/learn.yaml", "# Mine.\n")
    assert "rulesets/learn.yaml: exists already" in project.refused("init", "--example", "learn")
    assert list(scratch.iterdir()) == []


def test_an_example_joins_a_workspace_that_has_another(project):
    for name in ("support", "learn"):
        project.cli("init", "--example", name)
    assert len(project.json("verify")["runs"]) == 4
