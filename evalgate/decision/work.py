"""From events to what became of each answer and each document. Neither their order nor a repeat changes it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from math import fsum, inf

from evalgate.decision.labels.sampling import lot, share_of
from evalgate.model.outcomes import GRADES, TIMING, Action, Arm, Event
from evalgate.model.verdict import Rate

AUDIT_SHARE = 0.1
LIGHT = (Action.ACCEPT, Action.MINOR_EDIT)


def merged(one: Event, other: Event) -> Event:
    """Two records of one event, as one. Where they differ, the longer time and the fuller text hold."""
    minutes = max((event.minutes for event in (one, other) if event.minutes is not None), default=None)
    texts = {
        key: max(getattr(one, key), getattr(other, key), key=lambda text: (len(text or ""), text or ""))
        for key in ("reason", "difference")
    }
    return one.model_copy(update={"minutes": minutes, "synthetic": one.synthetic or other.synthetic, **texts})


def distinct(events: Iterable[Event]) -> list[Event]:
    """Each event once, in the order of time."""
    found: dict[object, Event] = {}
    for event in events:
        found[event.key] = merged(found[event.key], event) if event.key in found else event
    return sorted(found.values(), key=lambda event: event.key)


def hours(start: datetime, end: datetime) -> float:
    return (end - start).total_seconds() / 3600


def times(events: Iterable[Event], *actions: Action) -> list[datetime]:
    return [event.happened for event in events if event.action in actions]


@dataclass(frozen=True)
class Draft:
    """One answer, with its events in the order of time."""

    document: str
    answer: str
    events: list[Event]

    @cached_property
    def worst(self) -> Event:
        return max((event for event in self.events if event.grade), key=lambda event: GRADES.index(event.grade))

    @property
    def grade(self) -> Action:
        return self.worst.grade or self.worst.action

    @property
    def escaped(self) -> bool:
        """Its worst fault was found only after review."""
        return self.grade not in (event.action for event in self.events)

    def waits(self) -> list[tuple[datetime, datetime | None]]:
        """When it was escalated, each time, and when that was resolved."""
        ends = times(self.events, Action.RESOLVED)
        return [(at, next((end for end in ends if end >= at), None)) for at in times(self.events, Action.ESCALATE)]


@dataclass(frozen=True)
class Cycle:
    """One document's way from assigned to ready in one arm, with its events in the order of time."""

    events: list[Event]

    @property
    def finished(self) -> bool:
        """Work that is taken up again after `ready` is open again."""
        ready, begun = times(self.events, Action.READY), times(self.events, Action.ASSIGNED)
        return bool(ready and begun) and ready[-1] >= times(self.events, Action.ASSIGNED, Action.RESUMED)[-1]

    @property
    def span(self) -> tuple[float, float]:
        """The least and the most hours that it can come to, with its pauses."""
        if not (begun := times(self.events, Action.ASSIGNED)):
            return 0, inf
        least = hours(
            begun[0], (times(self.events, Action.READY) if self.finished else times(self.events, *TIMING))[-1]
        )
        return least, least if self.finished else inf

    @property
    def paused(self) -> float:
        """Hours. A pause lasts until the next event that is not one."""
        ends = times(self.events, Action.RESUMED, Action.READY)
        starts: dict[datetime, datetime] = {}
        for start in times(self.events, Action.PAUSED):
            # Of a `paused` and a `resumed` in the same second, the one that changes the state comes first.
            if end := next((end for end in ends if end > start or (end == start and end not in starts)), None):
                starts.setdefault(end, start)
        return fsum(hours(start, end) for end, start in starts.items())


@dataclass(frozen=True)
class Escalations:
    """Escalated answers, each at its longest wait."""

    in_time: int
    late: int
    waiting: int
    """Unresolved, and not yet due."""

    @property
    def rate(self) -> Rate:
        return Rate(self.in_time, self.in_time + self.late + self.waiting, "escalation")


class Work:
    def __init__(self, events: Iterable[Event]) -> None:
        self.events = distinct(events)
        answers, documents = defaultdict(list), defaultdict(list)
        for event in self.events:
            if event.action in TIMING:
                documents[event.arm, event.document].append(event)
            else:
                answers[event.document, event.answer or ""].append(event)
        self.drafts = [Draft(*key, seen) for key, seen in sorted(answers.items()) if any(e.grade for e in seen)]
        self.cycles = {arm: [Cycle(seen) for key, seen in documents.items() if key[0] is arm] for arm in Arm}
        self.reviews = [event for event in self.events if event.action not in TIMING]
        """The events that are about an answer."""
        self.documents = {draft.document for draft in self.drafts}
        self.expert_minutes = fsum(event.minutes or 0 for event in self.reviews)
        self.untimed = sum(event.minutes is None for event in self.reviews)
        self.synthetic = sum(event.synthetic for event in self.events)

    def share(self, *grades: Action) -> Rate:
        return Rate(sum(draft.grade in grades for draft in self.drafts), len(self.drafts), "answer")

    def escalations(self, allowed: float, day: date) -> Escalations:
        """An unresolved one is late once `day` has begun after its time ran out."""

        def overdue(start: datetime, end: datetime | None) -> bool:
            return hours(start, end or datetime(day.year, day.month, day.day, tzinfo=start.tzinfo)) > allowed

        escalated = [waits for draft in self.drafts if (waits := draft.waits())]
        timely = [waits for waits in escalated if not any(overdue(*wait) for wait in waits)]
        resolved = sum(all(end for _, end in waits) for waits in timely)
        return Escalations(resolved, len(escalated) - len(timely), len(timely) - resolved)

    def audit(self, seed: str) -> list[Draft]:
        """A tenth of the accepted and lightly edited answers, and all the others."""
        light = [(draft.document, draft.answer) for draft in self.drafts if draft.grade in LIGHT]
        drawn = set(sorted(light, key=lambda names: lot(seed, *names))[: share_of(len(light), AUDIT_SHARE)])
        return [draft for draft in self.drafts if draft.grade not in LIGHT or (draft.document, draft.answer) in drawn]
