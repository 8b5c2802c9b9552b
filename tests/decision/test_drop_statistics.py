"""The statistics that tell a drop from noise, against SciPy and against how often they are wrong."""

from itertools import combinations, product
from math import prod
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import simulate_noise as simulation
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.exact_tests import case_p_value, suite_p_value
from evalgate.decision.noise.follow_up import plan_follow_up
from evalgate.decision.noise.interval import measure_spread
from evalgate.decision.noise.planning import EvidenceNeeded, estimate_evidence_needed
from evalgate.decision.noise.trials import CaseTrials, PairedCase
from simulate_noise import FAIL, OPEN, PASS


def trials(pattern):
    """In `+-?|--`, a mark is a right, wrong or undecided trial, and those after the bar are extra."""
    planned, _, extra = pattern.partition("|")
    decided = tuple(mark == "+" for mark in planned if mark != "?")
    return CaseTrials(decided, tuple(mark == "+" for mark in extra), planned.count("?"))


def suite(*groups):
    """Each group is a number of cases, their trials before, their trials after, and perhaps their document."""
    rows = [row for count, *row in groups for _ in range(count)]
    return [
        PairedCase(f"c{number:03}", trials(before), trials(after), *document)
        for number, (before, after, *document) in enumerate(rows)
    ]


patterns = st.text("+-", min_size=1, max_size=4)
groups = st.lists(st.tuples(st.integers(1, 12), patterns, patterns), min_size=1, max_size=5)


@given(st.integers(0, 12), st.integers(0, 12), st.integers(0, 60), st.integers(1, 60))
def test_a_cases_p_value_is_fishers(right_before, wrong_before, right_after, wrong_after):
    table = [[right_before, wrong_before], [right_after, wrong_after]]
    found = case_p_value(right_before, right_before + wrong_before, right_after, right_after + wrong_after)
    assert found == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue)


@pytest.mark.parametrize(("falls", "rises"), [(1, 0), (8, 0), (10, 9), (5, 20), (600, 500)])
def test_with_one_trial_the_suites_p_value_is_mcnemars(falls, rises):
    pairs = suite((falls, "+", "-"), (rises, "-", "+"), (7, "+", "+"), (3, "-", "-"))
    assert suite_p_value(pairs) == pytest.approx(stats.binomtest(falls, falls + rises, alternative="greater").pvalue)


@given(st.lists(st.tuples(st.just(1), patterns, patterns), min_size=1, max_size=4))
def test_the_suites_p_value_is_the_tail_of_a_sum_of_hypergeometric_counts(rows):
    chances = []
    for _, before, after in rows:
        count = stats.hypergeom.pmf(range(len(after) + 1), len(before + after), (before + after).count("-"), len(after))
        chances.append(list(enumerate(count)))
    observed = sum(after.count("-") for *_, after in rows)
    tail = 0.0
    for outcome in product(*chances):
        if sum(wrong for wrong, _ in outcome) >= observed:
            tail += prod(chance for _, chance in outcome)
    assert suite_p_value(suite(*rows)) == pytest.approx(tail)


def test_a_documents_trials_are_dealt_out_together():
    pairs = suite((6, "+++", "-+-", "a"), (2, "+-+", "--+", "a"))
    wrong_by_round = [0, 2, 0, 8, 2, 6]
    sums = [sum(drawn) for drawn in combinations(wrong_by_round, 3)]
    assert suite_p_value(pairs) == pytest.approx(sum(total >= 16 for total in sums) / len(sums))
    assert DropTest(pairs, 0.03).state is OPEN
    assert DropTest(suite((6, "+++", "-+-"), (2, "+-+", "--+"), (4, "+++", "-++")), 0.03).state is FAIL


@pytest.mark.parametrize(("cases", "falls", "rises"), [(300, 0, 0), (300, 9, 7), (1000, 40, 45), (500, 12, 2)])
def test_with_one_trial_the_upper_bound_is_just_above_tangos(cases, falls, rises):
    def score(drop):
        linear = -falls - rises + (2 * cases - falls + rises) * drop
        rise = ((linear**2 + 8 * cases * rises * drop * (1 - drop)) ** 0.5 - linear) / (4 * cases)
        return (falls - rises - cases * drop) / (cases * (2 * rise + drop * (1 - drop))) ** 0.5

    tango = optimize.brentq(lambda drop: score(drop) + stats.norm.ppf(0.975), 1e-6, 0.5)
    pairs = suite((falls, "+", "-"), (rises, "-", "+"), (cases - falls - rises, "+", "+"))
    assert tango <= measure_spread(pairs).bounds()[1] <= 1.05 * tango


@given(groups, st.randoms())
def test_the_order_of_the_cases_changes_nothing(rows, rng):
    pairs = suite(*rows)
    one, other = DropTest(pairs, 0.2), DropTest(rng.sample(pairs, len(pairs)), 0.2)
    assert (one.state, one.broken, one.spread) == (other.state, other.broken, other.spread)


