"""Defines the results of `cause add` and `cause list`. The fields are the keys of the commands' JSON output."""

from dataclasses import dataclass

from evalgate.decision.failures.causes import Failure, RankedCause
from evalgate.model.causes import RootCause


@dataclass(frozen=True)
class CauseAddedView:
    """The root cause that was just recorded for some failing cases."""

    run: str
    cases: list[str]
    primary: RootCause
    corrected: list[str]
    """The cases that had a cause before, which this one supersedes."""
    recorded: str
    """The path of the file that was written."""


@dataclass(frozen=True)
class CausesView:
    """The failing cases of a run, grouped by their root causes."""

    run: str
    failing: int
    """The number of failing cases."""
    causes: list[RankedCause]
    """The causes, with the one to fix first at the top."""
    unexplained: list[Failure]
    """The failing cases that have no cause yet, critical ones first."""
    notices: list[str]
