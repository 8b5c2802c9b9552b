"""A case can move by the system, a reviewer, an edit or the ruleset. No output mistakes one of them for another."""

from harness import GRADED, criterion, forbid

TONE = {"severity": "major", "grader": "expert", "rubric": "It is polite."}


def review(project, run, verdicts):
    said = {"criterion": "tone", "reviewer": "editor", "reason": "synthetic"}
    labels = [said | {"case": case, "verdict": verdict} for case, verdict in verdicts.items()]
    project.json("review", "import", run, project.write("../said.jsonl", labels))


def report(project, suffix):
    project.cli("report", "new", "--baseline", "old", "-o", f"../report.{suffix}")
    return (project.root.parent / f"report.{suffix}").read_text().replace("&#39;", "'")


def everywhere(project):
    """Return what `compare`, `gate` and the two reports say of the runs `old` and `new`."""
    return [
        project.cli("compare", "old", "new", status=None).text,
        project.cli("gate", "new", "--baseline", "old", status=None).text,
        report(project, "md"),
        report(project, "html"),
    ]


def test_a_reviewers_decisions_are_not_the_rulesets_change(project):
    outputs = {"rejected": "fine", "stricter": "late", "both": "late", "passed": "major"}
    project.define(outputs)
    project.run("old", outputs)
    project.define(outputs, {"criteria": {"tone": TONE, "prompt": criterion("major", forbid("late"))}})
    project.run("new", outputs)
    review(project, "new", {"rejected": "fail", "both": "fail", "passed": "pass"})
    assert project.json("compare", "old", "new")["by_review"] == {"fixed": [], "measurement": ["rejected", "passed"]}
    for shown in everywhere(project):
        assert "2 regressed by the ruleset's change alone: both, stricter" in shown
        assert "1 rejected by a reviewer under the new ruleset: rejected" in shown
        assert "1 passed by a reviewer under the new ruleset: passed" in shown
        assert "fixed by the ruleset's change" not in shown


def test_a_review_that_counts_under_both_rulesets_leaves_a_fix_to_the_ruleset(project):
    project.define("a", {"criteria": GRADED["criteria"] | {"tone": TONE}})
    project.run("old", {"a": "major"})
    review(project, "old", {"a": "pass"})
    project.define("a", {"criteria": {"tone": TONE}})
    project.run("new", {"a": "major"})
    assert "1 fixed by the ruleset's change alone: a" in project.cli("compare", "old", "new").text


def test_the_system_gets_no_credit_for_a_review_or_an_edit(project):
    rules = {"criteria": GRADED["criteria"] | {"tone": TONE}}
    project.define(["better", "edited", "unread"], rules)
    project.run("old", {"better": "major", "edited": "major", "unread": "fine"})
    project.define(["better", {"id": "edited", "input": "An easier question?"}, "unread"], rules)
    project.run("new", {"better": "fine", "edited": "fine", "unread": "fine too"})
    review(project, "new", dict.fromkeys(("better", "edited", "unread"), "pass"))
    compared, gated, markdown, html = everywhere(project)
    for shown in (compared, markdown, html):
        assert "by the system" in shown and "1 by a reviewer's decision" in shown
        assert "1 after an edit to the case" in shown
    assert "1 by the system: better" in gated
    assert "1 by a reviewer's decision: unread" in gated
    assert "1 after an edit to the case: edited" in gated


def test_a_case_that_was_wrong_already_is_said_to_have_a_new_failure(project):
    project.define("a", {"criteria": {"right": criterion("major", forbid("major"), forbid("other"))}})
    project.run("old", {"a": "major"})
    project.run("new", {"a": "other"})
    compared, _, markdown, html = everywhere(project)
    assert "regressed a still Wrong (major), but with a new failure" in compared
    assert all("It was wrong before, and now has a new failure: right/" in shown for shown in (markdown, html))
