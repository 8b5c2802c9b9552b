"""The results of `review queue` and `review summary`."""

from dataclasses import dataclass

from evalgate.decision.labels.agreement import Agreement
from evalgate.decision.labels.reviewer_quality import ReviewerQuality
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.queue import Item
from evalgate.decision.review.sample_coverage import Sample


@dataclass(frozen=True)
class ReasonCount:
    items: int
    cases: int


@dataclass(frozen=True)
class QueueView:
    run: str
    items: list[Item]
    """The open ones."""
    cases: int
    """Distinct cases among them."""
    closed: int
    role: str | None
    other_roles: int
    """Open items that `role` leaves out."""
    reasons: dict[str, ReasonCount]
    sample: Sample | None
    capacity: list[Workload]


@dataclass(frozen=True)
class SummaryView:
    run: str
    open: int
    closed: int
    criteria: dict[str, Agreement]
    """Of the labels that hold for this run, wherever they were given."""
    reviewers: dict[str, ReviewerQuality]
    """Over all runs of the suite."""
