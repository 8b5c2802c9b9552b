"""The examples that ship give the results that the docs state."""

from harness import ROOT, Project


def test_the_demo_improves_its_score_and_is_blocked(project):
    gate = project.json("demo", "demo")["gate"]
    moved = gate["comparison"]
    assert [moved["metrics"][side]["correct"]["n"] for side in ("baseline", "candidate")] == [8, 9]
    assert (gate["verdict"], moved["lost_citations"]) == ("BLOCKED", {"refund-time": ["REFUNDS"]})
    assert [c["id"] for c in gate["conditions"] if c["required"] and c["state"] != "PASS"] == ["regression"]
    assert project.json("-C", "demo", "gate", "v2")["verdict"] == "BLOCKED"


def test_the_repository_is_a_workspace_that_verifies_under_todays_code():
    verified = Project(ROOT).json("verify")
    assert (verified["ok"], verified["records"], verified["notices"]) == (True, 1, [])


def test_twelve_of_the_twenty_example_cases_fail(project):
    project.cli("init", "--example", "support")
    assert project.json("check", "support-v1")["metrics"]["correct"] == {"n": 8, "of": 20, "unit": "case"}
    project.cli("verify")
