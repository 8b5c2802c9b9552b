"""`undecided: judge`: the rules decide what they can, the judge reads the rest, and a person gets what is left."""

import pytest

from bots import Reply
from evalgate.features.judge.after_run import judge_if_configured
from evalgate.shared.progress import no_progress
from harness import criterion, forbid
from judges import CORRECT, PARAPHRASE, define_refunds, judging, records, refund_policy, says, shown

ANSWERS = {"plan-2": refund_policy(2), "plan-3": refund_policy(30), "plan-4": PARAPHRASE}


def prepare(project, server, rule=CORRECT, answers=ANSWERS, **judge):
    define_refunds(project, server, 3, rule, **judge)
    project.run("r", answers)


def after_run(project):
    return judge_if_configured("r", workspace=project.root, progress=no_progress)


@pytest.mark.parametrize("verdict", ["pass", "fail", "unknown"])
def test_only_an_undecided_answer_is_sent_and_it_stays_undecided_at_every_stage(project, verdict):
    with judging(lambda _: says(verdict, "working days")) as server:
        prepare(project, server)
        assert "The judge has not read 1 case on c" in project.json("gate", "r")["notices"][0]
        counts = project.json("judge", "r")["criteria"]["c"]
    assert [shown(request)["answer"] for request in server.requests] == [PARAPHRASE]
    assert (counts["verdicts"][verdict], counts["unjudged"]) == (1, 0)
    for stage in ("merge", "release"):
        view = project.json("gate", "r", "--stage", stage)
        assert {c["id"]: c["cases"] for c in view["conditions"]}["incomplete"] == ["plan-4"]
    assert {case["id"]: case["terminal"] for case in view["cases"]} == {"plan-3": "MAJOR_WRONG", "plan-4": "INCOMPLETE"}
    assert [(item["case"], item["reasons"]) for item in view["queue"]] == [("plan-4", ["undecided"])]
    assert f"the judge says {verdict}" in str(view["cases"])
    [notice] = view["notices"]
    assert {"pass": "judge.provisional", "fail": "objects to 1 case", "unknown": "could not decide"}[verdict] in notice


def test_a_qualified_judge_clears_it_and_a_failure_that_rules_found_is_not_held_against_it(project):
    answers = ANSWERS | {"plan-2": "Give it a few business weeks, then look at the card that you paid with."}
    with judging(lambda material: says("pass" if material["answer"] == PARAPHRASE else "fail")) as server:
        prepare(project, server, answers=answers, min_failures=1)
        project.cli("judge", "r")
    labels = [
        {"case": case, "criterion": "c", "reviewer": "ann", "verdict": "fail", "reason": "Wrong."}
        for case in ("plan-2", "plan-3")
    ]
    project.cli("review", "import", "r", project.write("../labels.jsonl", labels))
    calibration = project.json("calibrate", "r")["criteria"]["c"]
    assert (calibration["qualified"], calibration["pass_rate"]["unjudged"]) == (True, 0)
    view = project.json("gate", "r", "--record")
    assert ([case["id"] for case in view["cases"]], view["provisional"]) == (["plan-2", "plan-3"], {})
    project.cli("verify")


@pytest.mark.parametrize("keys", [{}, {"confirm": True}])
def test_an_answer_that_another_check_fails_is_not_sent(project, keys):
    with judging(lambda _: says("pass")) as server:
        prepare(project, server, CORRECT | keys | {"checks": ["expect.reference", forbid("money")]})
        assert after_run(project) == []
    assert not server.requests


@pytest.mark.parametrize(
    ("check", "expect"),
    [("expect.present", {}), ("expect.points", {"reference": refund_policy(4), "points": ["receipt"]})],
)
def test_a_pass_clears_no_doubt_that_the_rubric_does_not_cover(project, check, expect):
    rule = CORRECT | {"checks": ["expect.reference", check]}
    project.define([{"id": "a", "expect": expect}], {"criteria": {"c": rule}, "judge": {"name": "j"}})
    project.run("r", {"a": f"{PARAPHRASE} Do you have a receipt?"})
    assert check in [finding["check"] for finding in project.findings("r")["a"]]
    verdicts = project.write("../verdicts.jsonl", [{"case": "a", "criterion": "c", "verdict": "pass"}])
    project.cli("judge", "r", "--import", verdicts, status=None)
    assert records(project) == []
    assert [item["case"] for item in project.json("gate", "r")["queue"]] == ["a"]


def test_validate_warns_of_a_rubric_that_covers_none_of_the_checks(project):
    define_refunds(project, None, 1, CORRECT | {"checks": ["number.grounded"]})
    assert "the rubric does not ask what these checks ask" in project.cli("validate").text


def test_of_several_trials_only_the_undecided_answer_is_read(project):
    trials = [{"case": "plan-2", "trial": n, "output": text} for n, text in ((1, refund_policy(2)), (2, PARAPHRASE))]
    with judging(lambda _: says("fail")) as server:
        define_refunds(project, server, 1)
        project.run("r", trials)
        project.cli("judge", "r")
        assert [shown(request)["answer"] for request in server.requests] == [PARAPHRASE]
        assert {finding["trial"] for finding in project.json("gate", "r")["cases"][0]["findings"]} == {2}

        # That verdict does not speak for the answer which the judge never read.
        define_refunds(project, server, 1, CORRECT | {"undecided": "person", "grader": "judge"})
        project.cli("judge", "r")
    assert shown(server.requests[-1])["answer"] == refund_policy(2)


def test_imported_verdicts_on_decided_answers_are_left_out(project):
    prepare(project, None)
    lines = [{"case": case, "criterion": "c", "verdict": "pass", "passage": "working days"} for case in ANSWERS]
    view = project.json("judge", "r", "--import", project.write("../verdicts.jsonl", lines))
    assert [(record["case"], record["verdict"]) for record in records(project)] == [("plan-4", "pass")]
    assert "2 verdicts" in view["notices"][0]
    assert after_run(project) == []


def test_the_rubric_correct_needs_a_reference(project):
    with judging(lambda _: says("pass")) as server:
        judge = {"name": "j", "model": "m", "base_url": server.url}
        project.define("a", {"criteria": {"c": criterion("major", grader="judge", rubric="correct")}, "judge": judge})
        project.run("r", {"a": "Anything."})
        assert project.json("judge", "r")["criteria"]["c"]["verdicts"]["unknown"] == 1
    assert not server.requests


@pytest.mark.parametrize(
    ("keys", "message"), [({"rubric": ""}, "needs a `rubric`"), ({"grader": "expert"}, "no effect with")]
)
def test_a_criterion_that_could_not_work_is_refused(project, keys, message):
    define_refunds(project, None, 1, CORRECT | keys)
    assert message in project.refused("validate")


def test_settings_without_effect_are_warned_of(project):
    project.define("a", {"criteria": {"c": CORRECT}})
    assert "names no judge" in project.cli("validate").text
    define_refunds(project, None, 1, criterion("major", grader="judge", rubric="clarity"), provisional=True)
    assert "no major criterion asks the judge" in project.cli("validate").text


def test_after_a_run_nothing_happens_without_a_judge(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    assert after_run(project) == []


@pytest.mark.parametrize(
    ("reply", "keys"), [(Reply(status=400), {}), (Reply(status=401), {}), (says("pass"), {"api_key_env": "UNSET"})]
)
def test_after_a_run_a_judge_that_cannot_be_asked_leaves_a_notice(project, reply, keys):
    with judging(lambda _: reply) as server:
        prepare(project, server, provisional=True, **keys)
        assert after_run(project)
    assert len(server.requests) <= 1
    assert not project.files("reviews")
