"""What `slices`, `cost` and `trend` have to say."""

from dataclasses import dataclass

from evalgate.decision.figures.cost import RunCost, Spent
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.trend import Point
from evalgate.decision.slices import Slice
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class SlicesView:
    run: RunInfo
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    """These three are of the whole run."""
    slices: list[Slice]
    without: dict[str, int]
    left_out: dict[str, int]
    notices: list[str]


@dataclass(frozen=True)
class CostView:
    run: RunInfo
    outputs: Spent
    judge: Spent
    reviews: Spent
    """In minutes."""
    retried: int
    """Failed attempts before a retry, whose cost is never recorded."""
    hourly_rate: float | None
    complete: bool
    """Everything was recorded. If not, each figure is a lower bound."""
    cost: RunCost
    correct: int
    per_correct: RunCost | None
    critical: int
    per_critical: RunCost | None
    """None where there is no such case."""
    notices: list[str]


@dataclass(frozen=True)
class TrendView:
    suites: dict[str, list[Point]]
    left_out: dict[str, str]
    """Runs that are on no line, and why."""
