"""Estimates the drop in correct cases between two runs, with its 95% interval.

A case counts by its share of right trials, so one that goes from 3 of 3 to 2 of 3 is a drop of a third of a case. The
interval is a score interval, like Tango's for paired results: it holds each drop that the data would not reject, given
the variance which that drop would have. So it keeps a width when no case has changed.

The gate uses the upper end. One look at the data leaves a 2.5% chance that the true drop is above it. The other 2.5%
pays for looking again after more trials: such a look gets a somewhat wider interval, by `widening_for_later_look`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import fsum, log2, sqrt

from evalgate.decision.figures.intervals import student_t_critical
from evalgate.decision.noise.trials import CaseTrials, PairedCase, find_usual_count, group_by_document

_HALVINGS = 50
_DECIMALS = 9
"""Bounds are rounded to this, so that no machine's last digit decides a verdict."""


@dataclass(frozen=True, slots=True)
class Spread:
    """A drop and its uncertainty, in numbers of cases."""

    cases: float
    drop: float
    variance: float
    step: float
    """The size of a typical change in one cluster. It sets how fast the variance grows with the drop."""
    rounds: float
    """The number of independent pieces of evidence, which is the clusters times the trials of each."""
    widening: float = 0.0
    """What is added to the critical value because the trials were looked at before."""
    counts_undecided: bool = False
    """Whether undecided answers count as not right. Otherwise they are left out."""

    def bounds(self) -> tuple[float, float]:
        """Return the lowest and the highest drop within the interval, as shares of the cases."""
        if self.rounds < 2:
            return -1.0, 1.0
        return self._find_end(-self.cases), self._find_end(self.cases)

    def _find_end(self, outermost: float) -> float:
        """Return the end of the interval that lies between the observed drop and `outermost`, by bisection."""
        critical = student_t_critical(int(self.rounds) - 1) + self.widening
        inside = self.drop
        outside = outermost
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            if abs(middle - self.drop) <= critical * sqrt(self._variance_at(middle)):
                inside = middle
            else:
                outside = middle
        return round(inside / self.cases, _DECIMALS)

    def _variance_at(self, true_drop: float) -> float:
        """Return the most likely variance if this were the true drop, with falls and rises as Poisson counts."""
        growth = 4 * self.step**2 * true_drop * (true_drop - self.drop)
        return (self.variance + sqrt(max(self.variance**2 + growth, 0))) / 2


def widening_for_later_look(trials_before: int, first_trials: int, trials_now: int) -> float:
    """Return what to add to the critical value once the new run has grown from `first_trials` to `trials_now`.

    All looks share the baseline and the earlier trials, so each adds risk only as far as it adds information. The
    constants come from simulation: they keep the chance that any look passes falsely under 5%. See docs/noise.md.
    """
    information = (1 / trials_before + 1 / first_trials) / (1 / trials_before + 1 / trials_now)
    return 0.5 * pow(log2(information), 0.75) if information > 1 else 0.0


def measure_spread(pairs: Sequence[PairedCase]) -> Spread | None:
    """Return the drop over the planned trials, or None if no case has a decided one in both runs.

    Where the data can be read in more than one way, it is the reading with the highest upper bound: with documents as
    clusters or not, and with undecided answers left out or as not right.
    """
    comparable = [pair for pair in pairs if pair.is_comparable]
    if not comparable:
        return None
    readings = _measure_with_and_without_clusters(comparable, _share_of_decided)
    if any(pair.after.undecided for pair in pairs):
        answered = [pair for pair in pairs if _count_answers(pair.before) and _count_answers(pair.after)]
        with_undecided = _measure_with_and_without_clusters(answered, _share_of_all)
        readings += [replace(spread, counts_undecided=True) for spread in with_undecided]
    return max(readings, key=lambda spread: spread.bounds()[1])


def _measure_with_and_without_clusters(pairs: list[PairedCase], share: Callable[[CaseTrials], float]) -> list[Spread]:
    trials = find_usual_count(pair.after for pair in pairs)
    falls = {pair.id: share(pair.before) - share(pair.after) for pair in pairs}
    readings = [_summarise(list(falls.values()), len(pairs), trials)]
    clusters = group_by_document(pairs)
    if len(clusters) < len(pairs):
        falls_by_cluster = [fsum(falls[pair.id] for pair in cluster) for cluster in clusters]
        readings.insert(0, _summarise(falls_by_cluster, len(pairs), trials))
    return readings


def _summarise(falls: list[float], cases: int, trials: int) -> Spread:
    """Return the spread of the clusters' falls. One imaginary wrong trial gives the step a size if nothing changed."""
    one_trial = 1 / trials
    variance = fsum(fall * fall for fall in falls)
    step = (variance + one_trial * one_trial) / (fsum(map(abs, falls)) + one_trial)
    return Spread(cases, fsum(falls), variance, step, len(falls) * trials)


def _count_answers(trials: CaseTrials) -> int:
    return len(trials.planned) + trials.undecided


def _share_of_decided(trials: CaseTrials) -> float:
    return sum(trials.planned) / len(trials.planned)


def _share_of_all(trials: CaseTrials) -> float:
    return sum(trials.planned) / _count_answers(trials)
