"""`evalgate noise`: its figures, and that the gate does what its advice says."""

import random
import shlex
from itertools import combinations
from statistics import fmean

import pytest

from evalgate.decision.noise.advice import choose_plan, list_trial_plans, measure_noise
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.trials import CaseTrials, PairedCase
from evalgate.features.review.open_run import load_open_run
from evalgate.model.verdict import ConditionState
from harness import GRADED, criterion

ANSWERS = {"+": {"output": "fine"}, "-": {"output": "major"}, "!": {"output": "critical"}, "E": {"error": "down"}}
BOT = """
import pathlib
def answer(case):
    with open(pathlib.Path(__file__).with_name(case["id"] + ".calls"), "a") as calls:
        calls.write(".")
        return "major" if case["id"] == "a" and calls.tell() == 2 else "fine"
"""


def store(project, results, ruleset=GRADED, cases=None):
    """`results` has a sign from ANSWERS for each trial of each case."""
    project.define(cases or list(results), ruleset)
    lines = [
        {"case": case, "trial": trial} | ANSWERS[sign]
        for case, signs in results.items()
        for trial, sign in enumerate(signs, 1)
    ]
    project.run("r", lines)


def mostly_stable(count):
    return {f"c{n:03}": "++-" if n % 20 == 0 else "+++" for n in range(count)}


def test_the_figures_are_the_shares_of_all_ways_to_pick_k_trials(project):
    results = {"a": "++++", "b": "+-+-", "c": "---+", "d": "----", "e": "+E++", "f": "EEEE"}
    store(project, results)
    view = project.json("noise")
    for key, combine in (("pass_all", all), ("pass_any", any)):
        expected = [
            fmean(combine(sign == "+" for sign in pick) for row in results.values() for pick in combinations(row, k))
            for k in (1, 2, 3, 4)
        ]
        assert view[key] == pytest.approx(expected)
    assert [case["case"] for case in view["varying"]] == ["c", "b"]
    assert "5 trials could not be graded" in project.cli("noise").text


def test_extra_trials_are_shown_and_bias_nothing(project):
    store(project, {"a": "++", "b": "++", "c": "+-" + "-" * 12})
    view = project.json("noise", "r")
    assert view["pass_all"] == pytest.approx([5 / 6, 2 / 3])
    assert "c 1 of 14 right ✓✗, then ✗✗✗✗✗✗✗✗✗✗ ✗✗" in project.cli("noise").text


def test_a_case_with_fewer_trials_counts_only_as_far_as_it_can(project):
    store(project, {"a": "++", "b": "++", "c": "-"})
    assert project.json("noise")["pass_all"] == pytest.approx([2 / 3, 1])
    assert "1 case had fewer trials" in project.cli("noise").text


def test_an_undecided_answer_is_no_pass_and_no_noise(project):
    store(project, {"a": "++", "b": "++"}, {"criteria": {"read": criterion("major", grader="expert", rubric="Right?")}})
    view = project.json("noise")
    assert (view["pass_any"], view["varying"], view["plans"]) == ([0, 0], [], [])
    assert "4 answers not decided yet" in project.cli("noise").text


def test_one_trial_leads_to_a_command_that_adds_more(project):
    project.define(["a", "b"])
    assert "there is no run yet" in project.refused("noise")
    project.write("bot.py", BOT)
    project.cli("run", "s", "--python", "bot.py:answer", "--name", "r")
    command = project.json("noise")["more_trials"]
    assert command.endswith("--from r --trials 3") and command in project.cli("noise").text
    project.cli(*shlex.split(command)[1:], status=None)
    assert (project.root / "a.calls").read_text() == "..."
    text = project.cli("noise").text
    assert "1 of 2 cases varies in 3 trials" in text and "too small to detect" in text


def test_one_trial_from_a_file_says_how_to_give_more(project):
    store(project, {"a": "+", "b": "!"})
    text = project.cli("noise").text
    assert "several lines for each case" in text and "One critical trial blocks whatever max_drop is, as in b" in text


def test_a_system_that_never_varies_is_advised_no_allowance(project):
    store(project, {"a": "+++", "b": "---"})
    assert project.json("noise")["advice"] is None
    assert "needs no allowance" in project.cli("noise").text


def test_the_lines_to_paste_make_a_valid_ruleset(project):
    store(project, mostly_stable(200))
    advice = project.json("noise")["advice"]
    printed = project.cli("noise").out
    lines = printed[printed.index("\ntrials:\n") :].split("\n\n")[0]
    project.write("rulesets/s.yaml", f"criteria: {GRADED['criteria']}\n{lines}\n")
    ruleset = load_open_run("r", workspace=project.root).review_state.after.ruleset
    assert (ruleset.trials.all, ruleset.gate.max_drop) == (advice["trials"], pytest.approx(advice["max_drop"]))
    assert advice["calls"] == 200 * advice["trials"]


@pytest.mark.parametrize(("limit", "is_kept"), [(0.2, True), (0.001, False)])
def test_the_rulesets_own_limit_is_kept_if_it_can_work(project, limit, is_kept):
    cases = [{"id": case, "risk": "high" if case == "c001" else "normal"} for case in mostly_stable(60)]
    ruleset = GRADED | {"gate": {"max_drop": limit, "max_flaky": 0.1}, "trials": {"high_risk": 4}}
    store(project, mostly_stable(60) | {"c001": "++++"}, ruleset, cases)
    view = project.json("noise")
    assert (view["advice"]["max_drop"] == limit) is is_kept
    assert [plan["calls"] for plan in view["plans"]] == [63, 181, 300, 600, 1200]
    text = project.cli("noise").text
    assert "Also remove gate.max_flaky" in text and ("too often be inconclusive" in text) is not is_kept


SYSTEMS = {
    "mostly stable": ([1] * 80 + [0.9] * 15 + [0.5] * 5, 1),
    "very noisy": ([0.05, 0.2, 0.4, 0.6, 0.95] * 10, 1),
    "documents that fail whole": ([0.93] * 20, 4),
}
"""The chance that each document is right, and the number of cases in a document."""


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_gate_does_what_the_advice_says(project, name):
    chances, size = SYSTEMS[name]
    rng = random.Random(1)
    documents = {f"d{number}-{place}": f"d{number}" for number in range(len(chances)) for place in range(size)}

    def draw(trials, kept=1):
        rounds = [tuple(rng.random() < chance * kept for _ in range(trials)) for chance in chances]
        return {case: CaseTrials(rounds[int(document[1:])]) for case, document in documents.items()}

    def decide(before, after, limit):
        pairs = [PairedCase(case, before[case], after[case], document) for case, document in documents.items()]
        return DropTest(pairs, limit, comparisons=2).state

    cases = [{"id": case, "document": document} for case, document in documents.items()]
    store(project, dict.fromkeys(documents, "+++"), cases=cases)
    run = load_open_run("r", workspace=project.root).review_state.after
    passed = 0
    blocked = 0
    for _ in range(40):
        plan = choose_plan(list_trial_plans(run, measure_noise(run, draw(3)), 3), 0.05)
        baseline = draw(plan.trials)
        worse = draw(plan.trials, kept=1 - plan.smallest_drop / fmean(chances))
        passed += decide(baseline, draw(plan.trials), plan.max_drop) is ConditionState.PASS
        blocked += decide(baseline, worse, plan.max_drop) is ConditionState.FAIL
    assert passed >= 36 and blocked >= 32
