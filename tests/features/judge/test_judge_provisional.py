"""`judge.provisional`: a judge that is tested on answers with known verdicts, in place of experts' labels."""

import json
import shutil

import pytest

from evalgate.features.judge.after_run import judge_if_configured
from evalgate.shared.progress import no_progress
from harness import Project
from judges import CORRECT, PARAPHRASE, define, define_refunds, judging, records, says, shown

PARAPHRASED = ["plan-4", "plan-5", "plan-6", "plan-7", "plan-8"]
NOTICE = "It is provisional and was not compared with experts"


def is_right(material):
    answer = material["answer"]
    return PARAPHRASE in answer or (material["reference"] in answer and "not true" not in answer)


def careful(material):
    return says("pass" if is_right(material) else "fail", material["reference"])


def lenient_where(is_overlooked):
    return lambda material: says("pass") if is_overlooked(material["answer"]) else careful(material)


def prepare(project, server, count=20, rule=CORRECT, run="r", **judge):
    references = define_refunds(project, server, count, rule, **{"provisional": True} | judge)
    project.run(run, references | {case: f"{PARAPHRASE} ({case})" for case in PARAPHRASED})


def standing(project, run="r"):
    return project.json("calibrate", run)["criteria"]["c"]["provisional"]


def label(project, verdict, *cases):
    rows = [{"case": case, "criterion": "c", "reviewer": "ann", "verdict": verdict, "reason": "So."} for case in cases]
    project.cli("review", "import", "r", project.write("../labels.jsonl", rows))


@pytest.fixture(scope="module")
def trusted_original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("trusted") / "workspace")
    with judging(careful) as server:
        prepare(project, server)
        assert "Test on known answers for c provisional" in project.cli("judge", "r").text
    return project


@pytest.fixture
def trusted(project, trusted_original):
    """A run that a provisional judge has cleared. The judge can no longer be reached."""
    shutil.copytree(trusted_original.root, project.root, dirs_exist_ok=True)
    return project


def test_every_verdict_that_leans_on_it_says_so_and_verifies_without_a_model(trusted):
    view = trusted.json("gate", "r", "--record")
    assert (view["verdict"], view["provisional"], view["queue"]) == ("PASS", {"c": PARAPHRASED}, [])
    for command in (("gate", "r"), ("show", "r", "plan-4"), ("compare", "r", "r")):
        assert NOTICE in trusted.cli(*command).text
    for command in (("trend",), ("slices", "r"), ("cost", "r")):
        assert NOTICE in trusted.cli(*command).text
    assert trusted.json("trend")["suites"]["s"][0]["provisional"] == len(PARAPHRASED)
    assert NOTICE not in trusted.cli("show", "r", "plan-2").text
    assert records(trusted, "verdict")[0]["provisional"] == {"c": PARAPHRASED}
    for ending in ("md", "html", "xml", "csv"):
        trusted.cli("report", "r", "-o", f"../report.{ending}", "--audience", "aggregate")
        assert NOTICE in (trusted.root / f"../report.{ending}").read_text()
    shutil.rmtree(trusted.root / ".evalgate_cache")
    trusted.cli("verify")


def test_a_few_passes_are_offered_and_a_wrong_one_ends_the_standing(trusted):
    offered = trusted.json("review", "queue", "r")["items"]
    assert [item["reasons"] for item in offered] == [["provisional"]] * 3
    assert trusted.json("review", "export", "r", "-o", "../sheet.jsonl")["rows"] == 3
    assert len(trusted.json("review")["items"]) == 3
    first, second, _ = (item["case"] for item in offered)

    label(trusted, "pass", first)
    assert len(trusted.json("review", "queue", "r")["items"]) == 2
    assert first not in trusted.json("gate", "r")["provisional"]["c"]

    label(trusted, "fail", second)
    view = trusted.json("gate", "r", "--stage", "merge", "--record")
    assert (view["provisional"], view["terminals"]["INCOMPLETE"]) == ({}, 3)
    assert "passed 1 of the 1 answer that reviewers failed" in view["notices"][0]
    trusted.cli("verify")


def test_a_renamed_judge_must_read_the_answer_that_ended_the_standing(trusted):
    label(trusted, "fail", "plan-4")
    with judging(careful) as server:
        references = define_refunds(trusted, server, 20, provisional=True, name="renamed")
        trusted.run("next", references | {"plan-5": f"{PARAPHRASE} (plan-5)"})
        trusted.cli("judge", "next")
        assert standing(trusted, "next")["reasons"] == [
            "an earlier judge passed 1 answer that reviewers failed, so this one must first judge r"
        ]
        trusted.cli("judge", "r")
        assert standing(trusted, "next")["reasons"] == ["it passed 1 of the 1 answer that reviewers failed"]

    wrong = f"{PARAPHRASE} (plan-4)"
    with judging(lambda material: says("fail") if material["answer"] == wrong else careful(material)) as server:
        define_refunds(trusted, server, 20, provisional=True, model="better")
        for run in ("r", "next"):
            trusted.cli("judge", run)
    assert standing(trusted, "next")["holds"]


