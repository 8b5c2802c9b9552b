"""Turns collected answers into a finished run, whether they came from a file or from calling the system.

A run starts as a *draft* with a *header*, which says what was run and when. Its answers wait in a *journal*, a file. To
*seal* the run is to check the answers, write the results, and record a hash of every file so that none can change. A
*trial* is one attempt of the system at a case.
"""

import platform
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import build_run_results
from evalgate.features.run.views import RunView
from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Status
from evalgate.model.ruleset import OUTPUT
from evalgate.model.run import Origin, Run, Selection
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import check_outputs
from evalgate.shared.execution.executor import Executor, read_ahead
from evalgate.shared.loading import Suite
from evalgate.shared.phrases import list_some
from evalgate.shared.progress import Progress
from evalgate.shared.views import CaseView, RunInfo
from evalgate.store import git, integrity
from evalgate.store.drafts import RunDraft, lock_runs_folder
from evalgate.store.journal import Journal
from evalgate.store.pinned_texts import pin_texts
from evalgate.store.runs import read_case
from evalgate.store.watched import hash_untracked_hidden_files, hash_watched_files
from evalgate.store.workspace import Workspace


def new_header(
    workspace: Workspace, suite: Suite, name: str, trials: int, partial: Selection | None, **origin: Any
) -> Run:
    """Return the header of a new run. This is the one place where a run reads the clock.

    `origin` holds the fields of `Origin` that say where the answers come from.
    """
    commit, dirty = git.read_head_state(workspace.root)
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
        watched=hash_watched_files(workspace, suite.ruleset.watch),
        untracked=hash_untracked_hidden_files(workspace, suite.ruleset.watch),
    )


def check_journal(
    header: Run, suite: Suite, journal: Journal, executor: Executor
) -> Iterator[tuple[Case, bytes, CaseResult]]:
    """Check the answers in a journal. Yield each case of the suite with its JSON line and its result."""
    engine = Engine(suite.ruleset, suite.registry, header.created.date(), header.trials)
    cases_with_outputs = (
        (read_case(line), line, journal.read_outputs(case_id)) for case_id, line in suite.cases.items()
    )
    return check_outputs(engine, cases_with_outputs, header.cases, executor)


def seal_run(
    workspace: Workspace,
    draft: RunDraft,
    header: Run,
    suite: Suite,
    journal: Journal,
    progress: Progress,
    executor: Executor,
) -> RunView:
    """Check the journal's answers, store them with their results as a finished run, and return its summary.

    Each result is written as soon as it is known, so that few are in memory.
    """
    check_names = suite.ruleset.check_names()
    unknown_chunk_keys: dict[tuple[str, ...], str] = {}
    with draft.open_results_writer() as write_result:

        def check_and_write() -> Iterator[tuple[Case, bytes, CaseResult]]:
            case_results = check_journal(header, suite, journal, executor)
            for case, line, result in progress(case_results, "Checking", header.cases):
                write_result(result)
                check_names.update(*case.all_checks)
                for trial in result.trials:
                    if trial.unknown_chunk_keys:
                        unknown_chunk_keys.setdefault(trial.unknown_chunk_keys, case.id)
                yield case, line, result

        results = build_run_results(suite.ruleset, read_ahead(check_and_write()))
    header = header.model_copy(update={"revisions": catalog.find_revisions(check_names)})
    output_lines = (line for case_id in suite.cases for line in journal.read_lines(case_id))
    with lock_runs_folder(workspace):
        pin_texts(workspace, suite.sources)
        for lines in suite.pinned_lines().values():
            integrity.pin_input(workspace, lines)
        draft.seal(header, output_lines)
    with_findings = [case for case in results.cases.values() if case.findings]
    unanswered = [CaseView.of(case) for case in with_findings if _lacks_an_output(case)]
    unchecked = [CaseView.of(case) for case in with_findings if _has_a_broken_check(case)]
    info = RunInfo.of(header.name, header)
    notices = [_describe_unknown_chunks(*first) for first in islice(unknown_chunk_keys.items(), 1)]
    notices += suite.warnings
    return RunView(info, results.status_counts(), results.metrics(), unanswered, notices=notices, unchecked=unchecked)


def _describe_unknown_chunks(keys: tuple[str, ...], case_id: str) -> str:
    """Return the notice that `retrieved` has an unknown shape, with its keys and the first case that has it."""
    return (
        "`retrieved` has a format that evalgate does not know, "
        f"with the keys {list_some(keys)}, first in the case {case_id}. "
        "The checks that need it are left undecided. Give each chunk as {id, source, text}, or as its text alone."
    )


def _lacks_an_output(case: CaseState) -> bool:
    """Return whether some trial of the case has no output."""
    return any(finding.criterion == OUTPUT and finding.status is Status.ERROR for finding in case.findings)


def _has_a_broken_check(case: CaseState) -> bool:
    """Return whether the case has all its outputs, and a check that decides its status ended in an error."""
    has_error = any(finding.status is Status.ERROR and finding.severity.affects_status for finding in case.findings)
    return has_error and not _lacks_an_output(case)
