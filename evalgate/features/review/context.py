"""Brings what people have said to bear on a run: the step that `gate`, `compare`, `show` and `review` share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import cast

from evalgate.checks.claims import Unreadable
from evalgate.checks.eligible_sources import eligible
from evalgate.checks.engine import Engine
from evalgate.decision.evidence_log import EvidenceLog, LazyEvidenceLog, Shelf
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import Subject
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.features.review.signing import proven
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import EvidenceError, InputError
from evalgate.model.labels import EvidenceRecord, Review, Signoff
from evalgate.model.output import Output
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset
from evalgate.model.values import read_day
from evalgate.shared.evaluating import engine_for
from evalgate.store import evidence
from evalgate.store.fact_cache import FactCache
from evalgate.store.runs import StoredRun, peek
from evalgate.store.workspace import Workspace, visible


@dataclass(frozen=True)
class SuiteEvidence:
    """The statements about one suite, by the file that holds them."""

    lines: dict[Path, list[evidence.Line]] = field(default_factory=dict)
    facts: FactCache = field(default_factory=FactCache)

    @cached_property
    def files(self) -> dict[Path, list[EvidenceRecord]]:
        return {path: _notes(lines) for path, lines in self.lines.items()}

    def signoffs(self) -> dict[Path, list[Signoff]]:
        notes = {path: _notes(line for line in lines if not line.outputs) for path, lines in self.lines.items()}
        return {path: [note for note in found if isinstance(note, Signoff)] for path, found in notes.items()}

    @cached_property
    def rejections(self) -> list[Review]:
        """Every `fail`, whether or not it counts."""
        notes = _notes(line for lines in self.lines.values() for line in lines if line.objects)
        return [note for note in notes if isinstance(note, Review) and note.verdict is Label.FAIL]

    @cached_property
    def ledger(self) -> EvidenceLog:
        every = [line for lines in self.lines.values() for line in lines]
        general = _notes([line for line in every if not line.outputs])

        def read(outputs: frozenset[str] | None) -> list[EvidenceRecord]:
            if outputs is None:
                return _notes(every)
            return general + _notes([line for line in every if not outputs.isdisjoint(line.outputs)] if outputs else ())

        name = _digest([GATE_REVISION, [[path.stem, lines[0].suite] for path, lines in self.lines.items() if lines]])
        return LazyEvidenceLog(Shelf(read, {line.case for line in every if line.outputs}, name, self.facts))


def load_suite_evidence(workspace: Workspace, suite: str, trust: bool = True) -> SuiteEvidence:
    """The later evidence of every run of the suite, and of runs that are gone. Any of it may carry over.

    Unless it is to `trust` the cache, that is neither read nor written.
    """
    workspace.fetch(workspace.reviews)
    files: dict[Path, list[evidence.Line]] = {}
    faults, runs, facts = [], set(workspace.run_names()), FactCache(workspace if trust else None)
    for folder in filter(Path.is_dir, visible(workspace.reviews)):
        header = peek(workspace, folder.name) if folder.name in runs else None
        if header and header.suite != suite:
            continue
        try:
            files |= evidence.skim(workspace, folder.name, facts)
        except EvidenceError as error:
            faults += error.faults
    if faults:
        raise EvidenceError(*faults)
    return SuiteEvidence(
        {path: [line for line in lines if line.suite == suite] for path, lines in files.items()}, facts
    )


def _notes(lines: Iterable[evidence.Line]) -> list[EvidenceRecord]:
    return cast(list[EvidenceRecord], [line.record for line in lines if line.suite is not None])


def today(typed: date | str | None = None) -> date:
    """The day of a decision: the one given, or else the clock's, in UTC."""
    try:
        return read_day(typed) if typed else datetime.now(UTC).date()
    except ValueError as error:
        raise InputError(str(error)) from None


def build_review_context(
    run: StoredRun,
    ruleset: Ruleset,
    ledger: EvidenceLog,
    day: date,
    roster: Ruleset | None = None,
    cases: Collection[str] | None = None,
) -> ReviewContext:
    """With `cases`, no review or judgement of another case is heard."""
    authority = Authority(ruleset, roster)
    heard = subjects(run, ruleset, ledger.cases if cases is None else cases)
    return ReviewContext(run.digest, day, authority, proven(ledger, authority), heard, run.header.origin.model)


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
