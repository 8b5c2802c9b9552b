"""Makes a run by calling the system under test."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from evalgate.checks.lookup import Sources
from evalgate.decision.case_status import case_state
from evalgate.features.run.connecting import Connection
from evalgate.features.run.relay import relayed
from evalgate.features.run.sealing import new_header, results_of, seal, select
from evalgate.features.run.views import RunView
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.redaction import MARK, Redactor
from evalgate.model.run import Run
from evalgate.model.source import Registry
from evalgate.model.verdict import CaseStatus, quantity
from evalgate.shared import phrases
from evalgate.shared.execution.choose import executor_at
from evalgate.shared.execution.executor import Executor
from evalgate.shared.loading import Suite, load_suite
from evalgate.shared.progress import Progress, silent
from evalgate.store import drafts
from evalgate.store.journal import Journal
from evalgate.store.runs import StoredRun, open_run, peek, read_case, read_output
from evalgate.store.watched import watched_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError
from evalgate.systems.calling import Call, Caller


@dataclass(frozen=True)
class Pace:
    jobs: int | None = None
    """Calls at one time. The executor has a default."""
    retries: int = 2
    rate: float | None = None
    """Calls a minute."""


def run_live(
    suite: str,
    connection: Connection,
    pace: Pace,
    *,
    name: str,
    trials: int = 1,
    synthetic: bool = False,
    cases: Sequence[str] = (),
    slices: Sequence[str] = (),
    resume: bool = False,
    keep_from: str | None = None,
    cluster: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> RunView:
    place = Workspace.find(workspace)
    system = connection.system(place)
    told = system.description
    drafts.refuse_taken(place, name)
    part, partial = select(load_suite(place, suite), cases, slices)
    redactor = Redactor(os.environ, told.command, told.secrets)
    earlier = open_run(place, keep_from) if keep_from else None
    header = new_header(
        *(place, part, name, trials, partial),
        kind="synthetic" if synthetic else earlier.header.origin.kind if earlier else "live",
        adapter=told.adapter,
        command=redactor.message(told.command),
        model=redactor.value(told.model),
        definition=told.definition,
        kept_from=keep_from,
    )
    if earlier:
        _refuse_differences(f"the outputs of `{keep_from}` cannot be kept", _system_changes(earlier.header, header))
    with (
        executor_at(cluster) as executor,
        closing(relayed(system, executor, connection.within(place).system, place, part.ruleset.watch)) as system,
    ):
        system.open()
        caller = Caller(system, redactor, pace.retries, pace.rate, proven=resume)
        with drafts.claim(place, name) as draft, _resumable(draft):
            header = _begin(place, draft, header, resume)
            with draft.journal() as journal:
                notices = _keep(earlier, header, part, journal) if earlier else []
                try:
                    _call(header, part, journal, caller, pace.jobs or executor.slots, executor, progress)
                except FatalError as error:
                    if len(journal):
                        raise EvalgateError(f"{error} Then repeat the command with --resume.") from None
                    draft.discard()
                    raise InputError(str(error)) from None
                if changed := _changed_files(header.watched, watched_files(place, part.ruleset.watch)):
                    draft.discard()  # Nobody can tell which version gave which answer.
                    raise EvalgateError(f"the watched file {changed[0]} changed during the run. Start it again.")
                notices += _leaks(part, journal)
                return replace(seal(place, draft, header, part, journal, progress, executor), notices=notices)


@contextmanager
def _resumable(draft: drafts.Draft) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if draft.target.exists():
            raise
        cause = f"{error.filename}: " * bool(error.filename) + str(error.strerror or error)
        raise EvalgateError(f"{cause}. The answers so far are kept: mend that, and add --resume.") from None


def request_for(case: Case, registry: Registry, day: date) -> dict[str, Any]:
    """All that a system is given. It never sees `expect`."""
    offered = map(Sources(registry, case, None, case.as_of or day).by_id, (passage.id for passage in case.sources))
    sources = [{"id": source.id, "text": source.texts[0]} for source in offered if source]
    return {"id": case.id, "input": case.input, "tenant": case.tenant, "scope": case.scope, "sources": sources}


def _begin(workspace: Workspace, draft: drafts.Draft, header: Run, resume: bool) -> Run:
    """A resumed run keeps the day on which it began, and is held to today's ruleset."""
    if not draft.begun:
        draft.discard()
        draft.begin(header)
        return header
    if not resume:
        raise InputError(f"`{header.name}` is an unfinished run. Add --resume to finish it, or choose another --name.")
    if not (old := peek(workspace, header.name)):
        raise InputError(f"the unfinished run `{header.name}` is damaged. Start again, with another --name.")
    same = {
        "the cases changed": old.inputs.cases == header.inputs.cases,
        "the sources changed": old.inputs.sources == header.inputs.sources,
        f"it began with `{old.origin.command}`": old.origin.command == header.origin.command,
        f"it began with --trials {old.trials}": old.trials == header.trials,
        "it began with another --from": old.origin.kept_from == header.origin.kept_from,
        "it began with --synthetic": old.origin.kind != "synthetic" or header.origin.kind == "synthetic",
    }
    changes = [change for change, holds in same.items() if not holds] + _system_changes(old, header)
    _refuse_differences(f"`{header.name}` cannot be resumed", changes)
    return header.model_copy(update={"created": old.created})


