"""What the `review` commands have to say."""

from dataclasses import dataclass
from datetime import date

from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True)
class OverrideView:
    run: str
    case: str
    criterion: str
    severity: Severity
    until: date
    stored: str
    before: CaseStatus
    after: CaseStatus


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
