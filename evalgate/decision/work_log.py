"""Derives from a log of events what became of each answer and each document in real work.

These are the business outcomes. An event says that a person accepted, edited or escalated one of the system's answers,
or that work on a whole document was assigned, paused, resumed or ready. A document belongs to an arm: `assisted` if the
system helped with it, or `baseline` if not. Neither the order of the events nor a repeated one changes any result. An
escalation hands a question on to someone else, and stays open until it is resolved.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from math import fsum, inf

from evalgate.decision.labels.sampling import share_rounded_up, shuffle_sort_key
from evalgate.model.outcomes import GRADES, TIMING_ACTIONS, Action, Arm, Event
from evalgate.model.verdict import Rate

LIGHT_GRADES = (Action.ACCEPT, Action.MINOR_EDIT)
"""The grades of answers that needed little or no work."""
_AUDIT_SHARE = 0.1
"""This share of those answers is drawn for an audit."""
_SECONDS_PER_HOUR = 3600


def merge_events(one: Event, other: Event) -> Event:
    """Merge two records of the same event. Where they differ, the longer time and the longer text are kept."""
    recorded_minutes = [event.minutes for event in (one, other) if event.minutes is not None]
    return one.model_copy(
        update={
            "minutes": max(recorded_minutes, default=None),
            "synthetic": one.synthetic or other.synthetic,
            "reason": _longer_text(one.reason, other.reason),
            "difference": _longer_text(one.difference, other.difference),
            "traits": _merge_traits(one.traits, other.traits),
            "timing": _longer_text(one.timing, other.timing),
        }
    )


def _merge_traits(one: dict[str, str] | None, other: dict[str, str] | None) -> dict[str, str] | None:
    if not one or not other:
        return other or one
    return {trait: _longer_text(one.get(trait), other.get(trait)) or "" for trait in one | other}


def _longer_text(one: str | None, other: str | None) -> str | None:
    # A tie goes to the later text in the alphabet, so that the order of the two does not matter.
    return max(one, other, key=lambda text: (len(text or ""), text or ""))


def deduplicate_events(events: Iterable[Event]) -> list[Event]:
    """Return the events in the order of time, with all records of the same event merged into one."""
    by_key: dict[object, Event] = {}
    for event in events:
        key = event.key
        by_key[key] = merge_events(by_key[key], event) if key in by_key else event
    return sorted(by_key.values(), key=lambda event: event.key)


def hours_between(start: datetime, end: datetime) -> float:
    """Return the number of hours from `start` to `end`."""
    return (end - start).total_seconds() / _SECONDS_PER_HOUR


def _times_of(events: Iterable[Event], *actions: Action) -> list[datetime]:
    """Return when each event with one of these actions happened."""
    return [event.happened for event in events if event.action in actions]


@dataclass(frozen=True)
class AnswerHistory:
    """One answer that the system drafted, with its events in the order of time. At least one event grades it."""

    document: str
    answer: str
    """The answer's id within its document."""
    events: list[Event]

    @cached_property
    def worst_event(self) -> Event:
        """Return the event that gives the answer its worst grade."""
        grading_events = [event for event in self.events if event.grade]
        return max(grading_events, key=lambda event: GRADES.index(event.grade))

    @property
    def grade(self) -> Action:
        """Return the worst grade that the answer got, from `accept` down to `critical`."""
        return self.worst_event.grade or self.worst_event.action

    @property
    def escaped_review(self) -> bool:
        """Return whether the answer's worst error was missed in its review, and found by a later correction."""
        return all(event.action is not self.grade for event in self.events)

    def escalation_periods(self) -> list[tuple[datetime, datetime | None]]:
        """Return when each escalation of the answer began, and when it was resolved, or None if it is still open."""
        resolutions = _times_of(self.events, Action.RESOLVED)
        periods = []
        for start in _times_of(self.events, Action.ESCALATE):
            end = next((resolved for resolved in resolutions if resolved >= start), None)
            periods.append((start, end))
        return periods


@dataclass(frozen=True)
class DocumentCycle:
    """The work on one document in one arm, from `assigned` to `ready`, with its events in the order of time."""

    events: list[Event]

    @property
    def document(self) -> str:
        """Return the document's name."""
        return self.events[0].document

    @property
    def finished(self) -> bool:
        """Return whether the document was assigned and is ready. Work that is taken up again is unfinished again."""
        ready = _times_of(self.events, Action.READY)
        if not ready or not _times_of(self.events, Action.ASSIGNED):
            return False
        last_start = _times_of(self.events, Action.ASSIGNED, Action.RESUMED)[-1]
        return ready[-1] >= last_start

    @property
    def hours_range(self) -> tuple[float, float]:
        """Return the least and the most hours that the work can come to, pauses included.

        The two are equal once it is finished. Until then the most is infinite.
        """
        assigned = _times_of(self.events, Action.ASSIGNED)
        if not assigned:
            return 0, inf
        if self.finished:
            total = hours_between(assigned[0], _times_of(self.events, Action.READY)[-1])
            return total, total
        return hours_between(assigned[0], _times_of(self.events, *TIMING_ACTIONS)[-1]), inf

    @property
    def paused_hours(self) -> float:
        """Return the hours for which the work was paused. A pause lasts until the next `resumed` or `ready`."""
        ends = _times_of(self.events, Action.RESUMED, Action.READY)
        start_by_end: dict[datetime, datetime] = {}
        for start in _times_of(self.events, Action.PAUSED):
            for end in ends:
                # Of a `paused` and a `resumed` in the same second, the one that changes the state comes first.
                if end > start or (end == start and end not in start_by_end):
                    start_by_end.setdefault(end, start)
                    break
        return fsum(hours_between(start, end) for end, start in start_by_end.items())


