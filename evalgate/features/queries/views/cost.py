"""Defines the result of `cost`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.decision.figures.cost import RunCost, Spending
from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class CostView:
    """What a run cost: by kind of work, in all, and for each useful result."""

    run: RunInfo
    outputs: Spending
    """The money spent on calls to the system under test."""
    judge: Spending
    """The money spent on calls to the judge."""
    reviews: Spending
    """The minutes that reviewers spent."""
    retried: int
    """The number of failed calls that were retried. Their cost is never recorded."""
    hourly_rate: float | None
    """What a reviewer's hour costs, if the user gave it."""
    complete: bool
    """Everything was recorded. If not, each figure is a lower bound."""
    cost: RunCost
    """The cost of the whole run."""
    correct: int
    """The number of correct cases."""
    per_correct: RunCost | None
    """The whole cost divided by that number, or None if it is zero."""
    critical: int
    """The number of cases in which a critical failure was caught."""
    per_critical: RunCost | None
    """The whole cost divided by that number, or None if it is zero."""
    notices: list[str]