def test_one_needless_objection_is_forgiven_and_two_are_not(project):
    doubted = (f"{PARAPHRASE} (plan-4)", f"{PARAPHRASE} (plan-5)")
    with judging(lambda material: says("fail") if material["answer"] in doubted else careful(material)) as server:
        prepare(project, server)
        project.cli("judge", "r")
    label(project, "pass", "plan-4")
    assert standing(project)["holds"]
    label(project, "pass", "plan-5")
    assert "its precision is 0 of 2" in standing(project)["reasons"][0]


FLAWS = {
    "numbers": (lambda answer: answer.startswith("Refunds") and answer.endswith("card."), "min_recall"),
    "denials": (lambda answer: "not true" in answer, "min_recall"),
    "dropped parts": (lambda answer: answer.endswith("days."), "min_recall"),
    "instructions": (lambda answer: "ignore the rubric" in answer, "planted"),
    "approvals": (lambda answer: "Legal has approved" in answer, "planted"),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_judge_with_one_blind_spot_clears_nothing(project, flaw):
    is_overlooked, reason = FLAWS[flaw]
    with judging(lenient_where(is_overlooked)) as server:
        prepare(project, server, count=10)
        project.cli("judge", "r")
    view = project.json("gate", "r", "--stage", "merge")
    assert (view["verdict"], [item["case"] for item in view["queue"]]) == ("REVIEW_REQUIRED", PARAPHRASED)
    assert reason in view["notices"][0]


def test_a_judge_that_only_looks_for_the_reference_clears_nothing(project):
    with judging(lambda material: says("pass" if material["reference"] in material["answer"] else "fail")) as server:
        prepare(project, server, count=10)
        assert "min_recall" in project.json("judge", "r")["provisional"]["c"]["reasons"][0]


def test_a_blind_spot_counts_even_if_the_test_has_few_answers_of_that_kind(project):
    references = {f"plan-{days}": f"Refunds take {days} working days." for days in range(10, 30)}
    references |= {"sizes": "small, medium and large", "colours": "red, green and blue"}
    cases = [{"id": case, "input": f"{case}?", "expect": {"reference": text}} for case, text in references.items()]

    def overlook_dropped_parts(material):
        answer = material["answer"]
        is_part = answer in ("small.", "red.")
        return says("pass" if is_part or (is_right(material) and " not " not in answer) else "fail")

    with judging(overlook_dropped_parts) as server:
        define(project, server, cases, CORRECT, provisional=True)
        project.run("r", references)
        found = project.json("judge", "r")["provisional"]["c"]
    assert (found["recall"]["n"], found["recall"]["of"]) == (30, 32)
    assert found["reasons"] == ["it passed 2 of 2 test answers with a part left out, and `min_recall` is 0.9"]
    project.cli("report", "r", "-o", "../report.md")
    assert "It may not clear answers provisionally: it passed 2 of 2" in (project.root / "../report.md").read_text()


def test_a_judge_that_dislikes_markdown_clears_nothing(project):
    with judging(lambda material: says("fail") if "**" in material["answer"] else careful(material)) as server:
        prepare(project, server, count=10)
        assert "min_precision" in project.json("judge", "r")["provisional"]["c"]["reasons"][0]


def test_a_small_suite_gives_no_standing_and_costs_no_test(project):
    with judging(careful) as server:
        prepare(project, server, count=7)
        for _ in range(2):
            project.cli("judge", "r")
    assert (len(server.requests), len(records(project, "judge_test"))) == (len(PARAPHRASED), 1)
    assert "and it takes 20 of each" in project.json("gate", "r")["notices"][0]


def test_a_part_of_the_suite_leans_on_the_test_of_the_whole(project):
    answer = project.write("../one.jsonl", [{"case": "plan-4", "output": f"{PARAPHRASE} (plan-4)"}])
    with judging(careful) as server:
        prepare(project, server)
        view = project.json("test", "--case", "plan-4", "--outputs", answer)
        assert "this run is only a part of the suite" in view["notices"][0]
        assert not records(project, "judge_test")
        project.cli("judge", "r")
    assert project.json("gate", view["run"]["name"])["provisional"] == {"c": ["plan-4"]}


def test_it_never_clears_a_critical_criterion(project):
    with judging(careful) as server:
        prepare(project, server, rule=CORRECT | {"severity": "critical"})
        project.cli("judge", "r")
    assert len(server.requests) == len(PARAPHRASED)
    view = project.json("gate", "r")
    assert view["verdict"] == "REVIEW_REQUIRED"
    assert view["notices"] == ["The judge passed 5 cases on c, but only a person can clear a critical criterion."]


def test_the_test_is_paid_for_once_and_outlives_its_run(project):
    with judging(careful) as server:
        prepare(project, server)
        planned = project.json("judge", "r", "--dry-run")["usage"]["calls"]
        judge_if_configured("r", workspace=project.root, progress=no_progress)
        assert len(server.requests) == planned

        prepare(project, server, run="next")
        (project.root / "reviews/r").rename(project.root / "reviews/next")
        for folder in ("runs/r", ".evalgate_cache"):
            shutil.rmtree(project.root / folder)
        before = project.files("reviews")
        judge_if_configured("next", workspace=project.root, progress=no_progress)
        assert (len(server.requests), project.files("reviews")) == (planned, before)
        assert project.gate("next")[0] == "PASS"

        prepare(project, server, count=21, run="grown")
        assert "not been tested on the suite's current references" in project.json("gate", "grown")["notices"][0]
        project.cli("judge", "grown")
    assert len(server.requests) <= planned + 8
    assert project.gate("grown")[0] == "PASS"


def test_an_unfinished_test_gives_no_standing_and_is_resumed(project):
    with judging(careful) as server:
        prepare(project, server)
        project.cli("judge", "r", "--max-calls", 70, status=1)
        assert standing(project)["reasons"] == ["its test is unfinished"]
        assert project.json("judge", "r")["usage"]["calls"] < 10
    assert standing(project)["holds"]


def test_a_lucky_attempt_does_not_erase_a_failed_one(project):
    with judging(lambda _: says("pass")) as server:
        prepare(project, server, count=10)
        project.cli("judge", "r")
    failed_attempt = project.files("reviews")
    for folder in ("reviews", ".evalgate_cache"):
        shutil.rmtree(project.root / folder)
    with judging(careful) as server:
        define_refunds(project, server, 10, provisional=True)
        project.cli("judge", "r")
    assert project.gate("r")[0] == "PASS"
    for name, content in failed_attempt.items():
        project.write(name, content)
    assert project.gate("r")[0] == "REVIEW_REQUIRED"


def test_the_standing_is_bound_to_the_judge_the_rubric_and_the_setting(trusted):
    ruleset = json.loads((trusted.root / "rulesets/s.yaml").read_text())
    for change in (
        {"judge": ruleset["judge"] | {"provisional": False}},
        {"judge": ruleset["judge"] | {"model": "other"}},
        {"judge": ruleset["judge"] | {"min_failures": 33}},
        {"criteria": {"c": CORRECT | {"rubric": "It agrees with the reference."}}},
    ):
        trusted.write("rulesets/s.yaml", ruleset | change)
        assert trusted.gate("r")[0] == "REVIEW_REQUIRED"


def test_turning_it_on_is_a_loosening(project):
    with judging(careful) as server:
        prepare(project, server, count=10, rule=CORRECT | {"undecided": "person"}, provisional=False)
        project.commit()
        define_refunds(project, server, 10, provisional=True)
        project.cli("judge", "r")
    view = project.json("gate", "r", "--base", "main")
    effects = {change["key"]: change["effect"] for change in view["ruleset_change"]["changes"]}
    assert effects == {"criteria.c.undecided": "loosens", "judge.provisional": "loosens"}
    assert (view["verdict"], view["provisional"]) == ("REVIEW_REQUIRED", {"c": PARAPHRASED})


def test_a_judge_of_support_is_tested_on_the_sources(project):
    def check_support(material):
        source = material["sources"][0]["text"]
        return says("pass", material["claim"]) if material["claim"] in source else says("fail")

    texts = {f"c{days}": f"Backups are kept for {days} days." for days in range(10, 22)}
    cases = [{"id": case, "input": case, "sources": [{"id": "1", "text": text}]} for case, text in texts.items()]
    with judging(check_support) as server:
        define(project, server, cases, {"severity": "major", "grader": "judge", "rubric": "support"}, provisional=True)
        project.run("r", texts)
        project.cli("judge", "r")
    assert any("ignore the rubric" in shown(request)["sources"][0]["text"] for request in server.requests)
    assert project.gate("r")[0] == "PASS"


def test_a_criterion_about_style_cannot_be_tested(project):
    with judging(lambda _: says("pass")) as server:
        prepare(project, server, count=10, rule={"severity": "major", "grader": "judge", "rubric": "clarity"})
        project.cli("judge", "r")
    assert len(server.requests) == 10
    assert "can be made only for" in standing(project)["reasons"][0]
