"""Imports business events from a JSONL, CSV or xlsx file, for `evalgate outcomes import`.

An event says what a person did in real work with an answer or a document, such as accepting or correcting it. Events
are stored with the run of the version that was used. If any row has an error, nothing is stored. A row that repeats a
stored event adds nothing, so a file can be imported twice.
"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from evalgate.decision.labels.authority import Authority
from evalgate.decision.withdrawals import RunEvents
from evalgate.decision.work_log import deduplicate_events, merge_events
from evalgate.features.outcomes.consistency import find_field_errors, find_order_errors, find_trait_errors
from evalgate.features.outcomes.timestamps import TimestampParser, parse_time_zone
from evalgate.features.outcomes.views import EventImportView
from evalgate.features.review.signing import verify_signatures
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import limits
from evalgate.model.errors import InputProblem
from evalgate.model.outcomes import Action, DateOrder, Event, EventRow
from evalgate.model.ruleset import Ruleset
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.loading import combine_problems, load_current_ruleset
from evalgate.store import evidence
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.event_file import read_event_rows
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace

_TIME_COLUMN = "at"


def load_run_events(run: StoredRun, ruleset: Ruleset) -> RunEvents:
    """Return the run's stored events, split into those that count and those that were withdrawn.

    The ruleset says who may withdraw an event, and whose withdrawals have to be signed.
    """
    evidence_log = load_suite_evidence(run.workspace, run.header.suite).log
    authority = Authority(ruleset)
    return RunEvents.collect(run.digest, verify_signatures(evidence_log, authority), authority)


def import_outcomes(
    run: str,
    file: Path,
    *,
    timezone: str | None = None,
    date_order: DateOrder | None = None,
    synthetic: bool = False,
    dry_run: bool = False,
    workspace: Path | str = ".",
) -> EventImportView:
    """Store the file's events for the named run, and return how many were new, amended or known.

    `timezone` and `date_order` apply to times that are ambiguous without them. `synthetic` marks every event as made
    up. If any row is invalid, this raises an error that lists the problems, and stores nothing.
    """
    found_workspace = Workspace.find(workspace)
    stored_run = open_run(found_workspace, run)
    errors: list[InputProblem] = []
    ruleset = load_current_ruleset(found_workspace, stored_run.header.suite)
    rows = read_events(stored_run, ruleset, file, timezone, date_order, errors, synthetic)
    recorded = load_run_events(stored_run, ruleset)
    # The order is checked only afterwards, since an unreadable row may be the one that another has to follow.
    if errors:
        raise combine_problems(errors)

    known = {event.key: event for event in deduplicate_events(recorded.active)}
    in_file = deduplicate_events(event for _, event in rows)
    not_withdrawn = in_file
    if recorded.withdrawn_digests:  # Hashing the content of every event is slow, and mostly nothing was withdrawn.
        not_withdrawn = [event for event in in_file if event.row_digest not in recorded.withdrawn_digests]
    new = []
    amended = []
    for event in not_withdrawn:
        previous = known.get(event.key)
        if previous is None:
            new.append(event)
        elif merge_events(previous, event) != previous:
            amended.append(event)

    entries = {event.key: entry for entry, event in rows}
    for event in new:
        if event.is_postdated:
            message = f"is in the future, at {event.happened:%Y-%m-%d %H:%M} UTC. Check its date and its time zone."
            errors.append(entries[event.key].error_at(message, _TIME_COLUMN))
    for event, message in find_order_errors(new, [*known.values(), *new]):
        errors.append(entries[event.key].error_at(message))
    counted_keys = {event.key for event in not_withdrawn}
    counted_rows = [(entry, event) for entry, event in rows if event.traits and event.key in counted_keys]
    for position, message in find_trait_errors((event for _, event in counted_rows), known.values()):
        errors.append(counted_rows[position][0].error_at(message))
    if errors:
        raise combine_problems(errors)

    stored_path = None
    if (new or amended) and not dry_run:
        stored_path = evidence.add(found_workspace, stored_run.header.name, new + amended)
    withdrawn_count = len(in_file) - len(not_withdrawn)
    return EventImportView(
        run=stored_run.header.name,
        added=len(new),
        amended=len(amended),
        known=len(rows) - len(new) - len(amended) - withdrawn_count,
        withdrawn=withdrawn_count,
        critical=sum(event.is_critical for event in new),
        dry_run=dry_run,
        stored=display_path(stored_path) if stored_path else None,
    )


def read_events(
    run: StoredRun,
    ruleset: Ruleset,
    file: Path,
    timezone: str | None,
    date_order: DateOrder | None,
    errors: list[InputProblem],
    synthetic: bool = False,
) -> list[tuple[Entry, Event]]:
    """Return each readable row of the file with the event that it describes, and append all problems to `errors`.

    The row's entry knows its place in the file, so that a caller can report further errors against it.
    """
    parser = TimestampParser(parse_time_zone(timezone) if timezone else None, date_order)
    # In a stored record, `at` is the time of the import. The row's own time is stored as `happened`.
    imported_at = datetime.now(UTC).replace(microsecond=0)
    common = {
        "format": FORMAT,
        "kind": "event",
        "suite": run.header.suite,
        "run": reference_to_run(run),
        "at": imported_at,
    }
    if synthetic:
        common["synthetic"] = True

    rows = []
    traits = ruleset.outcomes.match if ruleset.outcomes else None
    for entry in read_event_rows(file, errors, traits or ()):
        if len(errors) >= limits.FAULTS:
            errors.append(entry.error_at(f"reading stopped after {limits.FAULTS} errors. Fix those first."))
            break
        fields = _parse_fields(entry, errors)
        happened = _parse_time(entry, parser, errors)
        if fields and happened:
            rows.append((entry, Event.model_validate(dict(fields) | common | {"happened": happened})))
    if not rows and not errors:
        errors.append(InputProblem("holds no events. Write one on each row.", display_path(file)))
    return rows


def _parse_fields(entry: Entry, errors: list[InputProblem]) -> EventRow | None:
    """Return all of a row but its time, or None if it cannot be read. Append its problems to `errors`."""
    without_time = {column: value for column, value in entry.value.items() if column != _TIME_COLUMN}
    fields = replace(entry, value=without_time).validate_as(EventRow, errors)
    if not fields:
        return None
    for column, message in find_field_errors(fields):
        errors.append(entry.error_at(message, column))
    lacks_time_of_day = _TIME_COLUMN in entry.value and ":" not in str(entry.value[_TIME_COLUMN])
    if fields.action is Action.RESOLVED and lacks_time_of_day:
        message = "has no time of day, so the wait would seem shorter than it was. Add it."
        errors.append(entry.error_at(message, _TIME_COLUMN))
    return fields


def _parse_time(entry: Entry, parser: TimestampParser, errors: list[InputProblem]) -> datetime | None:
    """Return when a row's event happened, or else append the problem to `errors` and return None."""
    if _TIME_COLUMN not in entry.value:
        errors.append(entry.error_at("is missing. Add the time of the event.", _TIME_COLUMN))
        return None
    try:
        return parser.parse(entry.value[_TIME_COLUMN])
    except ValueError as error:
        errors.append(entry.error_at(str(error), _TIME_COLUMN))
        return None