@dataclass(frozen=True)
class Escalations:
    """The numbers of escalated answers, by whether they were resolved in time. Each counts with its longest wait."""

    in_time: int
    late: int
    waiting: int
    """Unresolved, and not yet due."""

    @property
    def rate(self) -> Rate:
        """Return the share of escalated answers that were resolved in time."""
        return Rate(self.in_time, self.in_time + self.late + self.waiting, "escalation")


class WorkLog:
    """The events of one run, grouped by answer and by document, with their totals."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.events = deduplicate_events(events)
        self.answer_events = [event for event in self.events if event.action not in TIMING_ACTIONS]
        """The events that are about one answer, as opposed to the timing of a whole document."""
        self.answers = _group_by_answer(self.answer_events)
        """The answers that some event grades."""
        self.cycles = _group_by_document(event for event in self.events if event.action in TIMING_ACTIONS)
        """The work on each document, by arm."""
        self.documents = {draft.document for draft in self.answers}
        """The names of the documents that have a graded answer."""
        self.expert_minutes = fsum(event.minutes or 0 for event in self.answer_events)
        """The time that people recorded for their work on answers."""
        self.untimed = sum(event.minutes is None for event in self.answer_events)
        """The number of events about an answer that record no time."""
        self.synthetic = sum(event.synthetic for event in self.events)
        """The number of events that are marked as made up."""

    @cached_property
    def traits(self) -> dict[tuple[Arm, str], dict[str, str]]:
        """Return the traits of each document that has any, by its arm and name. Of two values, the earlier counts."""
        traits: dict[tuple[Arm, str], dict[str, str]] = {}
        for event in self.events:
            if event.traits:
                key = (event.arm or Arm.ASSISTED, event.document)
                traits[key] = event.traits | traits.get(key, {})
        return traits

    def grade_rate(self, *grades: Action) -> Rate:
        """Return the share of the graded answers that have one of these grades."""
        return Rate(sum(draft.grade in grades for draft in self.answers), len(self.answers), "answer")

    def count_escalations(self, allowed_hours: float, day: date) -> Escalations:
        """Count the escalated answers by whether they were resolved within the allowed time.

        An unresolved one is late if its time ran out before `day` began.
        """

        def is_late(start: datetime, end: datetime | None) -> bool:
            start_of_day = datetime(day.year, day.month, day.day, tzinfo=start.tzinfo)
            return hours_between(start, end or start_of_day) > allowed_hours

        in_time = late = waiting = 0
        for draft in self.answers:
            periods = draft.escalation_periods()
            if not periods:
                continue
            if any(is_late(start, end) for start, end in periods):
                late += 1
            elif any(end is None for _, end in periods):
                waiting += 1
            else:
                in_time += 1
        return Escalations(in_time=in_time, late=late, waiting=waiting)

    def draw_audit_sample(self, seed: str) -> list[AnswerHistory]:
        """Return the answers to audit: a seeded tenth of the accepted and lightly edited ones, and all the others."""
        light = [(draft.document, draft.answer) for draft in self.answers if draft.grade in LIGHT_GRADES]
        shuffled = sorted(light, key=lambda names: shuffle_sort_key(seed, *names))
        drawn = set(shuffled[: share_rounded_up(len(light), _AUDIT_SHARE)])
        return [
            draft
            for draft in self.answers
            if draft.grade not in LIGHT_GRADES or (draft.document, draft.answer) in drawn
        ]


def _group_by_answer(events: Iterable[Event]) -> list[AnswerHistory]:
    """Return each answer that some event grades, sorted by document and id."""
    grouped: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in events:
        grouped[event.document, event.answer or ""].append(event)
    return [
        AnswerHistory(document, answer, answer_events)
        for (document, answer), answer_events in sorted(grouped.items())
        if any(event.grade for event in answer_events)
    ]


def _group_by_document(events: Iterable[Event]) -> dict[Arm, list[DocumentCycle]]:
    """Return the work on each document, for each arm."""
    grouped: dict[tuple[Arm | None, str], list[Event]] = defaultdict(list)
    for event in events:
        grouped[event.arm, event.document].append(event)
    cycles: dict[Arm, list[DocumentCycle]] = {arm: [] for arm in Arm}
    for (arm, _), document_events in grouped.items():
        if arm is not None:
            cycles[arm].append(DocumentCycle(document_events))
    return cycles
