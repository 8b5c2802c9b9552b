"""Root causes, and the order in which to mend them."""

import shutil

import pytest

from harness import GRADED


def add(run, *cases, primary="retrieval", due="2999-01-01", reason="The index is stale.", owner="search"):
    return "cause", "add", run, *cases, "--primary", primary, "--owner", owner, "--due", due, "--reason", reason


def runs(project, cases, **failing):
    project.define(cases)
    for name, answers in failing.items():
        project.run(name, dict.fromkeys(cases, "fine") | answers)


def listed(project, run, *options):
    view = project.json("cause", "list", run, *options)
    return [(c["primary"], c["cases"]) for c in view["causes"]], [f["case"] for f in view["unexplained"]]


def test_causes_rank_by_severity_then_growth_then_first_sighting(project):
    first, second = {"o": "major"}, {"o": "major", "n": "major", "g": "major", "c": "critical"}
    runs(project, "cghnou", one=first, two=second, three=second | {"h": "major", "u": "critical"})
    for primary, cases in {"case": "n", "grader": "o", "Generation": "gh", "tool": "c"}.items():
        project.cli(*add("three", *cases, primary=primary))
    view = project.json("cause", "list", "three")
    assert [(c["primary"], c["severity"], c["growth"], c["first_seen"]) for c in view["causes"]] == [
        ("policy_or_tool", "critical", 0, "two"),
        ("generation", "major", 1, "two"),
        ("grader", "major", 0, "one"),
        ("case", "major", 0, "two"),
    ]
    assert view["causes"][1]["counts"] == {"one": 0, "two": 1, "three": 2}
    assert view["unexplained"] == [{"case": "u", "severity": "critical", "criteria": ["safe"]}]
    assert "6 failing cases, 1 without a cause" in project.cli("cause", "list", "three").text
    assert project.json("verify")["ok"]


def test_a_partial_run_is_no_measure_of_growth(project):
    runs(project, "ab", one={"a": "major"})
    project.run("part", {"b": "fine"}, "--case", "b")
    project.run("two", {"a": "major", "b": "fine"})
    project.cli(*add("two", "a"))
    cause = project.json("cause", "list", "two")["causes"][0]
    assert (cause["growth"], cause["counts"]) == (0, {"one": 1, "two": 1})


def test_a_cause_carries_over_until_the_case_fails_in_a_new_way(project):
    runs(project, "a", one={"a": "major"}, two={"a": "major again"}, three={"a": "major critical"})
    project.cli(*add("one", "a"))
    assert listed(project, "two") == ([("retrieval", ["a"])], [])
    assert listed(project, "three") == ([], ["a"])


def test_a_correction_supersedes_and_changes_no_file(project):
    runs(project, "a", one={"a": "major"})
    project.cli(*add("one", "a"))
    before = project.files()
    assert project.json(*add("one", "a", primary="grader"), "--also", "case, grader")["corrected"] == ["a"]
    assert before.items() < project.files().items()
    assert [(c["primary"], c["also"]) for c in project.json("cause", "list", "one")["causes"]] == [("grader", ["case"])]


def test_two_primaries_from_merged_branches_explain_nothing(project, tmp_path):
    runs(project, "a", one={"a": "major"})
    project.cli(*add("one", "a"))
    shutil.move(project.root / "reviews", tmp_path / "branch")
    project.cli(*add("one", "a", primary="case"))
    shutil.copytree(tmp_path / "branch", project.root / "reviews", dirs_exist_ok=True)
    assert listed(project, "one") == ([], ["a"])
    assert "conflict on a" in project.cli("cause", "list", "one").text
    project.cli(*add("one", "a", primary="workflow"))
    assert listed(project, "one") == ([("workflow", ["a"])], [])


def test_a_cause_is_overdue_from_the_day_after(project):
    runs(project, "a", one={"a": "major"})
    project.cli(*add("one", "a", due="2030-05-01"))
    assert "OVERDUE" not in project.cli("cause", "list", "one", "--at", "2030-05-01").text
    assert "due 2030-05-01, OVERDUE" in project.cli("cause", "list", "one", "--at", "2030-05-02").text


def test_a_lost_answer_and_harm_in_real_work_are_failures_and_waiting_is_not(project):
    project.define(
        "abc", {"criteria": GRADED["criteria"] | {"x": {"severity": "major", "grader": "expert", "rubric": "Good."}}}
    )
    project.run("one", {"a": "fine", "b": "fine"})
    event = {
        "document": "d",
        "answer": "b",
        "action": "critical",
        "reviewer": "r",
        "reason": "No.",
        "at": "2026-01-05T10:00:00Z",
    }
    project.cli("outcomes", "import", "one", project.write("../events.jsonl", [event]))
    assert listed(project, "one") == ([], ["b", "c"])
    assert "waits for a review" in project.refused(*add("one", "a"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (add("one", "a", "b"), "`b` has the status Acceptable"),
        (add("one", "aa"), "Did you mean `a`?"),
        (add("one", "a", primary="retreival"), "Did you mean `retrieval`?"),
        (add("one", "a", primary="case,grader"), "exactly one --primary"),
        ((*add("one", "a"), "--primary", "case"), "exactly one --primary"),
        (add("one", "a", due="03/04/2030"), "ambiguous"),
        (add("one", "a", due=""), "--due: is blank"),
        (add("one", "a", owner=" "), "--owner: is blank"),
    ],
)
def test_bad_input_stores_nothing(project, arguments, message):
    runs(project, "ab", one={"a": "major"})
    assert message in project.refused(*arguments)
