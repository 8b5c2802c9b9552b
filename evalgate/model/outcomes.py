"""Defines business outcomes: what happened to the system's answers in real work.

Users import *events* from a file, one to a row. An event says what a reviewer did with one drafted answer, or when work
on a whole document (such as a bid made of many answers) began, paused or ended. Stored events are never changed or
erased: a *withdrawal* marks them as recorded in error. An *escalation* hands a question on to someone else to resolve.
"""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from evalgate.model import canonical
from evalgate.model.labels import EvidenceRecord, ReviewerId, Statement
from evalgate.model.record import Record
from evalgate.model.run import Digest, RunRef
from evalgate.model.traits import Traits
from evalgate.model.values import Amount, Choice, Name, Text

_CLOCK_TOLERANCE = timedelta(minutes=10)
"""How far the clock that timed an event may be ahead of the one that imports it."""


class Action(Choice):
    """What an event says was done."""

    ACCEPT = "accept"
    MINOR_EDIT = "minor_edit"
    ESCALATE = "escalate"
    MAJOR_REWORK = "major_rework"
    CRITICAL = "critical"
    RESOLVED = "resolved"
    """An escalated answer was dealt with."""
    CORRECTION = "correction"
    """An error was found in an answer after its review."""
    ASSIGNED = "assigned"
    PAUSED = "paused"
    RESUMED = "resumed"
    READY = "ready"


GRADES = (Action.ACCEPT, Action.MINOR_EDIT, Action.ESCALATE, Action.MAJOR_REWORK, Action.CRITICAL)
"""The actions that a reviewer can take on a drafted answer, from the best to the worst."""
TIMING_ACTIONS = (Action.ASSIGNED, Action.PAUSED, Action.RESUMED, Action.READY)
"""The actions that time the work on a whole document. All other actions are about one answer."""


class Arm(Choice):
    """The side of the comparison that timed work belongs to, as in a trial with two arms."""

    ASSISTED = "assisted"
    """The work was done with the system."""
    BASELINE = "baseline"
    """The work was done without the system."""


class CorrectionSeverity(Choice):
    """How serious an error was that came to light after review."""

    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"


class DateOrder(Choice):
    """Whether the day or the month comes first in a date such as 01/07/2026."""

    DMY = "dmy"
    MDY = "mdy"


_GRADE_OF_CORRECTION = {
    CorrectionSeverity.MINOR: Action.MINOR_EDIT,
    CorrectionSeverity.MAJOR: Action.MAJOR_REWORK,
    CorrectionSeverity.CRITICAL: Action.CRITICAL,
}


class EventRow(Record):
    """One row of a file for `outcomes import`, without its time."""

    document: Name
    action: Action
    answer: Name | None = None
    """A name for the answer that is unique within its document. Timing events have none."""
    reviewer: ReviewerId | None = None
    reason: Text | None = None
    difference: Text | None = None
    """What the reviewer changed."""
    minutes: Amount | None = None
    """The time that the expert spent."""
    severity: CorrectionSeverity | None = None
    """How serious the error was, where the action is a correction."""
    arm: Arm | None = None
    traits: Traits | None = None
    """What the document is like, such as its product and size, for `outcomes.match`. One of its events is enough."""
    timing: Name | None = None
    """How the document was timed, such as `log` or `timesheet`."""
    synthetic: bool = False
    """The event is made up, as for a demonstration."""


class Event(EventRow, EvidenceRecord):
    """An imported row as it is stored, with its time and the run that it is about."""

    kind: Literal["event"]
    run: RunRef
    happened: datetime
    """When it happened, in UTC and to the second."""

    @property
    def grade(self) -> Action | None:
        """Return how the event grades its answer, as one of `GRADES`, or None if it gives no grade."""
        if self.action is Action.CORRECTION and self.severity:
            return _GRADE_OF_CORRECTION[self.severity]
        return self.action if self.action in GRADES else None

    @property
    def is_critical(self) -> bool:
        """Return whether the event grades its answer as critical, at review or in a later correction."""
        return self.grade is Action.CRITICAL

    @property
    def is_postdated(self) -> bool:
        """Return whether the event still lay in the future when it was imported."""
        return self.happened > self.at + _CLOCK_TOLERANCE

    @property
    def key(self) -> tuple[datetime, str, str, str, str, str]:
        """Return what identifies the event. Sorting by it puts events in order of time.

        Records with the same key describe the same event, whenever and from whatever file they were imported.
        """
        severity = self.severity or ""
        if self.action in TIMING_ACTIONS:
            return self.happened, self.document, self.action, self.arm or "", "", severity
        return self.happened, self.document, self.action, self.answer or "", self.reviewer or "", severity

    @property
    def action_label(self) -> str:
        """Return the action for display, after its severity if it has one, as in "minor correction"."""
        return f"{self.severity} {self.action}" if self.severity else str(self.action)

    @cached_property
    def row_digest(self) -> str:
        """Return a digest of everything in the row that the event was imported from."""
        row = self.model_dump(mode="json", exclude_defaults=True, include={"happened", *EventRow.model_fields})
        return canonical.digest(canonical.to_line(row))


class Withdrawal(Statement):
    """A person's statement that events were recorded in error. They stay stored, and no longer count."""

    kind: Literal["withdrawal"]
    run: RunRef
    events: tuple[Digest, ...]
    """The digest of each event's row, so that the withdrawal also covers the same row imported on another branch."""


OutcomeRecord = Event | Withdrawal
