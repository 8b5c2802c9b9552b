"""Puts rates and their 95% confidence intervals into words, for the terminal and the reports alike.

Cases that share a document are not independent. Where an interval allows for that, its text ends with the grouping, as
in "95% interval 61% to 94% by document". A slice is a group of cases with the same label, such as `language=de`.
"""

from __future__ import annotations

from math import ceil, floor
from typing import TYPE_CHECKING

from evalgate.model.verdict import CLAIM_TYPE_PREFIX, CaseStatus, Rate, format_count

if TYPE_CHECKING:  # `evalgate run` uses this module, and computes no intervals.
    from evalgate.decision.figures.intervals import Estimate
    from evalgate.decision.figures.uncertainty import Difference

_FAILURE_RATES = ("critical", "major", "incomplete", "flaky")
_SMALLEST_SHOWN_SHARE = 0.00001


def format_bounds(estimate: Estimate) -> str:
    """Return an interval as "61.2% to 94%". Its ends are rounded outwards."""
    low, high = estimate.interval
    # Rounding to six places first keeps a floating-point error from moving an end by a whole step.
    low_percent = floor(round(low * 1000, 6)) / 10
    high_percent = ceil(round(high * 1000, 6)) / 10
    return f"{low_percent:g}% to {high_percent:g}%"


def format_interval_suffix(estimate: Estimate | None) -> str:
    """Return the text to put after a rate, such as "; 95% interval 61% to 94%", or "" if there is no interval."""
    if not estimate:
        return ""
    return f"; 95% interval {format_bounds(estimate)}{_format_grouping(estimate.by)}"


def format_estimate(estimate: Estimate) -> str:
    """Return a rate with its interval. A rate of zero is given with its upper bound, so that it is not "no risk"."""
    rate = estimate.rate
    if rate.n:
        return f"{rate}{format_interval_suffix(estimate)}"
    upper_bound = _format_percent(estimate.independent[1])
    text = f"none seen in {format_count(rate.of, rate.unit)}; the true rate may be up to {upper_bound}"
    if rate.of > 1:
        text += f" if the {rate.unit}s are independent"
    if estimate.by:
        text += f", or {_format_percent(estimate.interval[1])} by {estimate.by}"
    return text


def format_further_rates(
    intervals: dict[str, Estimate], status_counts: dict[CaseStatus, int], every: bool = False
) -> dict[str, str]:
    """Return the text of the rates that follow a run's main ones, by label.

    They are the rate of critical failures (with `every`, of each kind of failure), the rate of passed checks, and the
    rate of supported claims for each type of claim, if there are several types.
    """
    failure_rates = _FAILURE_RATES if every else ("critical",)
    labels = {name: name for name in failure_rates}
    labels["checks_passed"] = "checks passed"
    claim_rates = [name for name in intervals if name.startswith(CLAIM_TYPE_PREFIX)]
    if len(claim_rates) > 1:
        labels |= {name: f"{name.removeprefix(CLAIM_TYPE_PREFIX)} support" for name in claim_rates}
    rows = {label: format_estimate(intervals[name]) for name, label in labels.items() if name in intervals}
    for label in ("critical", "major"):
        if label in rows:
            rows[label] += _format_unknown_cases(status_counts)
    return rows


def format_points(change: float) -> str:
    """Return a change of a rate in percentage points, such as "+2.5 points" or "0 points"."""
    rounded = round(change * 100, 1)
    return f"{rounded:+g} points" if rounded else "0 points"


def format_difference(paired: Difference) -> str:
    """Return the change between two runs, as in "-5 points on 40 shared cases; 95% interval -12 to +2"."""
    low = floor(paired.interval[0] * 1000) / 10
    high = ceil(paired.interval[1] * 1000) / 10
    interval = f"95% interval {low:+g} to {high:+g}{_format_grouping(paired.by)}"
    return f"{format_points(paired.change)} on {format_count(paired.pairs, 'shared case')}; {interval}"


def format_rate_with_excluded(rate: Rate, status_counts: dict[CaseStatus, int]) -> str:
    """Return a rate, followed by the number of cases that were excluded from it if there are any."""
    excluded = status_counts[CaseStatus.EXCLUDED]
    return f"{rate}, {excluded} more excluded" if excluded else str(rate)


def describe_slice_gaps(without: dict[str, int], left_out: dict[str, int]) -> list[str]:
    """Return sentences on what a table of slices does not show.

    `without` counts, for each key, the cases that give it no value. `left_out` counts the values of each key that has
    too many to list.
    """
    missing = [f"No {key} is given for {format_count(count, 'case')}." for key, count in without.items()]
    too_many = [
        f"There are {count} values of {key}: evalgate slices lists them with --by." for key, count in left_out.items()
    ]
    return missing + too_many


def _format_unknown_cases(status_counts: dict[CaseStatus, int]) -> str:
    """Return the text that counts the cases which could hide more failures, such as "; 2 undecided"."""
    counts = {"undecided": status_counts[CaseStatus.INCOMPLETE], "more excluded": status_counts[CaseStatus.EXCLUDED]}
    return "".join(f"; {count} {label}" for label, count in counts.items() if count)


def _format_grouping(group: str | None) -> str:
    return f" by {group}" if group else ""


def _format_percent(share: float) -> str:
    """Return a share as a percentage with two or three significant digits, and never as 0%."""
    share = max(share, _SMALLEST_SHOWN_SHARE)
    return f"{share * 100:.2g}%" if share < 0.01 else f"{share * 100:.3g}%"
