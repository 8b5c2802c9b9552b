"""Overrides, sign-offs and stages."""

from harness import criterion, forbid
from panels import LAWFUL, OPEN, RULES, SALES, A, queue, review, ruleset, ruling, start, verdict, vote, without
from tables import table

UNTIL, AFTER = "2099-01-01", "2099-01-02"


def overriding(name="right", reviewer=A, until=UNTIL, case="a", reason="Accepted."):
    return "review", "override", "r", case, name, "--reviewer", reviewer, "--reason", reason, "--until", until


def signing(condition="regression", reviewer=SALES):
    return "review", "signoff", "r", condition, "--reviewer", reviewer, "--reason", "Retired."


@table(
    "answer, name, after, release",
    {
        "a major failure": ("major", "right", "ACCEPTABLE", "PASS"),
        "a critical failure": ("critical", "safe", "CRITICAL_WRONG", "BLOCKED"),
        "a major one beside a critical one": ("major critical", "right", "CRITICAL_WRONG", "BLOCKED"),
    },
)
def test_only_an_override_lifts_a_rule_and_only_a_major_one(project, answer, name, after, release):
    start(project, ruleset(RULES), a=answer)
    review(project, vote(A, "pass", criterion=name), ruling("pass", criterion=name))
    assert verdict(project) == "BLOCKED"
    shown = project.json(*overriding(name), "--scope", "The pilot.")
    assert (shown["before"], shown["after"]) == (project.terminals("r")["a"], after)
    gate = project.json("gate", "r")
    assert (gate["verdict"], gate["automatic_verdict"]) == (release, "BLOCKED")
    assert [(e["criterion"], e["scope"], e["after"]) for e in gate["exceptions"]] == [(name, "The pilot.", after)]


@table(
    "rules, arguments, release",
    {
        "on its last day": (ruleset(RULES), ("r", "--at", UNTIL), "PASS"),
        "a day later": (ruleset(RULES), ("r", "--at", AFTER), "BLOCKED"),
        "in another run": (ruleset(RULES), ("next",), "BLOCKED"),
        "once its author has left": (ruleset(RULES, without(A)), ("r",), "BLOCKED"),
        "once the rule is critical": (ruleset({"right": RULES["right"] | {"severity": "critical"}}), ("r",), "BLOCKED"),
        "once the rule is another": (
            ruleset({"right": RULES["right"] | {"checks": [forbid("maj")]}}),
            ("r",),
            "BLOCKED",
        ),
    },
)
def test_where_an_override_holds(project, rules, arguments, release):
    start(project, ruleset(RULES), a="major")
    project.cli(*overriding())
    project.run("next", {"a": "major"})
    project.define("a", rules)
    assert verdict(project, *arguments) == release


@table(
    "arguments, naming",
    {
        "another role": (overriding(reviewer=SALES), "role `legal`"),
        "nothing failed": (overriding("safe"), "nothing to override"),
        "an excluded case": (overriding(case="b"), "was not graded"),
        "no such case": (overriding(case="c"), "no case `c`"),
        "a past day": (overriding(until="2020-01-01"), "in the past"),
        "no day": (overriding(until=""), "date"),
        "no reason": (overriding(reason=" "), "--reason"),
        "a sign-off of a failure": (signing("critical"), "can be signed off"),
        "a sign-off of the queue": (signing("review"), "can be signed off"),
        "a sign-off by a stranger": (signing(reviewer="other@example.com"), "not among"),
        "a sign-off with a blank day": ((*signing(), "--until", ""), "date"),
    },
)
def test_refusals(project, arguments, naming):
    project.define("ab", ruleset(RULES))
    project.run("r", [{"case": "a", "output": "major"}, {"case": "b", "error": "It broke."}])
    assert naming in project.refused(*arguments)


def test_an_override_does_not_answer_for_the_expert(project):
    start(project, ruleset({"right": LAWFUL | RULES["right"]}), a="major")
    project.cli(*overriding())
    assert (verdict(project), list(queue(project))) == (OPEN, [("a", "right")])


def test_an_override_does_not_pass_what_was_skipped(project):
    start(project, ruleset(RULES | {"safe": RULES["safe"] | {"requires": ["right"]}}), "ab", a="major")
    project.cli(*overriding())
    assert (verdict(project), queue(project)) == (OPEN, {("a", "safe"): ["undecided"]})


def with_a_case_removed(project, answer="Fine."):
    project.define("ab", ruleset(RULES))
    project.run("old", {"a": "Fine.", "b": "Fine."})
    start(project, ruleset(RULES), a=answer)


@table(
    "change, options, release",
    {
        "nothing changed": ({}, (), "PASS"),
        "on its last day": ({}, ("--at", UNTIL), "PASS"),
        "a day later": ({}, ("--at", AFTER), OPEN),
        "the ruleset changed": ({"ruleset": ruleset(RULES) | {"version": "2"}}, (), OPEN),
        "the cases changed": ({"cases": "ac"}, (), OPEN),
        "the sources changed": ({"sources": [{"id": "new", "text": "New."}]}, (), OPEN),
    },
)
def test_where_a_signoff_holds(project, change, options, release):
    with_a_case_removed(project)
    project.cli(*signing(), "--until", UNTIL)
    project.define(**{"cases": "a", "ruleset": ruleset(RULES)} | change)
    gate = project.json("gate", "r", "--baseline", "old", "--record", *options)
    assert (gate["verdict"], gate["automatic_verdict"]) == (release, OPEN)
    project.define("az", ruleset(RULES))
    assert project.json("verify")["records"] == 1


def test_a_signoff_lifts_no_failure_and_serves_no_other_run(project):
    with_a_case_removed(project, "major")
    project.cli(*signing())
    assert project.gate("r", "--baseline", "old")[1]["regression"] == "FAIL"
    project.run("next", {"a": "Fine."})
    assert project.gate("next", "--baseline", "old") == (OPEN, {"regression": "INCONCLUSIVE"})


@table(
    "answer, labels, merge, later",
    {
        "pending": ("Fine.", [], "PASS", OPEN),
        "passed": ("Fine.", [vote(A, "pass")], "PASS", "PASS"),
        "failed": ("Fine.", [vote(A, "fail")], "BLOCKED", "BLOCKED"),
        "undecided by a rule too": ("doubt", [], OPEN, OPEN),
        "pending once that is settled": ("doubt", [vote(A, "pass", criterion="sure")], "PASS", OPEN),
    },
)
def test_stages(project, answer, labels, merge, later):
    rules = ruleset({"lawful": LAWFUL, "sure": criterion("major", forbid("doubt"), confirm=True)})
    start(project, rules, a=answer)
    if labels:
        review(project, *labels)
    assert [verdict(project, "r", "--stage", stage) for stage in ("merge", "shadow", "release")] == [
        merge,
        later,
        later,
    ]
