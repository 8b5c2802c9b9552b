"""Defines the result of `trend`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.decision.figures.trend import TrendPoint


@dataclass(frozen=True)
class TrendView:
    """How the figures of each suite developed from run to run."""

    suites: dict[str, list[TrendPoint]]
    """By suite, one point for each run, oldest first."""
    left_out: dict[str, str]
    """The names of the runs that have no point, each with the reason."""
