"""95% intervals for shares, in closed form."""

from collections import Counter
from dataclasses import dataclass
from math import expm1, log, pi, sqrt, tan
from statistics import NormalDist

from evalgate.model.verdict import Rate

Z = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Bounded(Rate):
    """A rate with its Wilson interval. One of nothing has none."""

    interval: Interval | None


def bounded(n: int, of: int, unit: str) -> Bounded:
    return Bounded(n, of, unit, wilson(n, of) if of else None)


def wilson(n: float, of: float) -> Interval:
    centre = (n + Z**2 / 2) / (of + Z**2)
    reach = Z * sqrt(n * (of - n) / of + Z**2 / 4) / (of + Z**2)
    return 0.0 if n == 0 else centre - reach, 1.0 if n == of else centre + reach


Clusters = Counter[tuple[int, int]]
"""How many clusters have each (sum of their units' values, number of units). A lone unit is a cluster of one."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A rate, and how far it could be off. At 0% and 100% the intervals are exact one-sided bounds."""

    rate: Rate
    interval: Interval
    """It allows for units of one cluster being alike."""
    independent: Interval
    """What it would be if they were not."""
    clusters: int
    by: str | None
    """What a cluster is. None where no two units share one."""


def estimate(clusters: Clusters, unit: str, by: str) -> Estimate | None:
    """None where there is no unit."""
    n, of = totals(clusters)
    if not of:
        return None
    count = sum(times for (_, size), times in clusters.items() if size)
    if n in (0, of):
        wide, narrow = ((0.0, none_seen(size)) if n == 0 else (1 - none_seen(size), 1.0) for size in (count, of))
    else:
        size = effective_size(clusters, n / of * (1 - n / of))
        wide, narrow = wilson(n / of * size, size), wilson(n, of)
    return Estimate(Rate(n, of, unit), wide, narrow, count, by if count < of else None)


def none_seen(size: int) -> float:
    """The highest share at which `size` independent draws would show none, one time in twenty."""
    return -expm1(log(0.05) / size)


def totals(clusters: Clusters) -> tuple[int, int]:
    return sum(n * times for (n, _), times in clusters.items()), sum(of * times for (_, of), times in clusters.items())


def effective_size(clusters: Clusters, variance: float) -> float:
    """How many independent units would say as much. `variance` is that of one unit's value.

    It is never more than there are, and never less than if the units of each cluster were all alike.
    """
    n, of = totals(clusters)
    count = sum(times for (_, size), times in clusters.items() if size)
    least = of**2 / sum(size**2 * times for (_, size), times in clusters.items())
    if count < 2 or not variance:
        return least
    scatter = sum((total - n / of * size) ** 2 * times for (total, size), times in clusters.items())
    between = scatter / of**2 * count / (count - 1)
    size = min(of, variance / between) if between else of
    return max(least, size * (Z / student(count - 1)) ** 2)


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: exact up to two degrees of freedom, and then by Fisher's expansion."""
    if freedom <= 2:
        return tan(0.475 * pi) if freedom == 1 else 0.95 / sqrt(2 * 0.975 * 0.025)
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term * pow(freedom, -power) for power, term in enumerate(terms, 1))


def paired(clusters: Clusters, moved: int) -> Interval:
    """Bonett and Price's interval for a change in a share, at the effective size.

    A unit's value is 1 if it rose, -1 if it fell, and else 0. `moved` counts those that rose or fell.
    """
    net, of = totals(clusters)
    size = effective_size(clusters, moved / of - (net / of) ** 2)
    centre = net / of * size / (size + 2)
    reach = Z * sqrt(((moved / of * size + 2) / (size + 2) - centre**2) / (size + 2))
    return max(-1.0, centre - reach), min(1.0, centre + reach)
