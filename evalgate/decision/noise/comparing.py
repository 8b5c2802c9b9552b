"""Decides whether a run's drop from a baseline is more than noise, is too small to matter, or is still open.

Three kinds of test can find a real drop: one of the whole suite, one of each required slice (a group of cases), and one
of each case. They share a chance of 1 in 100 of blocking a system that has not changed.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum

from evalgate.decision.noise.exact_tests import case_p_value, suite_p_value
from evalgate.decision.noise.interval import Spread, measure_spread, widening_for_later_look
from evalgate.decision.noise.trials import PairedCase, find_usual_count
from evalgate.model.verdict import ConditionState

SUITE_ALPHA = 0.005
CASES_ALPHA = 0.003
SLICES_ALPHA = 0.002
LATER_LOOK_DIVISOR = 4
"""Each look after more trials is another chance of a false block, so its level is divided by at least this."""
WRONG_TRIALS_TO_ASK = 10
"""A suspect needs a person, even if it cannot be confirmed, at 0 right and 10 wrong trials, 1 and 20, and so on."""
_FALLS_TO_BLAME = (0.75, 0.5, 1e-9)
"""A real drop is blamed on the cases that fell by the first of these shares at which they make up half of it."""


@dataclass(frozen=True)
class DropTest:
    """The comparison of a run with one baseline."""

    pairs: Sequence[PairedCase]
    max_drop: float
    required_slices: Collection[str] = ()
    comparisons: int = 1
    """The number of such comparisons in the verdict, which divide the chance of a false block between them."""
    first_trials: int | None = None
    """The trials of each case when the new run was first gated. None stands for as many as the baseline has."""

    @cached_property
    def state(self) -> ConditionState:
        """Return FAIL for a real drop, PASS if one over the limit is ruled out, and otherwise INCONCLUSIVE."""
        if self.is_beyond_noise or self.confirmed or self.dropped_slices:
            return ConditionState.FAIL
        if self.is_within_limit and not self.never_right:
            return ConditionState.PASS
        return ConditionState.INCONCLUSIVE

    @cached_property
    def comparable(self) -> list[PairedCase]:
        """Return the cases that have a decided trial in both runs."""
        return [pair for pair in self.pairs if pair.is_comparable]

    @cached_property
    def spread(self) -> Spread | None:
        """Return the drop with its uncertainty, or None if no case can be compared."""
        spread = measure_spread(self.pairs)
        if not spread:
            return None
        return replace(spread, widening=self.widening_at(self.trials_after))

    def widening_at(self, trials: int) -> float:
        """Return what is added to the critical value when the new run has this many trials of each case."""
        return widening_for_later_look(self.trials_before, self.first_trials or self.trials_before, trials)

    @property
    def is_within_limit(self) -> bool:
        """Return whether the upper bound of the drop is within `max_drop`."""
        return self.spread is not None and self.spread.bounds()[1] <= self.max_drop

    @cached_property
    def is_beyond_noise(self) -> bool:
        """Return whether the whole suite dropped by more than noise explains."""
        return suite_p_value(self.comparable) <= SUITE_ALPHA / self._divisor

    @cached_property
    def dropped_slices(self) -> list[str]:
        """Return the required slices that dropped by more than noise explains."""
        tests = self._divisor * len(self.required_slices)
        return [name for name in self.required_slices if suite_p_value(self._in_slice(name)) <= SLICES_ALPHA / tests]

    @cached_property
    def case_alpha(self) -> float:
        """Return the p-value at which one case is confirmed broken. A case that was never wrong is not a test."""
        tested = sum(1 for pair in self.comparable if pair.before.wrong or pair.after.wrong)
        return CASES_ALPHA / self.comparisons / max(tested, 1)

    @cached_property
    def confirmed(self) -> list[PairedCase]:
        """Return the cases that are right less often than before, beyond doubt."""
        return [
            pair
            for pair in self.comparable
            if pair.fall > 0
            and case_p_value(pair.before.right, pair.before.total, pair.after.right, pair.after.total)
            <= self.case_alpha
        ]

    @cached_property
    def suspects(self) -> list[PairedCase]:
        """Return the cases that were always right, and now are so in under half of their trials, but not confirmed."""
        confirmed = {pair.id for pair in self.confirmed}
        return [
            pair
            for pair in self.comparable
            if not pair.before.wrong and pair.after.right < pair.after.wrong and pair.id not in confirmed
        ]

    @property
    def never_right(self) -> list[PairedCase]:
        """Return the suspects that are never or hardly ever right. The baseline has too few trials to confirm them."""
        return [pair for pair in self.suspects if pair.after.wrong >= WRONG_TRIALS_TO_ASK * (pair.after.right + 1)]

    @property
    def newly_undecided(self) -> list[PairedCase]:
        """Return the cases that gained undecided answers, if those are what keeps the comparison from passing."""
        if not self.spread:
            return [pair for pair in self.pairs if pair.after.undecided]
        if not self.spread.counts_undecided:
            return []
        gains = [(pair, pair.after.undecided_share - pair.before.undecided_share) for pair in self.pairs]
        return [pair for pair, gain in gains if gain > 0] if fsum(gain for _, gain in gains) > 0 else []

    @cached_property
    def broken(self) -> list[str]:
        """Return the cases that a real drop is due to, and not those that only wobbled."""
        blamed = list(self.confirmed)
        if self.is_beyond_noise:
            blamed += _find_largest_falls(self.comparable)
        for name in self.dropped_slices:
            blamed += _find_largest_falls(self._in_slice(name))
        return sorted({pair.id for pair in blamed})

    @cached_property
    def trials_before(self) -> int:
        """Return the number of planned trials that most cases have in the baseline."""
        return find_usual_count(pair.before for pair in self.comparable)

    @cached_property
    def trials_after(self) -> int:
        """Return the number of planned trials that most cases have in the new run."""
        return find_usual_count(pair.after for pair in self.comparable)

    @property
    def shows_no_noise(self) -> bool:
        """Return whether the cases had repeated trials, and none of them varied. Such a system gets no allowance."""
        is_repeated = max(self.trials_before, self.trials_after) > 1
        return is_repeated and not any(pair.before.varies or pair.after.varies for pair in self.pairs)

    @property
    def _divisor(self) -> int:
        """Return the number by which the levels of the suite's and the slices' tests are divided."""
        is_later_look = self.trials_after > (self.first_trials or self.trials_before)
        return max(self.comparisons, LATER_LOOK_DIVISOR) if is_later_look else self.comparisons

    def _in_slice(self, name: str) -> list[PairedCase]:
        return [pair for pair in self.comparable if name in pair.labels]


def _find_largest_falls(pairs: list[PairedCase]) -> list[PairedCase]:
    drop = fsum(pair.fall for pair in pairs)
    for least_fall in _FALLS_TO_BLAME:
        fallen = [pair for pair in pairs if pair.fall >= least_fall]
        if fallen and fsum(pair.fall for pair in fallen) >= drop / 2:
            return fallen
    return []
