"""What an event has to say, and what has to come before it."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from evalgate.model.outcomes import GRADES, TIMING, Action, Arm, Event, Happening

_FOLLOWS = {
    Action.READY: (Action.ASSIGNED,),
    Action.PAUSED: (Action.ASSIGNED,),
    Action.RESUMED: (Action.PAUSED,),
    Action.RESOLVED: (Action.ESCALATE,),
    Action.CORRECTION: GRADES,
}


def gaps(row: Happening) -> Iterator[tuple[str, str]]:
    """Each key that is at fault for this action, and why."""
    if row.action in TIMING:
        if not row.arm:
            yield "arm", f"is missing, and `{row.action}` needs it. Write assisted or baseline."
        if row.answer:
            yield "answer", f"has no place in `{row.action}`, which is about a whole document. Remove it."
    else:
        for key in ("answer", "reviewer"):
            if not getattr(row, key):
                yield key, f"is missing, and `{row.action}` needs it. Add it."
        if row.arm is Arm.BASELINE:
            yield "arm", f"is baseline, but `{row.action}` is about a draft of the system. Mend or remove the row."
    if row.action is Action.CORRECTION and not row.severity:
        yield "severity", "is missing, and a correction needs it. Write minor, major or critical."
    if row.action is not Action.CORRECTION and row.severity:
        yield "severity", "belongs to a correction. Remove it, and let the action say how grave the fault was."


def disorder(new: Iterable[Event], every: Iterable[Event]) -> Iterator[tuple[Event, str]]:
    """The new events that come before what they must follow, among all the events of the run."""
    first: dict[tuple[str, str | None, Action], datetime] = {}
    for event in every:
        key = (*_subject(event), event.action)
        first[key] = min(first.get(key, event.happened), event.happened)
    for event in new:
        if not (needed := _FOLLOWS.get(event.action)):
            continue
        about = f"in the {event.arm} arm" if event.action in TIMING else f"for answer `{event.answer}`"
        before = "a review" if needed is GRADES else f"`{needed[0]}`"
        start = min((first[key] for action in needed if (key := (*_subject(event), action)) in first), default=None)
        if not start:
            remedy = "Check the names, or import that event with it."
            yield event, f"`{event.action}` comes before {before}: `{event.document}` has none {about}. {remedy}"
        elif event.happened < start:
            when = f"`{event.document}` has that {about} at {start:%Y-%m-%d %H:%M:%S} UTC"
            yield event, f"`{event.action}` comes before {before}: {when}. Mend the time."


def _subject(event: Event) -> tuple[str, str | None]:
    return event.document, event.arm if event.action in TIMING else event.answer
