"""Checks that imported business events are complete, and that they come in a possible order.

An event is either about one answer, such as `accept` or `correction`, or times the work on a whole document, such as
`assigned` or `ready`. A timing event names its arm: `assisted` for work with the system, and `baseline` for work
without it. For example, a `correction` needs a severity, and has to come after a review of the same answer.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from evalgate.model.outcomes import GRADES, TIMING_ACTIONS, Action, Arm, Event, EventRow
from evalgate.model.traits import to_comparable_value

# Each of these actions must follow at least one of the actions listed for it. `GRADES` are the actions of a review.
_PREREQUISITES = {
    Action.READY: (Action.ASSIGNED,),
    Action.PAUSED: (Action.ASSIGNED,),
    Action.RESUMED: (Action.PAUSED,),
    Action.RESOLVED: (Action.ESCALATE,),
    Action.CORRECTION: GRADES,
}


class _Subject(NamedTuple):
    """What an event is about: a document in one arm, or one answer of a document."""

    document: str
    arm_or_answer: str | None


def find_field_errors(row: EventRow) -> Iterator[tuple[str, str]]:
    """Yield the name and an error message for each field that the row's action needs and lacks, or must not have."""
    if row.action in TIMING_ACTIONS:
        if not row.arm:
            yield "arm", f"is missing, and `{row.action}` needs it. Write assisted or baseline."
        if row.answer:
            yield "answer", f"cannot be used with `{row.action}`, which is about a whole document. Remove it."
    else:
        for field in ("answer", "reviewer"):
            if not getattr(row, field):
                yield field, f"is missing, and `{row.action}` needs it. Add it."
        if row.arm is Arm.BASELINE:
            yield "arm", f"is baseline, but `{row.action}` is about a draft of the system. Correct or remove the row."
    if row.action is Action.CORRECTION and not row.severity:
        yield "severity", "is missing, and a correction needs it. Write minor, major or critical."
    if row.action is not Action.CORRECTION and row.severity:
        yield "severity", "is only for a correction. Remove it: the action already says how serious the mistake was."


def find_order_errors(new_events: Iterable[Event], all_events: Iterable[Event]) -> Iterator[tuple[Event, str]]:
    """Yield each new event whose prerequisite is missing or happens later, with an error message.

    `all_events` are those of the whole run, including the new ones.
    """
    first_times: dict[tuple[_Subject, Action], datetime] = {}
    for event in all_events:
        key = (_get_subject(event), event.action)
        if key not in first_times or event.happened < first_times[key]:
            first_times[key] = event.happened

    for event in new_events:
        prerequisites = _PREREQUISITES.get(event.action)
        if not prerequisites:
            continue
        subject = _get_subject(event)
        times = [first_times[subject, action] for action in prerequisites if (subject, action) in first_times]
        earliest = min(times, default=None)
        if earliest is None or event.happened < earliest:
            yield event, _describe_order_error(event, earliest)


def find_trait_errors(new_events: Iterable[Event], stored_events: Iterable[Event]) -> Iterator[tuple[int, str]]:
    """Yield the position of each new event that gives a document's trait a second value, with an error message."""
    values: dict[tuple[Arm, str, str], str] = {}
    for position, event in [*((None, event) for event in stored_events), *enumerate(new_events)]:
        for trait, value in (event.traits or {}).items():
            known = values.setdefault((event.arm or Arm.ASSISTED, event.document, trait), value)
            if position is not None and to_comparable_value(known) != to_comparable_value(value):
                remedy = "Give it one value. To change a stored one, withdraw its event first."
                yield position, f"`{event.document}` has {trait} `{known}` already, not `{value}`. {remedy}"


def _describe_order_error(event: Event, prerequisite_time: datetime | None) -> str:
    prerequisites = _PREREQUISITES[event.action]
    prerequisite = "a review" if prerequisites is GRADES else f"`{prerequisites[0]}`"
    subject = f"in the {event.arm} arm" if event.action in TIMING_ACTIONS else f"for answer `{event.answer}`"
    if prerequisite_time is None:
        detail = f"has none {subject}. Check the names, or import that event with it."
    else:
        detail = f"has that {subject} at {prerequisite_time:%Y-%m-%d %H:%M:%S} UTC. Correct the time."
    return f"`{event.action}` comes before {prerequisite}: `{event.document}` {detail}"


def _get_subject(event: Event) -> _Subject:
    return _Subject(event.document, event.arm if event.action in TIMING_ACTIONS else event.answer)
