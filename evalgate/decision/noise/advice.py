"""Predicts, from one run's trials, what the gate can do for that system with other numbers of trials.

For each number there are two figures: the lowest `max_drop` at which the unchanged system passes 9 times in 10, and the
smallest drop that is blocked 8 times in 10. They are closed forms that err on the safe side. A test holds both to
simulations of the gate itself.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, comb, fsum, sqrt
from statistics import NormalDist, variance

from evalgate.decision.noise.comparing import SUITE_ALPHA, WRONG_TRIALS_TO_ASK
from evalgate.decision.noise.interval import Spread
from evalgate.decision.noise.trials import CaseTrials
from evalgate.decision.run_results import RunResults

USUAL_MAX_DROP = 0.05
"""The limit to aim for if the ruleset has none."""
_TRIALS_OFFERED = (1, 3, 5, 10, 20)
_MOST_TRIALS_FOR_A_LOOSE_LIMIT = 5
"""If no number of trials reaches the limit that is aimed for, more cases help more than trials beyond these."""

_COMPARISONS = 2
"""A run is usually compared twice: with its baseline, and with the last one that was accepted with a reason."""
_Z_TO_BLOCK = NormalDist().inv_cdf(1 - SUITE_ALPHA / _COMPARISONS)
_Z_OF_POWER = NormalDist().inv_cdf(0.8)
# An unchanged system may miss a pass 10 times in 100: 6 by its interval, 3 by a case that is never right, 1 by a block.
_Z_OF_BAD_LUCK = NormalDist().inv_cdf(1 - 0.06 / _COMPARISONS)
_MAX_CHANCE_OF_NEVER_RIGHT = 0.03
_MAX_UNSEEN_FAILURE = 5
"""Up to this many cases of a document are taken to fail together now and then, even if the run does not show it."""


@dataclass(frozen=True)
class SuiteNoise:
    """How much a suite's results vary. A *round* is one trial of each case."""

    cases: int
    correct: float
    """The number of right answers to expect in one round."""
    variance: float
    """The variance of that number, raised by a standard error since it is only an estimate."""
    clusters: int
    """The number of documents, and of cases that are in none."""
    cluster_size: float
    """The size of the cluster that a typical case is in."""
    step: float
    """The number of answers that typically go wrong together."""
    results: Counter[tuple[int, int]]
    """The number of cases with each (right trials, decided trials)."""


@dataclass(frozen=True, slots=True)
class TrialPlan:
    """What the gate can do if both runs have this many trials of each case. The fields are JSON keys."""

    trials: int
    calls: int
    """The planned calls of one run."""
    max_drop: float | None
    """The lowest limit at which the unchanged system passes 9 times in 10, or None if there is none."""
    smallest_drop: float | None
    """The smallest drop that is blocked 8 times in 10, or None if even the loss of every right answer may not be."""


def measure_noise(run: RunResults, trials: Mapping[str, CaseTrials]) -> SuiteNoise | None:
    """Return the noise in the planned trials, or None unless at least half of the cases have two that are decided."""
    repeated = {case_id: case.planned for case_id, case in trials.items() if len(case.planned) > 1}
    if not repeated or 2 * len(repeated) < len(trials):
        return None
    clusters: dict[tuple[bool, str], list[tuple[bool, ...]]] = {}
    for case_id, planned in repeated.items():
        document = run.cases[case_id].document
        clusters.setdefault((document is None, document or case_id), []).append(planned)

    results = Counter((sum(planned), len(planned)) for planned in repeated.values())
    by_case = [right * (total - right) / (total * (total - 1)) for right, total in results.elements()]
    rounds = [[sum(answers) for answers in zip(*cluster, strict=False)] for cluster in clusters.values()]
    by_cluster = [float(variance(counts)) for counts in rounds if min(counts) < max(counts)]
    cluster_size = sum(len(cluster) ** 2 for cluster in clusters.values()) / len(repeated)
    step = max(fsum(by_cluster) / (fsum(by_case) or 1), min(cluster_size, _MAX_UNSEEN_FAILURE))
    one_more_failure = step**2 / min(total for _, total in results)
    highest_variance = max(_add_standard_error(by_case), _add_standard_error(by_cluster)) + one_more_failure

    scale = len(trials) / len(repeated)  # The other cases are taken to be like these.
    return SuiteNoise(
        cases=len(trials),
        correct=scale * fsum(right / total for right, total in results.elements()),
        variance=scale * highest_variance,
        clusters=len(clusters),
        cluster_size=cluster_size,
        step=step,
        results=results,
    )


