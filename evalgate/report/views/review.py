"""What the `review` commands have to say."""

from dataclasses import dataclass
from datetime import date

from evalgate.decision.reviewing.agreement import Agreement
from evalgate.decision.reviewing.capacity import Workload
from evalgate.decision.reviewing.queue import Item
from evalgate.decision.reviewing.reviewer_quality import ReviewerQuality
from evalgate.decision.reviewing.sample_coverage import Sample
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Terminal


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


@dataclass(frozen=True)
class OverrideView:
    run: str
    case: str
    criterion: str
    severity: Severity
    until: date
    stored: str
    before: Terminal
    after: Terminal


@dataclass(frozen=True)
class SignoffView:
    run: str
    condition: str
    until: date | None
    stored: str


@dataclass(frozen=True)
class ReaffirmView:
    run: str
    criterion: str
    labels: int
    differences: list[list[str]]
    """From each earlier wording to today's."""
    token: str
    stored: str | None
