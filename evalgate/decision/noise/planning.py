"""Estimates how many trials or cases would decide a comparison that is inconclusive.

The estimates take the drop to stay as it was observed, and all the variance to be noise that more trials average out.
"""

from dataclasses import dataclass, replace
from math import ceil, sqrt
from statistics import NormalDist

from evalgate.decision.noise.comparing import LATER_LOOK_DIVISOR, SUITE_ALPHA, DropTest
from evalgate.decision.noise.interval import Spread

_MAX_TRIALS = 30
_GROWTHS = (1.25, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
"""The multiples of the suite's size that are tried."""
_Z_TO_FAIL = NormalDist().inv_cdf(1 - SUITE_ALPHA / LATER_LOOK_DIVISOR)


@dataclass(frozen=True, slots=True)
class EvidenceNeeded:
    """Three ways to decide a comparison, each None if it would take too much. The fields are JSON keys."""

    trials: int | None
    """The trials of each case that the new run would need in all."""
    trials_in_both: int | None
    """The trials of each case that would do if the baseline had as many."""
    cases: int | None
    """The number of cases that would do with the trials as they are."""


def estimate_evidence_needed(test: DropTest) -> EvidenceNeeded:
    """Return about how much evidence would make the comparison pass or fail."""
    spread = test.spread
    if not spread:
        return EvidenceNeeded(None, None, None)
    before = test.trials_before
    after = test.trials_after
    more_trials = range(after + 1, _MAX_TRIALS + 1)

    def decides(new_before: int, new_after: int) -> bool:
        expected = with_trials(spread, (before, after), (new_before, new_after))
        widening = test.widening_at(new_after) if new_before == before else 0.0
        return _would_decide(replace(expected, widening=widening), test.max_drop)

    growth = next((growth for growth in _GROWTHS if _would_decide(_grow(spread, growth), test.max_drop)), None)
    return EvidenceNeeded(
        trials=next((count for count in more_trials if decides(before, count)), None),
        trials_in_both=next((count for count in more_trials if decides(max(before, count), count)), None),
        cases=ceil(spread.cases * growth) if growth else None,
    )


def with_trials(spread: Spread, old: tuple[int, int], new: tuple[int, int]) -> Spread:
    """Return the spread to expect with other numbers of trials, each given for the baseline and for the new run."""
    shrinkage = (1 / new[0] + 1 / new[1]) / (1 / old[0] + 1 / old[1])
    step = max(spread.step * shrinkage, 1 / new[1]) if spread.variance else 1 / new[1]
    return replace(spread, variance=spread.variance * shrinkage, step=step, rounds=spread.rounds * new[1] / old[1])


def _grow(spread: Spread, growth: float) -> Spread:
    """Return the spread to expect of a suite that is this many times as large."""
    return Spread(
        spread.cases * growth, spread.drop * growth, spread.variance * growth, spread.step, spread.rounds * growth
    )


def _would_decide(spread: Spread, max_drop: float) -> bool:
    would_fail = spread.drop > _Z_TO_FAIL * sqrt(spread.variance) + spread.step / 2
    return would_fail or spread.bounds()[1] <= max_drop
