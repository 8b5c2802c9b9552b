"""Sums up how long the calls to a system or a judge took."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from statistics import median


@dataclass(frozen=True)
class Latency:
    """The median and the 95th percentile of the milliseconds that `n` answered calls took."""

    median: float
    p95: float
    n: int


def summarize_latency(milliseconds: Iterable[float]) -> Latency | None:
    """Return the median and the 95th percentile by nearest rank, or None if no call was timed."""
    ranked = sorted(milliseconds)
    if not ranked:
        return None
    p95_rank = ceil(len(ranked) * 95 / 100)
    return Latency(median=median(ranked), p95=ranked[p95_rank - 1], n=len(ranked))
