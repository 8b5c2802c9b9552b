"""Takes business events in. A file with one faulty row stores nothing, and an event on record adds nothing."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from evalgate.decision.labels.authority import Authority
from evalgate.decision.withdrawals import Events
from evalgate.decision.work import distinct, merged
from evalgate.features.outcomes.consistency import disorder, gaps
from evalgate.features.outcomes.timestamps import Clock, zone_named
from evalgate.features.outcomes.views import EventIntakeView
from evalgate.features.review.signing import proven
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import limits
from evalgate.model.errors import Fault
from evalgate.model.outcomes import Action, DateOrder, Event, Happening
from evalgate.model.ruleset import Ruleset
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import refused, todays_ruleset
from evalgate.store import evidence
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.event_file import event_rows
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def events_of(run: StoredRun, ruleset: Ruleset) -> Events:
    ledger, authority = load_suite_evidence(run.workspace, run.header.suite).ledger, Authority(ruleset)
    return Events.of(run.digest, proven(ledger, authority), authority)


def import_outcomes(
    run: str,
    file: Path,
    *,
    timezone: str | None = None,
    date_order: DateOrder | None = None,
    synthetic: bool = False,
    dry_run: bool = False,
    workspace: Path | str = ".",
) -> EventIntakeView:
    place, faults = Workspace.find(workspace), list[Fault]()
    stored = open_run(place, run)
    rows = read_events(stored, file, timezone, date_order, faults, synthetic)
    events = events_of(stored, todays_ruleset(place, stored.header.suite))
    known = {event.key: event for event in distinct(events.standing)}
    told = distinct(event for _, event in rows)
    given = [event for event in told if event.content not in events.void] if events.void else told
    new = [event for event in given if event.key not in known]
    if not faults:  # A row that could not be read may be the one that another has to follow.
        entries = {event.key: entry for entry, event in rows}
        faults += [entries[event.key].fault(why) for event, why in disorder(new, [*known.values(), *new])]
    if faults:
        raise refused(faults)
    amended = [event for event in given if (old := known.get(event.key)) and merged(old, event) != old]
    path = evidence.add(place, stored.header.name, new + amended) if (new or amended) and not dry_run else None
    return EventIntakeView(
        run=stored.header.name,
        added=len(new),
        amended=len(amended),
        known=len(rows) - len(new) - len(amended) - (len(told) - len(given)),
        withdrawn=len(told) - len(given),
        critical=sum(event.critical for event in new),
        dry_run=dry_run,
        stored=shown(path) if path else None,
    )


def read_events(
    run: StoredRun,
    file: Path,
    timezone: str | None,
    order: DateOrder | None,
    faults: list[Fault],
    synthetic: bool = False,
) -> list[tuple[Entry, Event]]:
    clock, now = Clock(zone_named(timezone) if timezone else None, order), datetime.now(UTC).replace(microsecond=0)
    heading = {"format": FORMAT, "kind": "event", "suite": run.header.suite, "run": reference(run), "at": now}
    heading |= {"synthetic": True} if synthetic else {}
    rows = []
    for entry in event_rows(file, faults):
        if len(faults) >= limits.FAULTS:
            faults.append(entry.fault(f"reading stopped after {limits.FAULTS} faults. Mend those first."))
            break
        row = replace(entry, value={key: value for key, value in entry.value.items() if key != "at"})
        if said := row.to(Happening, faults):
            faults += [entry.fault(why, key) for key, why in gaps(said)]
            if said.action is Action.RESOLVED and ":" not in str(entry.value.get("at", ":")):
                faults.append(
                    entry.fault("has no time of day, so the wait would seem shorter than it was. Add it.", "at")
                )
        if (happened := _moment(entry, clock, faults)) and said:
            rows.append((entry, Event.model_validate(dict(said) | heading | {"happened": happened})))
    if not rows and not faults:
        faults.append(Fault("holds no events. Write one on each row.", shown(file)))
    return rows


def _moment(entry: Entry, clock: Clock, faults: list[Fault]) -> datetime | None:
    try:
        return clock.read(entry.value["at"])
    except KeyError:
        faults.append(entry.fault("is missing. Add the time of the event.", "at"))
    except ValueError as error:
        faults.append(entry.fault(str(error), "at"))
    return None
