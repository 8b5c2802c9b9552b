"""Lengths, numbers and orders for the plots.

A plot is laid out in percent, so that its text keeps its size at any width.
"""

from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby

from evalgate.decision.figures.intervals import Estimate, Interval
from evalgate.decision.figures.uncertainty import BY_TYPE
from evalgate.decision.slices import Slice, key_of
from evalgate.model.verdict import State

_MOST_SLICES, _IN_SIGHT = 200, 4


def along(value: float, whole: float = 1) -> str:
    return f"{100 * value / whole if whole else 0:.2f}%"


def percent(share: float) -> str:
    """Rounding shows no miss as 100%, and no hit as 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.001), 0.999):.1%}".replace(".0%", "%")


def between(interval: Interval | None) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}" if interval else ""


def amount(value: float) -> str:
    """A small one keeps three digits."""
    return f"{round(value, 2):,.2f}".removesuffix(".00") if value >= 1 else f"{Decimal(f'{value:.3g}'):f}"


def floor_under(intervals: Iterable[Interval]) -> float:
    """Where an axis of shares starts, so that differences near 100% can be seen."""
    lowest = min((low for low, _ in intervals), default=0)
    return next(floor for floor in (0.9, 0.8, 0.6, 0) if floor <= lowest)


def by_type(intervals: dict[str, Estimate]) -> dict[str, Estimate]:
    return {name.removeprefix(BY_TYPE): found for name, found in intervals.items() if name.startswith(BY_TYPE)}


def slice_rows(slices: list[Slice]) -> list[tuple[Slice, bool]]:
    """By key, the lowest first, each with whether it is folded away. One that is required never is."""

    def share(part: Slice) -> float:
        return part.metrics["correct"].n / (part.metrics["correct"].of or 1)

    lowest = sorted(slices, key=share)
    kept = [part for place, part in enumerate(lowest) if place < _MOST_SLICES or part.required]
    return [
        (part, place >= _IN_SIGHT and not part.required and part.state is not State.FAIL)
        for _, group in groupby(sorted(kept, key=lambda part: key_of(part.name)), lambda part: key_of(part.name))
        for place, part in enumerate(group)
    ]