def list_trial_plans(run: RunResults, noise: SuiteNoise, own_trials: int) -> list[TrialPlan]:
    """Return a plan for each of the usual numbers of trials, and for the run's own."""
    high_risk = sum(case.high_risk for case in run.cases.values())
    return [
        TrialPlan(
            trials=trials,
            calls=noise.cases * trials + high_risk * max(run.ruleset.trials.high_risk - trials, 0),
            max_drop=find_lowest_limit(noise, trials),
            smallest_drop=find_smallest_drop(noise, trials),
        )
        for trials in sorted({*_TRIALS_OFFERED, own_trials})
    ]


def choose_plan(plans: Sequence[TrialPlan], wanted_limit: float) -> TrialPlan | None:
    """Return the cheapest plan that keeps to the limit, or else an affordable one with a higher limit, if any."""
    usable = [plan for plan in plans if plan.max_drop is not None and plan.smallest_drop is not None]
    within_limit = [plan for plan in usable if plan.max_drop is not None and plan.max_drop <= wanted_limit]
    affordable = [plan for plan in usable if plan.trials >= _MOST_TRIALS_FOR_A_LOOSE_LIMIT]
    return next(iter(within_limit or affordable), None)


def find_lowest_limit(noise: SuiteNoise, trials: int) -> float | None:
    """Return the upper bound that the gate would find for the unchanged system on an unlucky day."""
    if _estimate_never_right(noise, trials) > _MAX_CHANCE_OF_NEVER_RIGHT:
        return None
    drop_variance = 2 * noise.variance / trials
    unlucky_drop = min(_Z_OF_BAD_LUCK * sqrt(drop_variance), noise.cases)
    step = noise.step / sqrt(trials)  # A case that varies changes by one trial at least, and a noisy one by several.
    spread = Spread(noise.cases, unlucky_drop, drop_variance, step, noise.clusters * trials)
    limit = _round_up(spread.bounds()[1])
    return limit if limit < noise.correct / noise.cases else None


def find_smallest_drop(noise: SuiteNoise, trials: int) -> float | None:
    """Return the smallest drop that is blocked in its least visible form: answers or documents that fail at random.

    Such a drop adds noise of its own, so it solves `drop = z * sqrt(variance + step * drop) + step / 2`.
    """
    z = _Z_TO_BLOCK + _Z_OF_POWER
    step = noise.cluster_size / trials
    drop_variance = 2 * noise.variance / trials
    half_growth = z * z * step / 2
    drop = step / 2 + half_growth + sqrt(half_growth**2 + z * z * (drop_variance + step * step / 2))
    share = _round_up(drop / noise.cases)
    return share if share <= noise.correct / noise.cases else None


def _estimate_never_right(noise: SuiteNoise, trials: int) -> float:
    """Return how many cases would by luck be always right in the baseline, and then never in many trials.

    The gate takes such a case to a person, whatever the limit is. Of the cases that were never right in this run, as
    many are taken to be right sometimes as were right just once.
    """
    wrong_trials = max(WRONG_TRIALS_TO_ASK, trials)
    expected = 0.0
    for (right, total), cases in noise.results.items():
        if right < total:
            noisy_cases = cases if right else min(cases, noise.results[1, total])
            chance = _chance_of_sequence(right + trials, total + trials + wrong_trials)
            expected += noisy_cases * chance / _chance_of_sequence(right, total)
    return expected


def _chance_of_sequence(right: int, total: int) -> float:
    """Return the chance of one given sequence of trials, for a case whose chance of being right may be anything."""
    return 1 / ((total + 1) * comb(total, right))


def _add_standard_error(variances: list[float]) -> float:
    return fsum(variances) + sqrt(fsum(one * one for one in variances))


def _round_up(share: float) -> float:
    """Round a share up to what a person would write: 0.4%, 3.5% or 14%."""
    thousandths = 1 if share < 0.02 else 5 if share < 0.1 else 10
    return ceil(round(share * 1000 / thousandths, 6)) * thousandths / 1000
