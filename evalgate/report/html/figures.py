"""Formats numbers, and works out positions and row orders, for the plots in the HTML report's templates.

A plot is laid out in percent, so that its text keeps its size at any width. A share is a number from 0 to 1. A slice is
a group of cases with the same label, such as `language=de`.
"""

from collections.abc import Iterable
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from evalgate.decision.figures.intervals import Estimate, Interval
from evalgate.decision.slices import Slice, slice_key
from evalgate.features.gate.views import DropView
from evalgate.model.verdict import CLAIM_TYPE_PREFIX, ConditionState, format_percent

_MAX_SLICES = 200
_UNFOLDED_SLICES_PER_KEY = 4
"""How many slices of one key, such as `language`, are shown before the reader asks for all."""
_AXIS_STARTS = (0.9, 0.8, 0.6, 0)
"""The shares at which an axis may begin, highest first."""
_TICK_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
_MAX_TICK_STEPS = 6


class DropPlot(NamedTuple):
    """Where the parts of the plot of a drop lie, as SVG lengths. Its axis is the change, so a drop is on the left."""

    limit: str
    zero: str
    worst: str
    change: str
    best: str
    ticks: list[tuple[str, str]]
    """Each tick's position and label."""


def position(value: float, axis_length: float = 1) -> str:
    """Return how far along an axis the value lies, as an SVG length such as "42.50%"."""
    percentage = 100 * value / axis_length if axis_length else 0
    return f"{percentage:.2f}%"


def format_interval(interval: Interval | None) -> str:
    """Return an interval of shares as "80% to 92.5%", or an empty string if there is none."""
    if not interval:
        return ""
    low, high = interval
    return f"{format_percent(low)} to {format_percent(high)}"


def choose_axis_start(intervals: Iterable[Interval]) -> float:
    """Return the highest start for an axis of shares that fits all intervals, so that differences near 100% show."""
    lowest = min((low for low, _ in intervals), default=0)
    return next(start for start in _AXIS_STARTS if start <= lowest)


def place_drop(drop: DropView) -> DropPlot:
    """Lay out the interval of a drop on an axis that also has the limit and zero, with room on both sides."""
    best, worst = (-end for end in drop.interval)
    lowest = min(worst, -drop.max_drop)
    highest = max(best, 0)
    margin = 0.15 * (highest - lowest) or _TICK_STEPS[0]
    start = lowest - margin
    length = highest + margin - start
    step = next(step for step in _TICK_STEPS if length / step <= _MAX_TICK_STEPS)

    def place(change: float) -> str:
        return position(change - start, length)

    ticks = [step * count for count in range(ceil(start / step), floor((start + length) / step) + 1)]
    return DropPlot(
        limit=place(-drop.max_drop),
        zero=place(0),
        worst=place(worst),
        change=place(-drop.drop),
        best=place(best),
        ticks=[(place(tick), f"{100 * tick:+g}" if tick else "0") for tick in ticks],
    )


def support_by_claim_type(estimates: dict[str, Estimate]) -> dict[str, Estimate]:
    """Pick out, from all of a run's estimates, the share of supported claims for each type of claim."""
    return {
        name.removeprefix(CLAIM_TYPE_PREFIX): estimate
        for name, estimate in estimates.items()
        if name.startswith(CLAIM_TYPE_PREFIX)
    }


def arrange_slices(slices: list[Slice]) -> list[tuple[Slice, bool]]:
    """Return the slices to show, in order, each with whether it is folded away until the reader asks for all.

    A slice is a group of cases, such as `language=de`. They are grouped by key, with the lowest share of correct cases
    first. A slice that the ruleset requires is always kept, and neither it nor a failed one is ever folded.
    """
    worst_first = sorted(slices, key=_correct_share)
    kept = [group for rank, group in enumerate(worst_first) if rank < _MAX_SLICES or group.required]
    rows = []
    for _, groups_of_key in groupby(sorted(kept, key=_slice_key), key=_slice_key):
        for rank, group in enumerate(groups_of_key):
            always_shown = group.required or group.state is ConditionState.FAIL
            rows.append((group, rank >= _UNFOLDED_SLICES_PER_KEY and not always_shown))
    return rows


def _correct_share(group: Slice) -> float:
    correct = group.metrics["correct"]
    return correct.n / (correct.of or 1)


def _slice_key(group: Slice) -> str:
    return slice_key(group.name)
