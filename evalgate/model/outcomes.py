"""What happened to answers in real work, and the limits that a ruleset sets on it."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from evalgate.model import canonical
from evalgate.model.labels import EvidenceRecord, Person, RunRef, Statement
from evalgate.model.record import Problem, Record
from evalgate.model.run import Digest
from evalgate.model.values import Amount, Choice, Count, Name, Share, Text


class Action(Choice):
    ACCEPT = "accept"
    MINOR_EDIT = "minor_edit"
    ESCALATE = "escalate"
    MAJOR_REWORK = "major_rework"
    CRITICAL = "critical"
    RESOLVED = "resolved"
    """An escalated answer was dealt with."""
    CORRECTION = "correction"
    """A fault was found in an answer after its review."""
    ASSIGNED = "assigned"
    PAUSED = "paused"
    RESUMED = "resumed"
    READY = "ready"


GRADES = (Action.ACCEPT, Action.MINOR_EDIT, Action.ESCALATE, Action.MAJOR_REWORK, Action.CRITICAL)
"""What a reviewer does with a draft, from the best to the worst."""
TIMING = (Action.ASSIGNED, Action.PAUSED, Action.RESUMED, Action.READY)
"""These are about a whole document. All others are about one answer."""


class Arm(Choice):
    ASSISTED = "assisted"
    BASELINE = "baseline"
    """Work that was done without the system."""


class Gravity(Choice):
    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"


class DateOrder(Choice):
    DMY = "dmy"
    MDY = "mdy"


_CORRECTED = {Gravity.MINOR: Action.MINOR_EDIT, Gravity.MAJOR: Action.MAJOR_REWORK, Gravity.CRITICAL: Action.CRITICAL}


class OutcomePolicy(Record):
    """With it, a release needs events. A critical event blocks with or without it."""

    min_events: Count = 1
    """The least number of reviewed answers. Several events on one answer count as one."""
    max_major_rework: Share | None = None
    escalation_hours: Amount | None = None
    """The time within which an escalation is to be resolved."""
    min_escalations_in_time: Share = 1.0
    max_expert_hours: Amount | None = None
    """For one document, on average."""
    max_median_cycle: Literal["baseline"] | None = None
    """The assisted arm's median time from assigned to ready is to be no longer than the baseline arm's."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if "min_escalations_in_time" in written and "escalation_hours" not in written:
            yield ("min_escalations_in_time",), "needs `escalation_hours`, which says what is in time. Add it."


class Happening(Record):
    """One row of a file for `outcomes import`, less its time."""

    document: Name
    action: Action
    answer: Name | None = None
    reviewer: Person | None = None
    reason: Text | None = None
    difference: Text | None = None
    """What the reviewer changed."""
    minutes: Amount | None = None
    severity: Gravity | None = None
    """Of a correction."""
    arm: Arm | None = None
    synthetic: bool = False


class Event(Happening, EvidenceRecord):
    kind: Literal["event"]
    run: RunRef
    happened: datetime
    """In UTC, to the second."""

    @property
    def grade(self) -> Action | None:
        """What it says of its answer, as one of `GRADES`."""
        if self.action is Action.CORRECTION and self.severity:
            return _CORRECTED[self.severity]
        return self.action if self.action in GRADES else None

    @property
    def critical(self) -> bool:
        return self.grade is Action.CRITICAL

    @property
    def key(self) -> tuple[datetime, str, str, str, str, str]:
        """Records that share it tell of the same event, whenever and from whatever file they were imported."""
        about = (self.arm or "", "") if self.action in TIMING else (self.answer or "", self.reviewer or "")
        return self.happened, self.document, self.action, *about, self.severity or ""

    @property
    def what(self) -> str:
        return f"{self.severity} {self.action}" if self.severity else str(self.action)

    @cached_property
    def content(self) -> str:
        """A digest of all that its row said."""
        said = self.model_dump(mode="json", exclude_defaults=True, include={"happened", *Happening.model_fields})
        return canonical.digest(canonical.line(said))


class Withdrawal(Statement):
    """A person's word that events were recorded in error. They stay on record, and no longer count."""

    kind: Literal["withdrawal"]
    run: RunRef
    events: tuple[Digest, ...]
    """The `content` of each, so that it holds for the same row from another branch."""


OutcomeRecord = Event | Withdrawal
