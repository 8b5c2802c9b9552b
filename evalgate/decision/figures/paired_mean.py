"""Computes the 95% confidence interval for the mean of paired differences, by Student's t distribution."""

from collections.abc import Sequence
from math import atan, cos, pi, sin, sqrt
from statistics import fmean, stdev

from evalgate.decision.figures.intervals import Interval

_BISECTIONS = 50


def paired_mean_interval(differences: Sequence[float]) -> Interval | None:
    """Return the interval, or None for fewer than two differences."""
    if len(differences) < 2:
        return None
    margin = _exact_t_critical(len(differences) - 1) * stdev(differences) / sqrt(len(differences))
    return fmean(differences) - margin, fmean(differences) + margin


def _exact_t_critical(degrees_of_freedom: int) -> float:
    """Return the 97.5th percentile. The expansion in `intervals` is too short for the few pairs that a trial has."""
    low, high = 1.9, 12.8  # It falls from 12.71 at one degree of freedom to 1.96.
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if _central_probability(middle, degrees_of_freedom) < 0.95:
            low = middle
        else:
            high = middle
    return low


def _central_probability(t: float, degrees_of_freedom: int) -> float:
    """Return the probability of a value between -t and t, which is a finite series for whole degrees of freedom."""
    angle = atan(t / sqrt(degrees_of_freedom))
    is_odd = degrees_of_freedom % 2 == 1
    term = cos(angle) if is_odd else 1.0
    series = 0.0
    for power in range(degrees_of_freedom % 2, degrees_of_freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * series) if is_odd else sin(angle) * series
