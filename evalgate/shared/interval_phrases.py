"""Intervals in words, for every renderer."""

from __future__ import annotations

from math import ceil, floor
from typing import TYPE_CHECKING

from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.uncertainty import BY_TYPE, Difference
from evalgate.model.verdict import CaseStatus, Rate, quantity

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.decision.slices import Slice

_FAILURES = ("critical", "major", "incomplete", "flaky")


def bounds(found: Estimate) -> str:
    """The interval alone. Its ends are rounded outwards."""
    low, high = found.interval
    return f"{floor(round(low * 1000, 6)) / 10:g}% to {ceil(round(high * 1000, 6)) / 10:g}%"


def beside(found: Estimate | None) -> str:
    """What follows a rate."""
    return f"; 95% interval {bounds(found)}" + f" by {found.by}" * bool(found.by) if found else ""


def stated(found: Estimate) -> str:
    """A rate with its interval. Zero is never "no risk"."""
    if found.rate.n:
        return f"{found.rate}{beside(found)}"
    seen = f"none seen in {quantity(found.rate.of, found.rate.unit)}, at most {_percent(found.independent[1])}"
    wider = f", or {_percent(found.interval[1])} by {found.by}" * bool(found.by)
    return seen + " if they are independent" * (found.rate.of > 1) + wider


def further(intervals: dict[str, Estimate], terminals: dict[CaseStatus, int], every: bool = False) -> dict[str, str]:
    """The rates that `metrics` lacks: of failures, of checks, and of claims by type where there are several."""
    labels = {name: name for name in (_FAILURES if every else _FAILURES[:1])} | {"checks_passed": "checks passed"}
    typed = [name for name in intervals if name.startswith(BY_TYPE)]
    labels |= {name: f"{name.removeprefix(BY_TYPE)} support" for name in typed if len(typed) > 1}
    rows = {label: stated(intervals[name]) for name, label in labels.items() if name in intervals}
    for name in rows.keys() & {"critical", "major"}:
        unseen = {"undecided": terminals[CaseStatus.INCOMPLETE], "more excluded": terminals[CaseStatus.EXCLUDED]}
        rows[name] += "".join(f"; {count} {why}" for why, count in unseen.items() if count)
    return rows


def points(change: float) -> str:
    return f"{round(change * 100, 1) or 0:+g} points".replace("+0 ", "0 ")


def difference(found: Difference) -> str:
    low, high = floor(found.interval[0] * 1000) / 10, ceil(found.interval[1] * 1000) / 10
    by = f" by {found.by}" * bool(found.by)
    return f"{points(found.change)} on {quantity(found.pairs, 'pair')}; 95% interval {low:+g} to {high:+g}{by}"


def counted(rate: Rate, terminals: dict[CaseStatus, int]) -> str:
    return f"{rate}" + f", {terminals[CaseStatus.EXCLUDED]} more excluded" * bool(terminals[CaseStatus.EXCLUDED])


def slice_state(part: Slice) -> str:
    return f"{part.state or ''}{', required' * part.required}" + f": {part.detail}" * bool(part.detail)


def slice_gaps(without: dict[str, int], left_out: dict[str, int]) -> list[str]:
    lacking = [f"No {key} is given for {quantity(count, 'case')}." for key, count in without.items()]
    return lacking + [
        f"There are {n} values of {key}: evalgate slices lists them with --by." for key, n in left_out.items()
    ]


def _percent(share: float) -> str:
    return f"{share * 100:.2g}%" if 0.00001 <= share < 0.01 else f"{max(share, 0.00001) * 100:.3g}%"
