"""Brings what people have said to bear on a run: the step that `gate`, `compare`, `show` and `review` share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from evalgate.checks.claims import Unreadable
from evalgate.checks.engine import Engine
from evalgate.decision.ledger import Ledger
from evalgate.decision.reviewing.authority import Authority
from evalgate.decision.reviewing.consensus import Subject
from evalgate.decision.reviewing.reviewed import Hearing
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import EvidenceError, InputError
from evalgate.model.labels import Note
from evalgate.model.later import Later
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.values import read_day
from evalgate.store import later
from evalgate.store.runs import StoredRun, peek
from evalgate.store.workspace import Workspace, visible
from evalgate.workflows.evaluating import engine_for
from evalgate.workflows.judging.exhibits import eligible
from evalgate.workflows.signing import proven


@dataclass(frozen=True)
class Said:
    """The statements about one suite, by the file that holds them."""

    files: dict[Path, list[Note]]

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(record for records in self.files.values() for record in records)


def said_about(workspace: Workspace, suite: str) -> Said:
    """Reads the later evidence of every run of the suite, and of runs that are gone. Any of it may carry over."""
    files: dict[Path, list[Later]] = {}
    faults, runs = [], set(workspace.run_names())
    for folder in filter(Path.is_dir, visible(workspace.reviews)):
        header = peek(workspace, folder.name) if folder.name in runs else None
        if header and header.suite != suite:
            continue
        try:
            files |= later.read(workspace, folder.name)
        except EvidenceError as error:
            faults += error.faults
    if faults:
        raise EvidenceError(*faults)
    return Said(
        {path: [r for r in records if isinstance(r, Note) and r.suite == suite] for path, records in files.items()}
    )


def today(typed: date | str | None = None) -> date:
    """The day of a decision: the one given, or else the clock's, in UTC."""
    try:
        return read_day(typed) if typed else datetime.now(UTC).date()
    except ValueError as error:
        raise InputError(str(error)) from None


def hearing_for(run: StoredRun, ruleset: Ruleset, ledger: Ledger, day: date, roster: Ruleset | None = None) -> Hearing:
    authority = Authority(ruleset, roster)
    heard = subjects(run, ruleset, ledger.cases)
    return Hearing(run.digest, day, authority, proven(ledger, authority), heard, run.header.origin.model)


def subjects(run: StoredRun, ruleset: Ruleset, ids: Collection[str]) -> dict[str, Subject]:
    if not ids:
        return {}
    engine = engine_for(run, ruleset)
    return {case.id: subject(engine, case, outputs) for case, _, outputs in run.answered() if case.id in ids}


def subject(engine: Engine, case: Case, outputs: Sequence[Output]) -> Subject:
    """Latency, cost and `meta` are no part of what a reviewer judges."""
    answered = [output for output in outputs if not output.error]
    sources, shown = set[str](), set[tuple[str, ...]]()
    for answer in (engine.read(case, output) for output in answered):
        found = [answer.sources.by_id(name) for name in (*(passage.id for passage in case.sources), *case.expect.cites)]
        try:
            found += [cited for _, _, cited in answer.citations()]
        except (Unreadable, TimeoutError):
            found += answer.sources.offered()
        sources |= {_digest([s.id, s.texts, [_less(e.written(), "meta") for e in s.entries]]) for s in found if s}
        if engine.ruleset.judge:
            shown.add(_digests(excerpt.text for excerpt in eligible(answer)))
    calls = (None if o.tool_calls is None else [call.written() for call in o.tool_calls] for o in answered)
    context = [_less(case.written(), "meta", "slices"), sorted(sources), _digests(calls)]
    return Subject(_digests(output.output for output in answered), _digest(context), _digest(sorted(shown)))


def _less(written: dict[str, object], *keys: str) -> dict[str, object]:
    return {key: value for key, value in written.items() if key not in keys}


def _digest(value: object) -> str:
    return canonical.digest(canonical.line(value))


def _digests(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(sorted(set(map(_digest, values))))
