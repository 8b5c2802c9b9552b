"""What moved between two runs."""

from harness import GRADED, criterion, forbid

MOVES = {
    "same": ("fine", "fine", None),
    "breaks": ("fine", "major", "regressed"),
    "becomes-undecided": ("fine", "doubt", "regressed"),
    "undecided-to-major": ("doubt", "major", "regressed"),
    "major-to-critical": ("major", "critical", "regressed"),
    "trades-one-failure-for-another": ("major", "other", "regressed"),
    "milder-but-gains-a-failure": ("critical", "major", "regressed"),
    "milder": ("critical major", "major", None),
    "gains-a-warning": ("fine", "warning", None),
    "mended": ("critical", "warning", "fixed"),
    "decided": ("doubt", "fine", "fixed"),
}


def test_each_case_is_regressed_fixed_or_neither(project):
    criteria = {
        "right": criterion("major", forbid("major"), forbid("other")),
        "doubt": criterion("major", forbid("doubt"), confirm=True),
    }
    project.define(MOVES, {"criteria": GRADED["criteria"] | criteria})
    for side, name in enumerate(("old", "new")):
        project.run(name, {case: row[side] for case, row in MOVES.items()})
    view = project.json("compare", "old", "new")
    found = {case: move for move in ("regressed", "fixed") for case in view[move]}
    assert found == {case: row[2] for case, row in MOVES.items() if row[2]}
    project.cli("compare", "old", "new", status=1)
    project.cli("compare", "new", "new", status=0)


def test_added_and_removed_cases_are_named_and_have_not_moved(project):
    project.define("ab")
    project.run("old", {"a": "major", "b": "fine"})
    project.define("bc")
    project.run("new", {"b": "fine", "c": "major"})
    view = project.json("compare", "old", "new")
    assert [view[key] for key in ("added", "removed", "regressed", "fixed")] == [["c"], ["a"], [], []]


def test_a_change_of_ruleset_is_measurement_and_no_move(project):
    outputs = {"a": "major", "b": "late", "c": "fine"}
    project.define("abc")
    project.run("old", outputs)
    project.define("abc", {"criteria": {"right": criterion("major", forbid("late"))}})
    project.run("new", outputs)
    view = project.json("compare", "old", "new")
    assert (view["regressed"], view["fixed"]) == ([], [])
    assert (view["measurement"]["regressed"], view["measurement"]["fixed"]) == (["b"], ["a"])


def test_measurement_is_counted_after_review(project):
    outputs, tone = {"a": "major", "b": "major"}, {"severity": "major", "grader": "expert", "rubric": "It is polite."}
    project.define("ab")
    project.run("old", outputs)
    project.define("ab", {"criteria": {"tone": tone}})
    project.run("new", outputs)
    said = {"case": "a", "criterion": "tone", "reviewer": "editor", "verdict": "pass", "reason": "synthetic"}
    project.json("review", "import", "new", project.write("../said.jsonl", [said]))
    assert project.json("compare", "old", "new")["measurement"] == {"regressed": [], "fixed": ["a"], "pending": ["b"]}
    assert project.json("ablation", "old", "new")["measurement"] == 1
    assert "0 fixed by the system and 1 by measurement" in project.cli("compare", "old", "new").text


def test_a_lost_citation_and_a_tradeoff_are_named(project):
    criteria = {"cited": criterion("major", "citation.present"), "brief": criterion("warning", forbid("indeed"))}
    project.define("ab", {"criteria": criteria}, [{"id": "TERMS", "text": "Free."}])
    project.run("old", {"a": "Free indeed [TERMS].", "b": "Free indeed [TERMS]."})
    project.run("new", {"a": "Free.", "b": "Free [TERMS]."})
    view = project.json("compare", "old", "new")
    assert view["lost_citations"] == {"a": ["TERMS"]}
    assert view["tradeoffs"] == [{"case": "a", "improved": ["brief"], "worsened": ["cited"]}]
    shown = project.cli("compare", "old", "new", status=1).text
    assert "TERMS" in shown and "brief" in shown


def test_a_lost_output_is_no_fix_and_no_success(project):
    project.define("ab")
    project.run("old", {"a": "major", "b": "fine"})
    project.run("new", {"b": "fine"})
    assert project.json("compare", "old", "new")["fixed"] == []
    project.cli("compare", "old", "new", status=1)


def test_runs_of_two_suites_are_refused(project):
    project.define("a")
    project.run("old", {"a": "fine"})
    project.write("cases/t.jsonl", [{"id": "a", "input": "Another?"}])
    project.write("rulesets/t.yaml", GRADED)
    project.cli("run", "t", "--name", "new", "--outputs", "../outputs.jsonl")
    assert "one suite" in project.refused("compare", "old", "new")
