"""Results are written, read and tallied in stretches of equal ones, which must give what one at a time would."""

from collections import Counter
from random import Random

import pytest

from evalgate.decision.run_results import build_run_results
from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.store.result_lines import ResultParser, ResultSerialiser, serialise_result

ID_ENDINGS = ["", "", "é", '",\\', "\t"]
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
    return [CaseResult(f"c{n}{random.choice(ID_ENDINGS)}", trials) for n, trials in enumerate(all_trials)]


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


@pytest.mark.parametrize("seed", range(5))
def test_a_line_gives_the_same_result_whatever_came_before_it(seed):
    lines = list(map(serialise_result, random_results(seed)))
    assert list(map(serialise_result, map(ResultParser().parse, lines))) == lines


@pytest.mark.parametrize("damaged_id", [b"\xff", b"\x01", b'a"b', b"a\\"])
def test_a_damaged_id_is_refused_after_a_line_with_the_same_ending(damaged_id):
    line = serialise_result(CaseResult("ID", (TrialResult(passed=PASSED),)))
    parser = ResultParser()
    parser.parse(line)
    with pytest.raises(ValueError, match=r"(?i)invalid"):
        parser.parse(line.replace(b"ID", damaged_id))
