"""A label holds wherever its answer, case, sources and rubric are the same, and nowhere else."""

from panels import (
    LAWFUL,
    OPEN,
    ROSTER,
    RULES,
    SALES,
    A,
    B,
    queue,
    review,
    ruleset,
    ruling,
    start,
    verdict,
    vote,
    without,
)
from tables import table

SOURCES = {name: {"id": name, "text": "Uptime is high.", "status": "approved"} for name in ("named", "cited", "other")}
CASE, ANSWER = {"id": "a", "sources": ["named"]}, "Uptime is high [cited]."
REWORDED = {"rubric": "It makes no promise at all."}


def next_run(project, case=None, lawful=None, source=None, line=None):
    sources = [entry | (source or {}).get(name, {}) for name, entry in SOURCES.items()]
    project.define([CASE | (case or {})], ruleset({"lawful": LAWFUL | (lawful or {})}), sources)
    project.run("next", [{"case": "a", "output": ANSWER} | (line or {})])


@table(
    "change, carried",
    {
        "nothing": ({}, True),
        "the case's meta and slices": ({"case": {"meta": {"row": 7}, "slices": {"topic": "sla"}}}, True),
        "latency and cost": ({"line": {"latency_ms": 9, "cost": 0.1, "meta": {"id": 1}}}, True),
        "a source that it does not use": ({"source": {"other": {"text": "New."}}}, True),
        "a source's meta": ({"source": {"cited": {"meta": {"row": 7}}}}, True),
        "the severity": ({"lawful": {"severity": "major"}}, True),
        "the rubric's line breaks": ({"lawful": {"rubric": "It makes no\nnew promise.\n"}}, True),
        "the answer": ({"line": {"output": "Uptime is low [cited]."}}, False),
        "its tool calls": ({"line": {"tool_calls": [{"name": "refund", "arguments": {}}]}}, False),
        "the question": ({"case": {"input": "Another?"}}, False),
        "the tenant": ({"case": {"tenant": "acme"}}, False),
        "a stated day": ({"case": {"as_of": "2026-01-01"}}, False),
        "the reference": ({"case": {"expect": {"reference": "No."}}}, False),
        "a named source": ({"source": {"named": {"text": "New."}}}, False),
        "a cited source": ({"source": {"cited": {"text": "New."}}}, False),
        "a cited source's status": ({"source": {"cited": {"status": "retired"}}}, False),
        "the rubric": ({"lawful": REWORDED}, False),
    },
)
def test_a_pass_carries_over_unless_what_it_was_about_changed(project, change, carried):
    start(project, cases=[CASE], sources=SOURCES.values(), a=ANSWER)
    review(project, vote(A, "pass"))
    next_run(project, **change)
    assert verdict(project, "next") == ("PASS" if carried else OPEN)


@table(
    "change, release, reasons",
    {
        "nothing": ({}, "BLOCKED", {}),
        "the case": ({"case": {"input": "Another?"}}, OPEN, {("a", "safe"): ["reopened"]}),
        "the answer": ({"line": {"output": "Mended."}}, OPEN, {("a", "safe"): ["rejected"]}),
    },
)
def test_a_fail_follows_its_case_though_no_rule_sees_a_fault(project, change, release, reasons):
    start(project, ruleset(RULES), a=ANSWER)
    review(project, vote(A, "fail", criterion="safe"))
    project.define([{"id": "a"} | change.get("case", {})], ruleset(RULES))
    project.run("next", [{"case": "a", "output": ANSWER} | change.get("line", {})])
    assert (verdict(project, "next"), queue(project, "next")) == (release, reasons)


@table(
    "label, second, reasons",
    {
        "the same answer twice": ("pass", "Fine.", None),
        "a pass does not cover a new answer": ("pass", "Other.", ["expert"]),
        "a fail is not lost among new answers": ("fail", "Other.", ["expert", "reopened"]),
    },
)
def test_more_trials(project, label, second, reasons):
    start(project)
    review(project, vote(A, label))
    project.run("next", [{"case": "a", "output": text, "trial": n} for n, text in enumerate(("Fine.", second), 1)])
    assert queue(project, "next").get(("a", "lawful")) == reasons


