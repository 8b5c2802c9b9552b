"""A run's results are written and tallied in stretches of equal ones, which must give what one at a time would."""

from collections import Counter
from random import Random

import pytest

from evalgate.decision.run_results import build_run_results
from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.store.runs import ResultSerialiser, serialise_result

PASSED = {"all": {"text.length": 2}}


def failing(evidence):
    return TrialResult((Finding("text.regex", "all", Status.FAIL, Severity.MAJOR, "wrong", {"n": evidence}),), PASSED)


TRIALS = [
    TrialResult(),
    TrialResult(passed=PASSED),
    TrialResult(passed=PASSED, claims=3),
    TrialResult(passed=PASSED, not_applicable={"all": {"text.regex": 1}}),
    *map(failing, (1, 1.0, True)),
]


def random_results(seed):
    random = Random(seed)
    stretches = [(tuple(random.choices(TRIALS, k=random.choice((1, 1, 2)))), random.randint(1, 4)) for _ in range(60)]
    all_trials = [trials for trials, length in stretches for _ in range(length)]
    return [CaseResult(f'c{n}é",\\', trials) for n, trials in enumerate(all_trials)]


@pytest.mark.parametrize("seed", range(5))
def test_a_result_has_the_same_line_whatever_came_before_it(seed):
    results = random_results(seed)
    assert list(map(ResultSerialiser().serialise, results)) == list(map(serialise_result, results))


@pytest.mark.parametrize("seed", range(5))
def test_the_tally_of_a_run_is_the_sum_of_those_of_its_cases(seed):
    ruleset = Ruleset.model_construct()
    rows = [(Case(id=result.case, input="?"), b"", result) for result in random_results(seed)]
    whole = build_run_results(ruleset, rows).tally
    assert whole == sum((build_run_results(ruleset, [row]).tally for row in rows), Counter())
    passing_trials = [trial for _, _, result in rows for trial in result.trials if trial.passed]
    assert whole["all", "text.length", Status.PASS] == 2 * len(passing_trials)
