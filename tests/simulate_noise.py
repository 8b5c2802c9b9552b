"""Simulates the gate's test for a drop on synthetic systems, and prints the figures of docs/noise.md.

    python tests/simulate_noise.py [SHARE]

SHARE scales the number of repetitions, and is 1 by default. Every draw is seeded, and the decisions are the product's.
A system is a list of chances: for each case, that of a right answer in one trial.
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean

from evalgate.decision.noise.assessing import DropComparison
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.follow_up import plan_follow_up
from evalgate.decision.noise.trials import CaseTrials, PairedCase
from evalgate.model.gate_policy import Trials
from evalgate.model.verdict import ConditionState

PASS, FAIL, OPEN = ConditionState.PASS, ConditionState.FAIL, ConditionState.INCONCLUSIVE
MAX_DROP = 0.03
LARGE_DROP = 0.06
TRIALS = (1, 3, 5)
REPETITIONS = {30: 1000, 100: 1000, 300: 500, 1000: 200}
"""By the number of cases. They fall with it, to keep the time down."""
MOST_TRIALS = 10

planned_trials = cache(CaseTrials)


def stable_system(cases, rng):
    """Return 80% of cases that are always right, 15% that are right 9 times in 10, and 5% that are half of the time."""
    return [1 if case < 0.8 * cases else 0.9 if case < 0.95 * cases - 0.5 else 0.5 for case in range(cases)]


def noisy_system(cases, rng):
    """Return chances with a mean of 0.42 and a mean square of 0.27, which are tau-bench's pass^1 and pass^2."""
    return sorted((rng.betavariate(0.64, 0.88) for _ in range(cases)), reverse=True)


SYSTEMS = {"Mostly stable": stable_system, "Noisy": noisy_system}


def weaken_all(chances, drop):
    """Return the system with every case a little worse, by `drop` on average."""
    factor = 1 - drop / fmean(chances)
    return [chance * factor for chance in chances]


def break_best(chances, drop):
    """Return the system with its best cases never right, as many as make up `drop`."""
    left = drop * len(chances)
    broken = []
    for chance in chances:
        loss = min(chance, left)
        broken.append(chance - loss)
        left -= loss
    return broken


def draw(chance, trials, rng):
    return tuple([rng.random() < chance for _ in range(trials)])


def compare(old, new, trials, rng):
    """Return the test of one run of each system."""
    pairs = [
        PairedCase(str(case), planned_trials(draw(before, trials, rng)), planned_trials(draw(after, trials, rng)))
        for case, (before, after) in enumerate(zip(old, new, strict=True))
    ]
    return DropTest(pairs, MAX_DROP)


def decide(test):
    """Return the state of `drop`, with the rule that any regression blocks a system which shows no noise."""
    regressed = ()
    if test.shows_no_noise:
        regressed = tuple(pair.id for pair in test.pairs if pair.after.wrong and not pair.before.wrong)
    return DropComparison(test, 0, False, regressed).state


def follow_up(test, chances, rng):
    """Call the suspects again as `evalgate test` does. Return the test that results, and the number of calls."""
    budget = int(Trials().follow_up * len(test.pairs) * test.trials_after)
    made = 0
    while decide(test) is not FAIL and (calls := plan_follow_up([test], budget - made)):
        pairs = list(test.pairs)
        for case, count in calls.items():
            pair = pairs[int(case)]
            extra = CaseTrials(extra=draw(chances[int(case)], count, rng))
            pairs[int(case)] = replace(pair, after=pair.after + extra)
            made += count
        earlier = test
        test = replace(test, pairs=pairs)
        # Extra trials cannot change these cached results, and computing them again would take most of the time.
        unchanged = ("spread", "is_beyond_noise", "trials_before", "trials_after")
        vars(test).update({name: getattr(earlier, name) for name in unchanged})
    return test, made


def add_trial(test, chances, rng):
    """Return the test with one more planned trial of each case in the new run."""
    pairs = [
        PairedCase(pair.id, pair.before, planned_trials(pair.after.planned + draw(chance, 1, rng)))
        for pair, chance in zip(test.pairs, chances, strict=True)
    ]
    return replace(test, pairs=pairs)


def gate_live(old, new, trials, rng):
    return decide(follow_up(compare(old, new, trials, rng), new, rng)[0])


