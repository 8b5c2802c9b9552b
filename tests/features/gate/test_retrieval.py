"""Retrieval measured by document or by gold passage, as a condition of the gate and in `compare`."""

import pytest

from evalgate.decision.rule_changes import diff_rulesets
from evalgate.model.ruleset import Ruleset
from harness import GRADED

FIVE = "Refunds take 5 days."


def define(project, expect=None, **retrieval):
    cases = [{"id": case, "expect": expect or {"cites": ["a.md"]}} for case in "xy"]
    project.define([*cases, "z"], GRADED | {"retrieval": retrieval}, [{"id": "a.md", "text": f"Terms. {FIVE}"}])


def chunks(*documents, text=FIVE):
    return [{"id": f"c{number}", "source": name, "text": text} for number, name in enumerate(documents)]


def run(project, name, x, y):
    retrieved = {"x": x, "y": y, "z": None}
    project.run(name, [{"case": case, "output": "fine", "retrieved": items} for case, items in retrieved.items()])


def condition(project, name):
    return next((one for one in project.json("gate", name)["conditions"] if one["id"] == "retrieval"), None)


@pytest.mark.parametrize(
    ("y", "minimums", "state", "detail"),
    [
        (chunks("b.md", "/srv/a.md"), {"min_recall": 1, "min_mrr": 0.75}, "PASS", "MRR at 5 is 0.75, and needs 0.75"),
        (chunks("b.md", "a.md"), {"min_mrr": 0.8}, "FAIL", "MRR at 5 is 0.75, and needs 0.8"),
        (chunks("b.md", "a.md"), {"min_recall": "90%", "k": 1}, "FAIL", "recall at 1 is 0.50, and needs 0.9"),
        (chunks("a.md", text="Refunds are free."), {"min_recall": 0.9}, "FAIL", "is 0.50"),
        ([FIVE], {"min_recall": 1}, "PASS", "is 1.00"),
        (None, {"min_recall": 0.9}, "FAIL", "1 case without a readable `retrieved` counted as missed"),
    ],
)
def test_minimums(project, y, minimums, state, detail):
    define(project, **minimums)
    run(project, "r", chunks("a.md"), y)
    found = condition(project, "r")
    assert (found["state"], found["cases"]) == (state, ["y"] if state == "FAIL" else [])
    assert detail in found["detail"]


def test_what_cannot_be_measured_never_passes_and_no_minimum_is_no_condition(project):
    define(project)
    run(project, "r", None, None)
    assert condition(project, "r") is None
    define(project, min_recall=0.5)
    assert project.gate("r") == ("REVIEW_REQUIRED", {"retrieval": "NOT_MEASURED"})
    define(project, {"reference": "fine"}, min_mrr=0.5)
    run(project, "s", chunks("a.md"), chunks("a.md"))
    assert "no case says" in condition(project, "s")["detail"]


def test_the_trial_that_retrieved_worst_counts(project):
    project.define([{"id": "x", "expect": {"cites": "a.md"}}], GRADED | {"retrieval": {"min_recall": 1}})
    trials = enumerate([chunks("a.md"), chunks("b.md")], 1)
    project.run("r", [{"case": "x", "trial": n, "output": "fine", "retrieved": items} for n, items in trials])
    assert condition(project, "r")["state"] == "FAIL"


def test_a_gold_passage_needs_the_right_chunk_of_the_document(project):
    define(project, {"cites": "a.md", "passages": "take 5 days"}, min_recall=1)
    run(project, "r", ["Some other words here.", "a.md"], chunks("a.md", text="Terms."))
    scores = project.json("check", "r")["measures"]["retrieval"]
    assert (scores["recall"], scores["mrr"]) == (0.5, 0.25)
    assert condition(project, "r")["cases"] == ["y"]


def test_ids_that_never_match_are_said_first_and_compare_shows_the_change(project):
    define(project, min_recall=0.9)
    run(project, "old", chunks("a.md"), chunks("b.md", "a.md"))
    run(project, "new", ["doc-17"], ["doc-18"])
    run(project, "silent", None, None)
    first = "no retrieved id ever matches an expected one (a case expects `a.md`, and got `doc-17`)"
    assert condition(project, "new")["detail"].startswith(first)
    assert "No retrieved id ever" in project.cli("gate", "new", status=1).text.partition("FAIL")[0]
    assert f"retrieval {first}" in project.cli("check", "new", status=None).text
    compared = project.cli("compare", "old", "new", status=None).text
    assert first in compared and "recall 1.00 → 0.00" in compared and "MRR 0.75 → 0.00" in compared
    assert project.json("compare", "old", "new")["retrieval"]["baseline"]["mrr"] == 0.75
    assert "recall 1.00 → not measured" in project.cli("compare", "old", "silent", status=None).text
    assert "MRR 0.75" in project.cli("compare", "old", "new", "silent", status=None).text
    project.cli("report", "new", "--audience", "aggregate", "-o", "../report.md", status=None)
    report = (project.root.parent / "report.md").read_text()
    assert "no retrieved id ever matches" in report and "doc-17" not in report


@pytest.mark.parametrize(
    ("old", "new", "effect"),
    [
        ({}, {"min_recall": 0.9}, "tightens"),
        ({"min_mrr": 0.9}, {"min_mrr": 0.8}, "loosens"),
        ({"min_mrr": 0.9}, {"min_mrr": 0.9, "k": 10}, "loosens"),
        ({}, {"k": 10}, "neutral"),
    ],
)
def test_the_effect_of_a_change(old, new, effect):
    (change,) = diff_rulesets(*(Ruleset.from_written({"retrieval": keys}) for keys in (old, new)))
    assert change.effect == effect
