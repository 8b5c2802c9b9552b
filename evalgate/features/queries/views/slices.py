"""Defines the result of `slices`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.slices import Slice
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class SlicesView:
    """A run's figures as a whole, and for each slice: a group of cases with the same `key=value` label."""

    run: RunInfo
    terminals: dict[CaseStatus, int]
    """The number of cases with each status, in the whole run."""
    metrics: dict[str, Rate]
    """The headline rates of the whole run."""
    intervals: dict[str, Estimate]
    """The rates of the whole run with their confidence intervals."""
    slices: list[Slice]
    without: dict[str, int]
    """For each key that is listed, the number of cases that have no value for it."""
    left_out: dict[str, int]
    """The keys with too many values to list unless they are asked for, and how many values each has."""
    notices: list[str]
