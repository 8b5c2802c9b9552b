"""Defines the results of the `evalgate outcomes` commands. Their field names are the keys that `--json` prints.

The commands handle business events, which say what people did with the system's answers in real work. An event is about
one answer, such as `accept` or `critical`, or times the work on a whole document, such as `assigned` or `ready`. In
each view, `run` names the run of the version that people used. An escalation is a question that was handed on to
someone else to resolve.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from evalgate.decision.baselines.comparison import MatchedBaselines
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.work_log import Escalations
from evalgate.model.outcomes import Action, Arm, Event, Withdrawal
from evalgate.model.verdict import Condition, ConditionState, Rate


@dataclass(frozen=True)
class EventImportView:
    """The result of `outcomes import`: how many of the file's events were new, and what became of the rest."""

    run: str
    added: int
    amended: int
    """Stored events to which a row added minutes, text, traits or the synthetic mark."""
    known: int
    """Rows that repeat a stored event or another row."""
    withdrawn: int
    """Events that were withdrawn, and that the file repeats cell for cell. They stay withdrawn."""
    critical: int
    """How many of the added events are critical."""
    dry_run: bool
    stored: str | None
    """The path of the file that was written, if any was."""


@dataclass(frozen=True)
class WithdrawnEvent:
    """An event that was taken back because it was recorded in error."""

    document: str
    answer: str | None
    action: str
    happened: datetime
    critical: bool
    reviewer: str
    """Who withdrew it."""
    reason: str
    """Why it was withdrawn."""

    @classmethod
    def from_records(cls, event: Event, withdrawal: Withdrawal) -> Self:
        """Combine a stored event with the withdrawal that took it back."""
        return cls(
            document=event.document,
            answer=event.answer,
            action=event.action_label,
            happened=event.happened,
            critical=event.is_critical,
            reviewer=withdrawal.reviewer,
            reason=withdrawal.reason,
        )


@dataclass(frozen=True)
class WithdrawalView:
    """The result of `outcomes withdraw`: the events that it took back."""

    run: str
    withdrawn: list[WithdrawnEvent]
    dry_run: bool
    stored: str | None
    """The path of the file that was written, if any was."""


@dataclass(frozen=True)
class Spread:
    """The distribution of `n` durations."""

    n: int
    min: float
    median: float
    p90: float
    """The 90th percentile, by nearest rank."""
    max: float


@dataclass(frozen=True)
class ArmView:
    """How many hours the documents of one arm took. The arms are work with the system and work without it."""

    open: int
    """How many documents are not ready yet. They are in none of the times."""
    cycle: Spread | None
    """The time from `assigned` to `ready`, including pauses."""
    paused: Spread | None
    """The time spent in pauses, over the documents that had one."""
    active: Spread | None
    """The cycle less its pauses."""


@dataclass(frozen=True)
class Exposure:
    """How much real work the figures rest on: counts, and the times of the first and the last event."""

    events: int
    synthetic: int
    """How many of the events are marked as made up."""
    answers: int
    documents: int
    reviewers: int
    first: datetime | None
    last: datetime | None


@dataclass(frozen=True)
class AuditedAnswer:
    """An answer that somebody should look at again, described by the worst event that it had."""

    document: str
    answer: str
    action: Action
    later: bool
    """Whether that was found by a later correction, and not in the review."""
    reviewer: str | None
    reason: str | None
    difference: str | None
    """What the reviewer changed."""


@dataclass(frozen=True)
class OutcomeSummaryView:
    """The result of `outcomes summary`: what became of a run's answers, and whether that meets the ruleset's limits."""

    run: str
    state: ConditionState
    """The worst state among the limits."""
    limits: list[Condition]
    synthetic: bool
    """Whether any event is marked as made up."""
    exposure: Exposure
    actions: dict[Action, int]
    """The number of answers by their worst action. Each answer counts once."""
    found_later: dict[Action, int]
    """How many of those got their worst action from a later correction."""
    metrics: dict[str, Rate]
    """The shares of answers that were `usable`, needed `major_rework`, or were `critical`."""
    intervals: dict[str, Estimate]
    """The confidence intervals of the metrics, clustered by document."""
    critical: list[AuditedAnswer]
    minutes: dict[Action, Spread]
    """The minutes spent on one answer, by its worst action."""
    expert_hours: float
    """The total time spent on answers."""
    untimed: int
    """How many events on answers give no minutes."""
    escalations: Escalations | None
    """How many escalations were resolved in time. It is None unless the ruleset sets `escalation_hours`."""
    escalation_hours: Spread | None
    """The hours that it took to resolve an escalation."""
    unresolved: int
    """How many answers have an escalation that is still open."""
    median_cycle_hours: dict[Arm, float]
    arms: dict[Arm, ArmView]
    withdrawn: list[WithdrawnEvent]
    """These events are in none of the figures. Critical ones come first."""
    matched: MatchedBaselines | None = None
    """The observed difference between comparable documents. It is None unless the ruleset sets `match`."""
    timing_warning: str | None = None
    """Says how the two arms were timed, if that was in different ways."""


@dataclass(frozen=True)
class AuditView:
    """The result of `outcomes audit`: a sample of the accepted and lightly edited answers, and all the others."""

    run: str
    seed: str
    """What the random draw was seeded with, which is the run's digest."""
    synthetic: bool
    """Whether any event is marked as made up."""
    drawn: Rate
    """How many of the accepted and lightly edited answers are in the sample."""
    answers: list[AuditedAnswer]
