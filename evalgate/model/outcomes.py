"""What happened to answers in real work, and the limits that a ruleset sets on it."""

from datetime import datetime
from typing import Literal

from evalgate.model.labels import Note, RunRef
from evalgate.model.record import Record
from evalgate.model.values import Choice, Share


class Action(Choice):
    ACCEPT = "accept"
    MINOR_EDIT = "minor_edit"
    ESCALATE = "escalate"
    MAJOR_REWORK = "major_rework"
    CRITICAL = "critical"


class OutcomePolicy(Record):
    """With it, a release needs events."""

    max_major_rework: Share | None = None


class Event(Note):
    kind: Literal["event"]
    run: RunRef
    document: str
    action: Action
    happened: datetime

    @property
    def critical(self) -> bool:
        return self.action is Action.CRITICAL


OutcomeRecord = Event