def gate_until_decided(old, new, trials, rng):
    """Add one trial at a time while the result is inconclusive."""
    test = compare(old, new, trials, rng)
    while decide(test) is OPEN and test.trials_after < MOST_TRIALS:
        test = add_trial(test, new, rng)
    return decide(test)


def gate_once(old, new, trials, rng):
    return decide(compare(old, new, trials, rng))


def measure(system, cases, trials, repetitions, gate, change=None, drop=0.0):
    """Return the share of the repetitions that end in each state."""
    rng = Random(f"{system.__name__} {cases} {trials} {gate.__name__} {change and change.__name__} {drop}")
    states = Counter()
    for _ in range(repetitions):
        old = system(cases, rng)
        states[gate(old, change(old, drop) if change else old, trials, rng)] += 1
    return {state: states[state] / repetitions for state in (PASS, FAIL, OPEN)}


def print_row(*cells):
    texts = [f"{cell:.1%}" if isinstance(cell, float) else f"{cell:,}" if cell != str(cell) else cell for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def print_heading(title, *columns):
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_rates(name, system, share):
    columns = ("Unchanged: blocked", "Unchanged: passed", "3% drop: passed", "6% thin: missed", "6% broken: missed")
    print_heading(name, "Cases", "Trials", *columns)
    passed_large_drops = []
    for cases, usual in REPETITIONS.items():
        repetitions = max(int(usual * share), 5)
        for trials in TRIALS:
            unchanged = measure(system, cases, trials, repetitions, gate_live)
            at_limit = measure(system, cases, trials, repetitions, gate_once, weaken_all, MAX_DROP)
            thin = measure(system, cases, trials, repetitions // 5, gate_once, weaken_all, LARGE_DROP)
            broken = measure(system, cases, trials, repetitions // 5, gate_live, break_best, LARGE_DROP)
            print_row(cases, trials, unchanged[FAIL], unchanged[PASS], at_limit[PASS], 1 - thin[FAIL], 1 - broken[FAIL])
            passed_large_drops += [thin[PASS], broken[PASS]]
    print(f"\nA drop of 6% passed in at most {max(passed_large_drops):.1%} of any cell.")


def print_added_trials(share):
    print_heading("Adding trials", "System", "Cases", "First trials", "3% drop: passed", "Unchanged: blocked")
    repetitions = max(int(400 * share), 1)
    for name, system in SYSTEMS.items():
        for cases, trials in ((100, 3), (300, 1), (300, 3)):
            at_limit = measure(system, cases, trials, repetitions, gate_until_decided, weaken_all, MAX_DROP)
            unchanged = measure(system, cases, trials, repetitions, gate_until_decided)
            print_row(name, cases, trials, at_limit[PASS], unchanged[FAIL])


def print_one_broken_case(share):
    columns = ("Blocked", "Inconclusive", "Passed", "More calls, mean", "More calls, most")
    print_heading("One broken case among 300", "System", "Trials", *columns)
    repetitions = max(int(100 * share), 1)
    for name, system in SYSTEMS.items():
        for trials in TRIALS:
            rng = Random(f"one broken case {name} {trials}")
            states = Counter()
            more_calls = []
            for _ in range(repetitions):
                others = system(300, rng)[1:]
                test, made = follow_up(compare([1, *others], [0, *others], trials, rng), [0, *others], rng)
                states[decide(test)] += 1
                more_calls.append(made / (300 * trials))
            shares = [states[state] / repetitions for state in (FAIL, OPEN, PASS)]
            print_row(name, trials, *shares, fmean(more_calls), max(more_calls))


def print_rule_for_no_noise(share):
    """Measure the worst case for that rule: a few cases are right half of the time, and no other ever varies."""
    trial_counts = (2, 3, 5)
    print_heading("Unchanged and blocked", "Cases at 50%, of 10", *(f"{trials} trials" for trials in trial_counts))
    repetitions = max(int(4000 * share), 1)
    for varying in (1, 2, 3):
        chances = [0.5] * varying + [1] * (10 - varying)
        rng = Random(f"no noise {varying}")
        blocked = [
            fmean(gate_once(chances, chances, trials, rng) is FAIL for _ in range(repetitions))
            for trials in trial_counts
        ]
        print_row(varying, *blocked)


def main(share):
    for name, system in SYSTEMS.items():
        print_rates(name, system, share)
    print_added_trials(share)
    print_one_broken_case(share)
    print_rule_for_no_noise(share)
    print(f"\n{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.0)
