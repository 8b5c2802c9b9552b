"""Defines the results of `review override`, `review signoff` and `review reaffirm`. The fields are `--json` keys."""

from dataclasses import dataclass
from datetime import date

from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True)
class OverrideView:
    """A stored override, by which an owner accepts a rule's failure on one case."""

    run: str
    case: str
    criterion: str
    severity: Severity
    until: date
    """The last day on which it holds."""
    stored: str
    """The path of the evidence file that was written."""
    before: CaseStatus
    """The case's status without the override."""
    after: CaseStatus
    """The case's status with it."""


@dataclass(frozen=True)
class SignoffView:
    """A stored sign-off of a gate condition, or a stored approval."""

    run: str
    condition: str
    until: date | None
    """The last day on which it holds, if it has one."""
    stored: str
    """The path of the evidence file that was written."""


@dataclass(frozen=True)
class ReaffirmView:
    """The labels that are, or would be, carried over to a criterion's reworded rubric."""

    run: str
    criterion: str
    labels: int
    differences: list[list[str]]
    """A diff from each earlier wording to the current one. Each line begins with `- `, `+ ` or two spaces."""
    token: str
    """The value for `--seen` that confirms these differences."""
    stored: str | None
    """The path of the evidence file that was written. None until the token is given."""
