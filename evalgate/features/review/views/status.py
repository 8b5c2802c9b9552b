"""Defines the results of `review queue` and `review summary`.

The fields are `--json` keys. An item is one criterion of one case, and it is open until reviewers have settled it.
"""

from dataclasses import dataclass

from evalgate.decision.labels.agreement import Agreement
from evalgate.decision.labels.reviewer_quality import ReviewerQuality
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.queue import QueueItem
from evalgate.decision.review.sample_coverage import SampleSummary


@dataclass(frozen=True)
class ReasonCount:
    """How many open items, in how many cases, are in the queue for one reason."""

    items: int
    cases: int


@dataclass(frozen=True)
class QueueView:
    """The review work that is open on a run."""

    run: str
    items: list[QueueItem]
    """The open items."""
    cases: int
    """How many distinct cases they belong to."""
    closed: int
    """How many items are closed."""
    role: str | None
    """The role to which the list is limited, if any."""
    other_roles: int
    """How many open items `role` leaves out."""
    reasons: dict[str, ReasonCount]
    sample: SampleSummary | None
    """The spot-check sample, if the ruleset asks for one."""
    capacity: list[Workload]
    """The open work of each role, against its hours and its people."""


@dataclass(frozen=True)
class SummaryView:
    """The quality of a run's reviews."""

    run: str
    open: int
    closed: int
    """The numbers of open and of closed items."""
    criteria: dict[str, Agreement]
    """The agreement on each criterion, among the labels that count for this run, in whichever run they were given."""
    reviewers: dict[str, ReviewerQuality]
    """Each reviewer's figures, over all runs of the suite."""
