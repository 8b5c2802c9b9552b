"""Defines the result of `audit`. The fields are JSON keys."""

from dataclasses import dataclass
from datetime import date

from evalgate.decision.audit.drift import Drift
from evalgate.decision.audit.history import Escape
from evalgate.decision.audit.layers import LayerRecord
from evalgate.decision.audit.period import Period
from evalgate.decision.audit.proposal import Proposal, Withheld
from evalgate.decision.audit.queue_age import QueueAge
from evalgate.model.outcomes import Action


@dataclass(frozen=True, slots=True)
class SuiteAudit:
    """The audit of one suite."""

    runs: list[str]
    """The runs that were made in the period."""
    layers: list[LayerRecord]
    escapes: list[Escape]
    """The bad answers that came to light in real work in the period."""
    queue: list[QueueAge]
    outcomes: dict[Action, Drift]
    proposals: list[Proposal]
    withheld: list[Withheld]
    notices: list[str]


@dataclass(frozen=True, slots=True)
class AuditView:
    """The audit of each suite, for one month or quarter."""

    period: Period
    previous: Period
    """The period against which drift is measured."""
    at: date
    """The day of the audit. Nothing that was recorded later counts."""
    evidence_since: date
    """Proposals rest on the six months from this day to `at`."""
    suites: dict[str, SuiteAudit]
    report: str | None = None
    """The file that was written."""
