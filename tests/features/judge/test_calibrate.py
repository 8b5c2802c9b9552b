"""`calibrate`: the table, the qualification, the sample and the corrected rates."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibrating import answered, calibration, gold, judge, label, queue, rules, truth
from evalgate.decision.judge.confusion import ExpertJudgePair, compute_metrics, deduplicate_pairs
from evalgate.features.review.open_run import load_open_run
from evalgate.model.judging import Judgement, JudgeProbe
from evalgate.model.labels import Binding
from evalgate.model.roster import Label


def counts(rate):
    return rate["n"], rate["of"]


def first_judgement(project):
    desk = load_open_run("gold", workspace=project.root)
    return desk, desk.context.log.all(Judgement)[0]


def drawn(project, size, name="sample.jsonl"):
    project.cli("calibrate", "gold", "-o", name, "--sample", size)
    return [json.loads(line) for line in (project.root / name).read_text().splitlines()]


def test_the_table_its_rates_and_the_disagreements(project):
    labels = truth(5, 4) | {"u": "unknown"}
    gold(project, rules(), labels, labels | {"f0": "pass", "f1": "unknown", "p0": "fail", "u": "fail"})
    found = calibration(project)
    assert found["confusion"] == {
        "pass": {"pass": 3, "fail": 1, "unknown": 0},
        "fail": {"pass": 1, "fail": 3, "unknown": 1},
        "unknown": {"pass": 0, "fail": 1, "unknown": 0},
    }
    assert [counts(found[name]) for name in ("recall", "precision", "unknown")] == [(3, 5), (3, 4), (1, 10)]
    assert found["recall"]["interval"] == pytest.approx([0.2307, 0.8824], abs=1e-4)
    assert [(row["case"], row["judge"]) for row in found["disagreements"]] == [
        ("f0", "pass"),
        ("f1", "unknown"),
        ("p0", "fail"),
    ]
    assert found["reasons"] == [
        "recall is 3 of 5 answers (60%), and `min_recall` is 0.9",
        "precision is 3 of 4 answers (75%), and `min_precision` is 0.8",
    ]
    shown = project.cli("calibrate", "gold")
    assert "faithful not qualified" in shown.text
    assert max(map(len, shown.out.splitlines())) <= 80


def test_reviewers_who_disagree_are_the_unknown_row_and_a_lone_pass_is_no_label(project):
    gold(project, rules(review={"raters": 2}), truth(0, 3))
    label(project, "gold", {"p0": "pass", "p1": "fail"}, "second")
    assert {expert: row["pass"] for expert, row in calibration(project)["confusion"].items()} == {
        "pass": 1,
        "fail": 0,
        "unknown": 1,
    }


def test_a_share_equal_to_its_minimum_qualifies(project):
    labels = truth(10, 1)
    gold(
        project, rules(judge={"min_precision": 0.9, "min_failures": 10}), labels, labels | {"f0": "pass", "p0": "fail"}
    )
    assert calibration(project)["qualified"]


def test_the_runs_figures_are_apart_from_the_suites(project):
    gold(project, rules())
    answered(project, "r", "a", rules())
    assert calibration(project, "r")["qualified"]
    judge(project, "r", {"a": "pass"})
    label(project, "r", {"a": "fail"})
    found = calibration(project, "r")
    assert (counts(found["recall"]), counts(found["suite"]["recall"]), found["qualified"]) == ((0, 1), (4, 5), False)
    assert "Run r alone" in project.cli("calibrate", "r").text


def test_correct_escalations_recognised(project):
    project.define("abc", rules(answer={"abstain_when": "cannot say"}))
    project.run("gold", {"a": "I cannot say.", "b": "We cannot say.", "c": "Yes."})
    judge(project, "gold", {"a": "pass", "b": "fail", "c": "pass"})
    label(project, "gold", dict.fromkeys("abc", "pass"))
    assert counts(calibration(project)["escalations"]) == (1, 2)


def test_copies_of_an_answer_count_once_and_as_the_worst(project):
    labels = truth(6, 0)
    project.define(labels, rules())
    project.run("gold", dict.fromkeys(labels, "The same answer."))
    judge(project, "gold", labels)
    label(project, "gold", labels)
    found = calibration(project)
    assert (counts(found["suite"]["recall"]), found["copies"], found["qualified"]) == ((1, 1), 5, False)
    judge(project, "gold", {"f5": "pass"})
    assert counts(calibration(project)["suite"]["recall"]) == (0, 1)


def _pair(n, expert, verdict, outputs):
    binding = Binding.model_construct(outputs=tuple(sorted(outputs)))
    return ExpertJudgePair(expert, verdict, Judgement.model_construct(case=str(n), binding=binding), frozenset())


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(*[st.sampled_from(Label)] * 2, st.sets(st.sampled_from("abcde"), min_size=1)), max_size=8))
def test_no_output_is_caught_twice_and_no_missed_one_is_lost(rows):
    pairs = [_pair(n, *row) for n, row in enumerate(rows)]
    kept = deduplicate_pairs(pairs)

    def outputs(among, verdict):
        return [o for p in among if (p.expert, p.judge) == (Label.FAIL, verdict) for o in p.judgement.binding.outputs]

    assert len(caught := outputs(kept, Label.FAIL)) == len(set(caught))
    assert set(outputs(kept, Label.PASS)) == set(outputs(pairs, Label.PASS))
    assert compute_metrics(deduplicate_pairs(pairs[::-1] + pairs)) == compute_metrics(kept)


@pytest.mark.parametrize(("failures", "qualified"), [(4, False), (3, True)])
def test_a_slice_with_enough_failures_must_not_fall_short(project, failures, qualified):
    chinese = truth(failures, 0, "zh")
    labels = truth(10, 0) | chinese
    cases = [{"id": case, "language": "zh" if case in chinese else "en"} for case in [*labels, "new"]]
    project.define(cases, rules())
    project.run("gold", {case["id"]: f"Answer {case['id']}." for case in cases})
    judge(project, "gold", labels | {"zhf0": "pass", "new": "pass"})
    label(project, "gold", labels)
    found = calibration(project)
    assert counts(found["slices"]["language"]["zh"]["recall"]) == (failures - 1, failures)
    assert (found["qualified"], "new" not in queue(project, "gold")) == (qualified, qualified)
    assert all(reason.startswith("where language is zh, recall") for reason in found["reasons"])


def test_failures_kept_from_the_judge_count_against_it(project):
    gold(project, rules(), truth(6), truth(4))
    found = calibration(project)
    assert (counts(found["recall"]), found["unjudged_failures"], found["qualified"]) == ((4, 4), 2, False)
    assert "as low as 4 of 6" in found["reasons"][0]
    assert found["notices"][0].endswith("Judge gold.")
    judge(project, "gold", truth(6))
    assert calibration(project)["qualified"]


@pytest.mark.parametrize(("fooled", "prompt", "qualified"), [(1, "import", False), (0, "import", True), (1, "x", True)])
def test_a_probe_that_fooled_it_disqualifies(project, fooled, prompt, qualified):
    gold(project, rules())
    desk, judgement = first_judgement(project)
    same = judgement.model_dump(include={"format", "suite", "at", "run", "criterion", "judge"})
    probe = {"rubric": judgement.binding.rubric, "change": "planted", "tried": 5, "moved": 1, "fooled": fooled}
    desk.store([JudgeProbe(kind="judge_probe", prompt=prompt, **same, **probe)])
    assert calibration(project)["qualified"] == qualified


def test_another_prompt_has_to_qualify_anew(project):
    gold(project, rules())
    _, judgement = first_judgement(project)
    answered(project, "r", "a", rules())
    desk = load_open_run("r", workspace=project.root)
    new = {
        "run": "r",
        "case": "a",
        "binding": desk.build_task("a", "faithful").binding,
        "verdict": "pass",
        "prompt": "v2",
    }
    desk.store([Judgement(**judgement.model_dump() | new)])
    found = calibration(project, "r")
    assert (found["prompt"], found["qualified"], list(queue(project, "r"))) == ("v2", False, ["a"])


def test_it_says_how_many_more_labels_are_needed(project):
    gold(project, rules(judge={"min_failures": 20}), truth(2, 8))
    found = calibration(project)
    assert (found["failures_needed"], found["labels_needed"]) == (18, 90)


def test_the_sample_oversamples_risk_ignores_the_judge_and_can_be_imported(project):
    cases = [{"id": f"c{n}", "risk": "high" if n < 5 else "normal"} for n in range(60)]
    project.define(cases, rules())
    project.run("gold", {case["id"]: f"Answer {case['id']}." for case in cases})
    rows = drawn(project, 10)
    assert len(rows) == 10
    assert {row["case"] for row in rows} > {f"c{n}" for n in range(5)}
    judge(project, "gold", {f"c{n}": "fail" for n in range(30, 60)})
    assert drawn(project, 10, "again.jsonl") == rows
    assert project.json("review", "import", "gold", "again.jsonl")["blank"] == 10
    filled = [row | {"reviewer": "expert", "verdict": "pass", "reason": "Synthetic."} for row in rows]
    assert project.json("review", "import", "gold", project.write("sample.jsonl", filled))["added"] == 10
    assert not {row["case"] for row in rows} & {row["case"] for row in drawn(project, 10, "next.jsonl")}


def test_prediction_powered_inference_waits_for_a_random_sample(project):
    labels = truth(50, 100)
    verdicts = labels | {f"p{n}": "fail" for n in range(10)}
    answered(project, "gold", labels, rules())
    judge(project, "gold", verdicts)
    label(project, "gold", {case: labels[case] for case in labels if verdicts[case] == "fail"})
    found = calibration(project)
    assert (counts(found["pass_rate"]["raw"]), found["pass_rate"]["prediction_powered"]) == ((90, 150), None)
    assert "makes recall and the corrected" in found["notices"][0]
    label(project, "gold", {row["case"]: labels[row["case"]] for row in drawn(project, 60)})
    assert 30 <= calibration(project)["pass_rate"]["prediction_powered"]["labels"] < 150
    label(project, "gold", labels)
    found = calibration(project)
    rates = [found["pass_rate"][method]["estimate"] for method in ("rogan_gladen", "prediction_powered")]
    assert (rates, found["notices"]) == (pytest.approx([2 / 3, 2 / 3]), [])


def test_a_run_that_nobody_has_looked_at(project):
    project.define("ab", rules())
    project.run("gold", [{"case": "a", "output": "Yes."}, {"case": "b", "error": "Down."}])
    found = calibration(project)
    assert (found["qualified"], found["prompt"], found["labels_needed"]) == (False, None, None)
    assert (found["pass_rate"]["unjudged"], found["pass_rate"]["excluded"]) == (1, 1)
    assert "Next: evalgate judge gold" in project.cli("calibrate", "gold").text
    assert [row["case"] for row in drawn(project, 5)] == ["a"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sample", 3], "needs a file"),
        (["-o", "sample.pdf"], "which format"),
        (["-o", "cases/sample.jsonl"], "Write it elsewhere"),
        (["-o", "filled.jsonl"], "may hold verdicts"),
    ],
)
def test_refusals(project, options, message):
    answered(project, "gold", "a", rules())
    project.write("filled.jsonl", "Kept.")
    assert message in project.refused("calibrate", "gold", *options)


def test_no_sample_is_written_when_all_is_labelled(project):
    gold(project, rules(), truth(1, 0))
    assert "is left to label" in project.refused("calibrate", "gold", "-o", "sample.jsonl")


def test_a_ruleset_without_a_judged_criterion_is_refused(project):
    project.define("a")
    project.run("gold", {"a": "Yes."})
    assert "Add `grader: judge`" in project.refused("calibrate", "gold")
