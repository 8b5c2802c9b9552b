"""What the `outcomes` commands show."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.work import Escalations
from evalgate.model.outcomes import Action, Arm, Event, Withdrawal
from evalgate.model.verdict import Condition, Rate, State


@dataclass(frozen=True)
class EventIntakeView:
    run: str
    added: int
    amended: int
    """Events on record, to which a row added minutes, text or the synthetic mark."""
    known: int
    withdrawn: int
    """Events that were withdrawn, and that the file repeats cell for cell. They stay withdrawn."""
    critical: int
    """Among those added."""
    dry_run: bool
    stored: str | None


@dataclass(frozen=True)
class Withdrawn:
    document: str
    answer: str | None
    action: str
    happened: datetime
    critical: bool
    reviewer: str
    reason: str
    """These two are of the withdrawal."""

    @classmethod
    def of(cls, event: Event, by: Withdrawal) -> Self:
        return cls(event.document, event.answer, event.what, event.happened, event.critical, by.reviewer, by.reason)


@dataclass(frozen=True)
class WithdrawalView:
    run: str
    withdrawn: list[Withdrawn]
    dry_run: bool
    stored: str | None


@dataclass(frozen=True)
class Spread:
    n: int
    min: float
    median: float
    p90: float
    max: float


@dataclass(frozen=True)
class ArmView:
    """In hours, over the documents that are ready."""

    open: int
    cycle: Spread | None
    paused: Spread | None
    """Over the documents that had a pause."""
    active: Spread | None
    """The cycle less its pauses."""


@dataclass(frozen=True)
class Exposure:
    """How much real work the figures rest on."""

    events: int
    synthetic: int
    answers: int
    documents: int
    reviewers: int
    first: datetime | None
    last: datetime | None


@dataclass(frozen=True)
class Audited:
    document: str
    answer: str
    action: Action
    """The worst that happened to it."""
    later: bool
    """That was found by a correction, and not in review."""
    reviewer: str | None
    reason: str | None
    difference: str | None


@dataclass(frozen=True)
class OutcomeSummaryView:
    run: str
    state: State
    limits: list[Condition]
    synthetic: bool
    exposure: Exposure
    actions: dict[Action, int]
    """Answers, each once, at its worst."""
    found_later: dict[Action, int]
    """Those of them that a correction put there."""
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    """Of the metrics, clustered by document."""
    critical: list[Audited]
    minutes: dict[Action, Spread]
    """Spent on one answer, by its worst action."""
    expert_hours: float
    untimed: int
    """Events on answers that give no minutes."""
    escalations: Escalations | None
    """With `escalation_hours` only."""
    escalation_hours: Spread | None
    unresolved: int
    median_cycle_hours: dict[Arm, float]
    arms: dict[Arm, ArmView]
    withdrawn: list[Withdrawn]
    """They are in none of the figures. Critical ones come first."""


@dataclass(frozen=True)
class AuditView:
    run: str
    seed: str
    synthetic: bool
    drawn: Rate
    """Of the accepted and lightly edited answers."""
    answers: list[Audited]
