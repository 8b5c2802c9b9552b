"""Takes back events that were recorded in error, in a person's name and with a reason."""

from pathlib import Path

from evalgate.decision.withdrawals import refusal
from evalgate.features.outcomes.importing import read_events
from evalgate.features.outcomes.views import WithdrawalView, Withdrawn
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.owner_decisions import made
from evalgate.model.errors import Fault, InputError
from evalgate.model.outcomes import DateOrder, Event, Withdrawal
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import refused

_UNKNOWN = (
    "is no event on record for this run. Give its time, document, action, answer and reviewer as they were imported, "
    "with the same --timezone."
)


def withdraw(
    desk: OpenRun,
    file: Path,
    reviewer: str,
    reason: str,
    *,
    timezone: str | None = None,
    date_order: DateOrder | None = None,
    dry_run: bool = False,
) -> WithdrawalView:
    """A row that was withdrawn before adds nothing."""
    events, authority, faults = desk.hearing.events, desk.hearing.authority, list[Fault]()
    record = made(Withdrawal, desk, reviewer, reason, kind="withdrawal", run=reference(desk.run), events=())
    if why := authority.refusal(record.reviewer, None, day=desk.hearing.day):
        raise InputError(why)
    standing, gone = {event.key for event in events.standing}, {event.key for event, _ in events.withdrawn}
    named: dict[object, Event] = {}
    for entry, event in read_events(desk.run, file, timezone, date_order, faults):
        if event.key in standing:
            named[event.key] = event
            faults += [entry.fault(why)] if (why := refusal(record.reviewer, event, authority)) else []
        elif event.key not in gone:
            faults.append(entry.fault(_UNKNOWN))
    if faults:
        raise refused(faults)
    contents = sorted({event.content for event in events.standing if event.key in named})
    record = record.model_copy(update={"events": tuple(contents)})
    stored = desk.store([record]) if named and not dry_run else None
    return WithdrawalView(desk.run.header.name, [Withdrawn.of(e, record) for e in named.values()], dry_run, stored)