def _changed_files(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return sorted({name for name, _ in old.items() ^ new.items()})


def _system_changes(old: Run, new: Run) -> list[str]:
    changes = [f"the watched file {name} changed" for name in _changed_files(old.watched, new.watched)]
    if old.suite != new.suite:
        changes.append(f"it is a run of the suite `{old.suite}`")
    if old.origin.definition and new.origin.definition and old.origin.definition != new.origin.definition:
        changes.append("the system's file, a variable in it or --envelope changed")
    return changes


def _refuse_differences(what: str, changes: list[str]) -> None:
    if changes:
        raise InputError(f"{what}: {'; '.join(changes[:10])}. Undo that, or start a whole run with another --name.")


def _keep(earlier: StoredRun, header: Run, suite: Suite, journal: Journal) -> list[str]:
    """Takes over the outputs of each case that is still the same, and would be given the same sources."""

    def asked(case: Case, registry: Registry, run: Run) -> object:
        return case.model_dump(exclude={"meta", "slices"}), request_for(case, registry, run.created.date())

    kept = 0
    for old, _, outputs in earlier.answered():
        line = suite.cases.get(old.id)
        if line and asked(old, earlier.registry, earlier.header) == asked(read_case(line), suite.registry, header):
            kept += sum(not output.error for output in outputs)
            for output in outputs:
                if not journal.has(output.case, output.trial):
                    journal.append(output)
    journal.sync()
    old_command = earlier.header.origin.command
    other = f", which came from `{old_command}`" * (old_command != header.origin.command)
    return [f"Kept {quantity(kept, 'output')} of {earlier.header.name}{other}."]


def _leaks(suite: Suite, journal: Journal) -> list[str]:
    def leaked(case: str) -> bool:
        marked = (read_output(line) for line in journal.lines(case) if MARK.encode() in line)
        return any(MARK in str(output.output) for output in marked)

    cases = phrases.some(list(filter(leaked, suite.cases)))
    return [f"A secret was replaced with {MARK} in the answer to {cases}. Checks saw it replaced."] if cases else []


def _call(
    header: Run, suite: Suite, journal: Journal, caller: Caller, jobs: int, executor: Executor, progress: Progress
) -> None:
    """The planned trials first, and then more for each case that was not correct in one of them."""

    def calls(case: Case, count: int, again: bool) -> Iterator[Call]:
        done = {output.trial: output for output in journal.outputs(case.id)}
        request = request_for(case, suite.registry, header.created.date())
        for trial in range(1, max([count, *done]) + 1):
            if trial not in done:
                yield Call(request, trial)
            elif again and done[trial].error:
                yield Call(request, trial, (*done[trial].attempts, done[trial].error))

    def failing() -> Iterator[Case]:
        for case, _, result in results_of(header, suite, journal, executor):
            terminal = case_state(case, result, suite.ruleset).terminal
            if not terminal.correct and terminal is not CaseStatus.EXCLUDED:
                yield case

    def make(planned: Iterable[Call], label: str) -> None:
        if planned := list(planned):
            answers = executor.as_they_end(caller.answer, planned, jobs)
            for output in progress(answers, label, len(planned), lambda output: output.error):
                journal.append(output)
                journal.sync()

    trials = suite.ruleset.trials
    cases = ((case, max(header.trials, trials.planned(case))) for case in map(read_case, suite.cases.values()))
    make((call for case, count in cases for call in calls(case, count, again=True)), "Calling")
    if trials.failing > 1:
        make((call for case in failing() for call in calls(case, trials.failing, again=False)), "Retrying failures")
