"""What every new run goes through, wherever its outputs came from."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.decision.case_status import labels_of
from evalgate.decision.run_results import stand
from evalgate.features.run.views import RunView
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest
from evalgate.model.result import CaseResult, Status
from evalgate.model.ruleset import OUTPUT
from evalgate.model.run import Origin, Run, Selection
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import checked
from evalgate.shared.execution.executor import Executor, read_ahead
from evalgate.shared.loading import Suite
from evalgate.shared.progress import Progress
from evalgate.shared.views import CaseView, RunInfo
from evalgate.store import git, hashed
from evalgate.store.drafts import Draft
from evalgate.store.journal import Journal
from evalgate.store.runs import read_case
from evalgate.store.watched import watched_files
from evalgate.store.workspace import Workspace


def select(suite: Suite, ids: Sequence[str], slices: Sequence[str]) -> tuple[Suite, Selection | None]:
    """The cases with one of the ids, and those in the slices: any value of one key, and all of the keys."""
    if not ids and not slices:
        return suite, None
    ids = [part.strip() for typed in ids for part in ([typed] if typed in suite.cases else typed.split(","))]
    if unknown := [case for case in ids if case not in suite.cases]:
        raise InputError(*(f"the suite has no case `{case}`. {suggest(case, suite.cases)}" for case in unknown))
    chosen = {*ids, *(_in_slices(suite, slices) if slices else ())}
    if len(chosen) == len(suite.cases):
        return suite, None
    part = replace(suite, cases={case: line for case, line in suite.cases.items() if case in chosen})
    return part, Selection(ids=tuple(sorted(set(ids))), slices=tuple(sorted(set(slices))), of=len(suite.cases))


def _in_slices(suite: Suite, slices: Sequence[str]) -> list[str]:
    labels = {case: set(labels_of(read_case(line))) for case, line in suite.cases.items()}
    known = sorted(set[str]().union(*labels.values()))
    if unknown := [label for label in slices if label not in known]:
        raise InputError(*(f"no case is in the slice `{label}`. {suggest(label, known)}" for label in unknown))
    keys = {label.partition("=")[0] for label in slices}
    found = [case for case, own in labels.items() if {label.partition("=")[0] for label in own & {*slices}} == keys]
    if not found:
        raise InputError("no case is in all of those slices at once. Give fewer.")
    return found


def new_header(
    workspace: Workspace, suite: Suite, name: str, trials: int, partial: Selection | None, **origin: Any
) -> Run:
    """The one place where a run reads the clock."""
    commit, dirty = git.head(workspace.root)
    versions = {"evalgate": VERSION, "python": platform.python_version()}
    return Run(
        format=FORMAT,
        name=name,
        suite=suite.name,
        created=datetime.now(UTC),
        origin=Origin(commit=commit, dirty=dirty, versions=versions, **origin),
        inputs=suite.digests(),
        cases=len(suite.cases),
        trials=trials,
        partial=partial,
        watched=watched_files(workspace, suite.ruleset.watch),
    )


def results_of(
    header: Run, suite: Suite, journal: Journal, executor: Executor
) -> Iterator[tuple[Case, bytes, CaseResult]]:
    engine = Engine(suite.ruleset, suite.registry, header.created.date(), header.trials)
    answered = ((read_case(line), line, journal.outputs(case)) for case, line in suite.cases.items())
    return checked(engine, answered, header.cases, executor)


def seal(
    workspace: Workspace,
    draft: Draft,
    header: Run,
    suite: Suite,
    journal: Journal,
    progress: Progress,
    executor: Executor,
) -> RunView:
    """Checks the answers as their results are written, so that few are in memory."""
    names = suite.ruleset.check_names()
    with draft.results() as write:

        def results() -> Iterator[tuple[Case, bytes, CaseResult]]:
            for case, line, result in progress(results_of(header, suite, journal, executor), "Checking", header.cases):
                write(result)
                names.update(*case.checks)
                yield case, line, result

        standing = stand(suite.ruleset, read_ahead(results()))
    for lines in suite.pinned_lines().values():
        hashed.pin(workspace, lines)
    header = header.model_copy(update={"revisions": catalog.revisions(names)})
    draft.seal(header, (line for case in suite.cases for line in journal.lines(case)))
    unanswered = [
        CaseView.of(case)
        for case in standing.cases.values()
        if any(finding.criterion == OUTPUT and finding.status is Status.ERROR for finding in case.findings)
    ]
    return RunView(RunInfo.of(header.name, header), standing.terminals(), standing.metrics(), unanswered, [])