def reword(project, rubric=REWORDED["rubric"], cases="a", **keys):
    project.define(cases, ruleset({"lawful": LAWFUL | {"rubric": rubric}}, **keys))


def reaffirming(reviewer=B):
    return "review", "reaffirm", "r", "lawful", "--reviewer", reviewer, "--reason", "Same meaning."


def reaffirm(project, reviewer=B):
    return project.json(*reaffirming(reviewer), "--seen", project.json(*reaffirming(reviewer))["token"])


def test_reaffirming_shows_the_difference_before_it_stores_anything(project):
    start(project)
    review(project, vote(A, "pass"))
    assert "left to reaffirm" in project.refused(*reaffirming())
    reword(project)
    before = project.files()
    shown = project.cli(*reaffirming(), status=3).text
    assert "- It makes no new promise. + It makes no promise at all." in shown and project.files() == before
    assert "role `legal`" in project.refused(*reaffirming(SALES))
    token = project.json(*reaffirming())["token"]
    reword(project, "It promises nothing.")
    assert "changed since" in project.refused(*reaffirming(), "--seen", token)
    assert (reaffirm(project)["labels"], verdict(project)) == (1, "PASS")
    reword(project, "It promises nothing.", reviewers=without(B))
    assert verdict(project) == OPEN


@table(
    "earlier, later, release",
    {
        "a fail holds too": ([vote(A, "fail")], [], "BLOCKED"),
        "a ruling holds with its labels": ([vote(A, "pass"), vote(B, "fail"), ruling("pass")], [], "PASS"),
        "a new fail stands against an old ruling": ([ruling("pass")], [vote(A, "fail")], "BLOCKED"),
        "and so does a new doubt": ([ruling("pass")], [vote(A, "unknown")], OPEN),
        "a new fail stands against its author's old pass": ([vote(A, "pass")], [vote(A, "fail")], "BLOCKED"),
        "a new pass stands against its author's old fail": ([vote(A, "fail")], [vote(A, "pass")], "PASS"),
        "two people still disagree": ([vote(A, "pass")], [vote(B, "fail")], OPEN),
    },
)
def test_reaffirming_never_undoes_a_later_label(project, earlier, later, release):
    start(project, cases="ab")
    review(project, vote(A, "pass", "b"), *earlier)
    reword(project, cases="ab")
    if later:
        review(project, *later)
    reaffirm(project)
    assert verdict(project) == release


def test_nobody_reaffirms_a_case_in_which_they_have_a_stake(project):
    start(project, cases="ab")
    review(project, vote(A, "pass"), vote(A, "pass", "b"))
    reword(project, cases="ab", reviewers=ROSTER | {B: {"roles": "legal", "conflicts": {"case": "a"}}})
    reaffirm(project)
    assert list(queue(project)) == [("a", "lawful")]


def test_recorded_verdicts_verify_after_all_that_comes_later(project):
    start(project)
    steps = (
        lambda: None,
        lambda: review(project, vote(A, "fail")),
        lambda: review(project, vote(A, "pass")),
        lambda: reword(project),
        lambda: reaffirm(project),
        lambda: (project.run("next", {"a": "Fine."}), review(project, vote(B, "fail"), run="next")),
    )
    recorded = []
    for step in steps:
        step()
        recorded.append(project.json("gate", "r", "--record")["verdict"])
    assert recorded == [OPEN, "BLOCKED", "PASS", OPEN, "PASS", OPEN]
    assert project.json("verify")["records"] == len(steps)
    next((project.root / "reviews/next").iterdir()).unlink()
    assert "depends on it" in project.cli("verify", status=1).text