@given(groups)
def test_a_pass_is_within_the_limit_and_a_failure_names_cases_that_fell(rows):
    test = DropTest(suite(*rows), 0.2)
    lowest, highest = test.spread.bounds()
    assert -1 <= lowest <= round(test.spread.drop / test.spread.cases, 9) <= highest <= 1
    assert test.state is not PASS or highest <= 0.2
    assert bool(test.broken) == (test.state is FAIL)
    assert all(pair.fall > 0 for pair in test.pairs if pair.id in test.broken)


@given(groups, st.text("+-", min_size=1, max_size=20))
def test_extra_trials_never_move_the_suites_rate(rows, extra):
    plain = suite(*rows)
    followed_up = suite(*[(count, before, f"{after}|{extra}") for count, before, after in rows])
    assert (measure_spread(plain), suite_p_value(plain)) == (measure_spread(followed_up), suite_p_value(followed_up))


@given(groups, st.integers(1, 30))
def test_undecided_answers_never_block_and_never_narrow_the_interval(rows, count):
    plain = DropTest(suite(*rows), 0.2)
    with_undecided = DropTest(suite(*rows, (count, "+++", "???")), 0.2)
    assert (with_undecided.state is FAIL) == (plain.state is FAIL)
    assert with_undecided.spread.bounds()[1] >= plain.spread.bounds()[1]


@given(groups)
def test_documents_never_narrow_the_interval(rows):
    in_documents = suite(*[(*row, f"document {number}") for number, row in enumerate(rows)])
    assert measure_spread(in_documents).bounds()[1] >= measure_spread(suite(*rows)).bounds()[1]


@given(st.integers(0, 40), st.integers(0, 200), st.sampled_from(["+", "+++", "+++++"]))
def test_follow_up_keeps_to_its_budget_and_to_the_suspects(count, budget, before):
    test = DropTest(suite((count, before, "---"), (count, "---", "+++"), (5, "++-", "---")), 0.03)
    calls = plan_follow_up([test], budget)
    assert sum(calls.values()) <= budget
    assert set(calls) <= {pair.id for pair in test.pairs[:count]}


STEADY = ((280, "+++", "+++"), (10, "++-", "+++"), (9, "+++", "+-+"))


@pytest.mark.parametrize(
    ("before", "after", "state"),
    [
        ("+++", "---", PASS),
        ("+++", "---|" + "-" * 7, OPEN),
        ("+++", "+--|" + "-" * 10, PASS),
        ("+++", "+--|" + "-" * 18, OPEN),
        ("+++", "---|" + "-" * 37, FAIL),
        ("+", "---|" + "-" * 97, OPEN),
        ("+--", "---|" + "-" * 37, PASS),
    ],
)
def test_what_one_case_does_to_a_steady_suite(before, after, state):
    assert DropTest(suite((1, before, after), *STEADY), 0.03).state is state


def test_a_drop_is_blamed_on_the_cases_that_make_up_most_of_it():
    assert len(DropTest(suite((15, "+++", "---"), *STEADY), 0.03).broken) == 15
    assert len(DropTest(suite((1, "+++", "---"), (60, "+++", "++-")), 0.03).broken) == 61


def test_a_later_look_gets_a_wider_interval():
    pairs = suite((290, "+++", "++++++"), (10, "++-", "++-++-"))
    assert DropTest(pairs, 0.03, first_trials=3).spread.bounds() < DropTest(pairs, 0.03, first_trials=6).spread.bounds()


def test_a_later_look_needs_more_to_block():
    pairs = suite((9, "++", "+-"), (50, "++", "++"))
    assert 0.005 / 4 < suite_p_value(pairs) < 0.005
    assert [DropTest(pairs, 0.03, first_trials=count).state for count in (2, 1)] == [FAIL, OPEN]


def test_the_evidence_that_is_asked_for_decides():
    rows = [(80, "+++", "+++"), (8, "+++", "++-"), (8, "+-+", "+++")]
    test = DropTest(suite(*rows), 0.025)
    growth = estimate_evidence_needed(test).cases / 96
    larger = suite(*[(int(count * growth), before, after) for count, before, after in rows])
    assert (test.state, DropTest(larger, 0.025).state) == (OPEN, PASS)
    assert estimate_evidence_needed(DropTest(suite((3, "", "+")), 0.03)) == EvidenceNeeded(None, None, None)


def test_an_unchanged_system_passes_and_one_at_the_limit_does_not():
    """A quick sample of what `simulate_noise.py` measures."""
    system = simulation.stable_system
    unchanged = simulation.measure(system, 300, 3, 100, simulation.gate_live)
    assert unchanged[PASS] >= 0.92 and unchanged[FAIL] <= 0.01
    assert simulation.measure(system, 300, 3, 100, simulation.gate_once, simulation.weaken_all, 0.03)[PASS] <= 0.05


@pytest.mark.parametrize("system", simulation.SYSTEMS.values())
def test_one_broken_case_among_300_is_confirmed_with_few_calls(system):
    rng = Random(1)
    others = system(299, rng)
    test, calls = simulation.follow_up(simulation.compare([1, *others], [0, *others], 3, rng), [0, *others], rng)
    assert test.broken == ["0"] and calls <= 0.25 * 900
