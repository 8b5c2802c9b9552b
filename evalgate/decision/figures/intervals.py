"""Computes 95% confidence intervals for rates, and for the change in a rate between two runs.

A rate counts successes among units, such as correct cases among all cases. Units often come in clusters, such as the
cases of one document, and those of one cluster tend to be alike, which widens the interval. All formulas are in closed
form, since importing SciPy would take seconds.
"""

from collections import Counter
from dataclasses import dataclass
from math import expm1, log, pi, sqrt, tan
from statistics import NormalDist

from evalgate.model.verdict import Rate

Z = NormalDist().inv_cdf(0.975)
"""The critical value of the normal distribution for a two-sided 95% interval, about 1.96."""
Interval = tuple[float, float]
"""The lower and the upper bound."""
Clusters = Counter[tuple[int, int]]
"""How many clusters have each (sum of their units' values, number of units). A lone unit is a cluster of one."""


@dataclass(frozen=True, slots=True)
class RateWithInterval(Rate):
    """A rate of independent units, with its Wilson interval."""

    interval: Interval | None
    """None if the rate has no units."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A rate of clustered units, with its 95% intervals. At 0% and 100% these are exact one-sided bounds."""

    rate: Rate
    interval: Interval
    """The interval that allows for the units of one cluster being alike."""
    independent: Interval
    """What the interval would be if all units were independent."""
    clusters: int
    """The number of clusters."""
    by: str | None
    """What a cluster is, such as `document`. It is None if no two units share a cluster."""


def rate_with_interval(successes: int, total: int, unit: str) -> RateWithInterval:
    """Return the rate of successes among `total` independent units, with its Wilson interval."""
    return RateWithInterval(successes, total, unit, wilson_interval(successes, total) if total else None)


def wilson_interval(successes: float, total: float) -> Interval:
    """Return the Wilson score interval for a share of successes. `total` must be above zero."""
    centre = (successes + Z**2 / 2) / (total + Z**2)
    margin = Z * sqrt(successes * (total - successes) / total + Z**2 / 4) / (total + Z**2)
    lower = 0.0 if successes == 0 else centre - margin
    upper = 1.0 if successes == total else centre + margin
    return lower, upper


def estimate_rate(clusters: Clusters, unit: str, cluster_name: str) -> Estimate | None:
    """Return the rate of successes in the clusters with its intervals, or None if there are no units.

    `unit` and `cluster_name` are the words for one unit and one cluster, such as `case` and `document`.
    """
    successes, total = sum_clusters(clusters)
    if not total:
        return None
    cluster_count = _count_nonempty(clusters)
    if successes == 0:
        interval = (0.0, upper_bound_at_zero(cluster_count))
        independent = (0.0, upper_bound_at_zero(total))
    elif successes == total:
        interval = (1 - upper_bound_at_zero(cluster_count), 1.0)
        independent = (1 - upper_bound_at_zero(total), 1.0)
    else:
        share = successes / total
        size = _effective_sample_size(clusters, unit_variance=share * (1 - share))
        interval = wilson_interval(share * size, size)
        independent = wilson_interval(successes, total)
    return Estimate(
        rate=Rate(successes, total, unit),
        interval=interval,
        independent=independent,
        clusters=cluster_count,
        by=cluster_name if cluster_count < total else None,
    )


def paired_change_interval(clusters: Clusters, changed: int) -> Interval:
    """Return Bonett and Price's interval for the change in a share of paired units, at the effective sample size.

    A unit's value is 1 if it rose, -1 if it fell, and otherwise 0. `changed` counts those that rose or fell.
    """
    net_change, total = sum_clusters(clusters)
    mean = net_change / total
    changed_share = changed / total
    size = _effective_sample_size(clusters, unit_variance=changed_share - mean**2)
    # The method adds two imaginary units: one that rose and one that fell.
    adjusted_size = size + 2
    centre = mean * size / adjusted_size
    variance = (changed_share * size + 2) / adjusted_size - centre**2
    margin = Z * sqrt(variance / adjusted_size)
    return max(-1.0, centre - margin), min(1.0, centre + margin)


def sum_clusters(clusters: Clusters) -> tuple[int, int]:
    """Return the sum of all units' values, and the number of units."""
    value_sum = sum(value * count for (value, _), count in clusters.items())
    unit_count = sum(size * count for (_, size), count in clusters.items())
    return value_sum, unit_count


def student_t_critical(degrees_of_freedom: int) -> float:
    """Return the 97.5th percentile of Student's t distribution.

    It is exact for one or two degrees of freedom, and comes from Fisher's expansion for more.
    """
    if degrees_of_freedom == 1:
        return tan(0.475 * pi)
    if degrees_of_freedom <= 2:
        return 0.95 / sqrt(2 * 0.975 * 0.025)
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term * pow(degrees_of_freedom, -power) for power, term in enumerate(terms, 1))


def _count_nonempty(clusters: Clusters) -> int:
    return sum(count for (_, size), count in clusters.items() if size)


def upper_bound_at_zero(draws: int) -> float:
    """Return the highest share at which this many independent draws would show no success one time in twenty."""
    return -expm1(log(0.05) / draws)


def _effective_sample_size(clusters: Clusters, unit_variance: float) -> float:
    """Return how many independent units would give as precise a mean as the clustered ones do.

    It is never more than there are units, and never less than if the units of each cluster were all alike.
    """
    value_sum, total = sum_clusters(clusters)
    cluster_count = _count_nonempty(clusters)
    size_if_all_alike = total**2 / sum(size**2 * count for (_, size), count in clusters.items())
    if cluster_count < 2 or not unit_variance:
        return size_if_all_alike
    mean = value_sum / total
    squared_residuals = sum((value - mean * size) ** 2 * count for (value, size), count in clusters.items())
    variance_of_mean = squared_residuals / total**2 * cluster_count / (cluster_count - 1)
    effective_size = min(total, unit_variance / variance_of_mean) if variance_of_mean else total
    # With few clusters the variance itself is uncertain, so the size shrinks until Z does the work of Student's t.
    few_clusters_correction = (Z / student_t_critical(cluster_count - 1)) ** 2
    return max(size_if_all_alike, effective_size * few_clusters_correction)
