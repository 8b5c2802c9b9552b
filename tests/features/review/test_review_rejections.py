"""A rejection stays with its case, whatever the next answer is, until a person passes a new answer."""

from dataclasses import replace
from datetime import timedelta
from unittest import mock

import calibrating
from evalgate.features.gate import gather
from evalgate.features.review import open_run
from harness import criterion, forbid
from panels import LAWFUL, NOON, OPEN, RULES, A, B, queue, review, ruleset, ruling, start, verdict, vote, without
from tables import table

ITEM = ("a", "lawful")


def answer(project, run, text=None):
    """Makes a run with a new wording, and returns its verdict for a merge."""
    project.run(run, {"a": text or f"The wording of {run}."})
    return verdict(project, run, "--stage", "merge")


def test_a_rejected_answer_in_other_words_waits_until_a_person_passes_one(project):
    start(project)
    review(project, vote(A, "fail", reason="It promises a refund."))
    assert [answer(project, run) for run in ("v2", "v3")] == [OPEN, OPEN]
    assert queue(project, "v3") == {ITEM: ["expert", "rejected"]}
    assert "It promises a refund." in project.cli("show", "v3", "a", status=None).text
    project.cli("gate", "v3", "--stage", "merge", "--record", status=3)

    review(project, vote(B, "unknown"), run="v3")
    assert verdict(project, "v3", "--stage", "merge") == OPEN
    review(project, vote(B, "pass"), run="v3")
    assert (verdict(project, "v3"), answer(project, "v4")) == ("PASS", "PASS")
    assert answer(project, "v5", "Fine.") == "BLOCKED"
    project.cli("gate", "v4", "--stage", "merge", "--record")
    assert project.json("verify")["records"] == 2


@table(
    "labels, raters, merge",
    {
        "one of two raters rejects": ([[vote(A, "fail")]], 2, OPEN),
        "a dispute is unsettled": ([[vote(A, "fail"), vote(B, "pass")]], 1, OPEN),
        "an adjudicator rejects": ([[vote(A, "pass"), ruling("fail")]], 1, OPEN),
        "an adjudicator overrules it": ([[vote(A, "fail"), ruling("pass")]], 1, "PASS"),
        "it comes after a ruling": ([[ruling("pass")], [vote(A, "fail")]], 1, "PASS"),
        "its author corrects it": ([[vote(A, "fail")], [vote(A, "pass")]], 1, "PASS"),
        "a doubt is no rejection": ([[vote(A, "unknown")]], 1, "PASS"),
    },
)
def test_which_rejections_stay(project, labels, raters, merge):
    start(project, ruleset(raters=raters))
    for submission in labels:
        review(project, *submission)
    assert (verdict(project, "r", "--stage", "merge") == "PASS") == (merge == "PASS")
    assert answer(project, "v2") == merge


def test_it_takes_as_many_passes_as_any_item(project):
    start(project, ruleset(raters=2))
    review(project, vote(A, "fail"))
    answer(project, "v2")
    review(project, vote(A, "pass"), run="v2")
    assert answer(project, "v3") == OPEN
    review(project, vote(B, "pass"), run="v2")
    assert verdict(project, "v3", "--stage", "merge") == "PASS"


def test_an_earlier_pass_holds_for_its_own_answer_and_settles_nothing(project):
    start(project)
    review(project, vote(A, "pass"))
    answer(project, "v2")
    review(project, vote(A, "fail"), run="v2")
    assert (verdict(project, "r"), answer(project, "v3")) == ("PASS", OPEN)


def test_it_outlasts_its_author_its_rubric_and_its_question(project):
    start(project)
    review(project, vote(A, "fail"))
    reworded = ruleset({"lawful": LAWFUL | {"rubric": "It promises nothing."}}, without(A))
    project.define([{"id": "a", "input": "Another?"}], reworded)
    assert answer(project, "v2") == OPEN


def test_a_later_pass_from_another_branch_settles_it(project):
    start(project)
    answer(project, "v2")
    with mock.patch.object(open_run, "_current_time", return_value=NOON + timedelta(minutes=1)):
        review(project, vote(B, "pass"), run="v2")
    with mock.patch.object(open_run, "_current_time", return_value=NOON):
        review(project, vote(A, "fail"))
    assert answer(project, "v3") == "PASS"


def test_a_warning_and_a_failure_that_a_rule_finds_need_no_second_look(project):
    start(project, ruleset(RULES | {"tidy": criterion("warning", forbid("untidy"))}))
    review(project, vote(A, "fail", criterion="tidy"), vote(A, "fail", criterion="right"))
    answer(project, "v2", "A major error.")
    assert queue(project, "v2") == {}


def test_no_judge_clears_it(project):
    calibrating.gold(project, calibrating.rules())
    calibrating.answered(project, "next", ["f0", "p0"], calibrating.rules())
    calibrating.judge(project, "next", {"f0": "pass", "p0": "pass"})
    assert calibrating.queue(project, "next") == {"f0": ["undecided", "rejected"]}
    assert verdict(project, "next", "--stage", "merge") == OPEN


def test_a_verdict_of_the_first_revision_is_decided_again_as_it_was(project):
    start(project)
    review(project, vote(A, "fail"))
    project.run("v2", {"a": "Other words."})
    observe = gather._with_observations
    with (
        mock.patch.object(
            gather, "_with_observations", lambda inputs, options: observe(replace(inputs, revision=1), options)
        ),
        mock.patch("evalgate.decision.gate_revision.GATE_REVISION", 1),
    ):
        project.cli("gate", "v2", "--stage", "merge", "--record")
    assert verdict(project, "v2", "--stage", "merge") == OPEN
    verified = project.json("verify")
    assert (verified["ok"], verified["records"]) == (True, 1)
