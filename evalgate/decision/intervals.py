"""95% intervals for shares, in closed form."""

from dataclasses import dataclass
from math import sqrt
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


def wilson(n: int, of: int) -> Interval:
    centre = (n + Z**2 / 2) / (of + Z**2)
    reach = Z * sqrt(n * (of - n) / of + Z**2 / 4) / (of + Z**2)
    return 0.0 if n == 0 else centre - reach, 1.0 if n == of else centre + reach
