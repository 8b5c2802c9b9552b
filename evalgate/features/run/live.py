"""Makes a run by calling the system under test, for `evalgate run` with `--command`, `--python` or `--system`.

A *run* is the stored, unchangeable record of a suite's answers and of what the checks found in them. Until it is
finished, or *sealed*, it is a *draft* whose answers are in a *journal* on disk, so that it can be resumed. A *trial* is
one attempt of the system at a case.
"""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from evalgate.features.run import resuming
from evalgate.features.run.connecting import Connection
from evalgate.features.run.conversing import TrialCaller
from evalgate.features.run.relay import relay_to_workers
from evalgate.features.run.sealing import new_header, seal_run
from evalgate.features.run.selection import select_cases
from evalgate.features.run.trials import FollowUpPlan, TrialRunner
from evalgate.features.run.user_player import find_user_model, open_user_player
from evalgate.features.run.views import RunView
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.redaction import REDACTION_MARK, Redactor
from evalgate.model.result import READING_CHECKS
from evalgate.model.run import Run
from evalgate.shared import phrases
from evalgate.shared.execution.choose import open_executor
from evalgate.shared.execution.executor import Executor
from evalgate.shared.loading import Suite, load_suite
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import drafts
from evalgate.store.journal import Journal
from evalgate.store.runs import StoredRun, open_run, read_output
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError, System
from evalgate.systems.calling import Caller

_PARALLEL_JOBS = 4
"""Few enough for a model on a laptop, and for the lowest rate limits of hosted ones."""


@dataclass(frozen=True)
class CallOptions:
    """How fast, and how persistently, a system is called."""

    jobs: int | None = None
    """The number of calls at one time. None leaves it to the system's file, or else to the default."""
    retries: int = 2
    """The number of further attempts after an error."""
    rate: float | None = None
    """The most calls in a minute."""
    parallel_if_safe: bool = False
    """Whether the default is several calls at one time, for a system that can take them. Otherwise it is one."""


def run_live(
    suite_name: str,
    connection: Connection,
    call_options: CallOptions,
    *,
    name: str,
    trials: int = 1,
    synthetic: bool = False,
    cases: Sequence[str] = (),
    slices: Sequence[str] = (),
    resume: bool = False,
    keep_from: str | None = None,
    cluster: str | None = None,
    folder: Path | str = ".",
    progress: Progress = no_progress,
    plan_follow_up: FollowUpPlan | None = None,
) -> RunView:
    """Call the system for each case of a suite, check its answers, and store them as the run `name`.

    `cases` and `slices` limit the run to a part of the suite. `resume` finishes an interrupted run of that name, and
    `keep_from` names an earlier run whose answers are reused. `folder` is any folder in the workspace.
    """
    workspace = Workspace.find(folder)
    local_system = connection.build_system(workspace)
    description = local_system.description
    drafts.require_unused_run_name(workspace, name)
    suite, partial = select_cases(load_suite(workspace, suite_name), cases, slices)
    redactor = Redactor(os.environ, description.command, description.secrets)
    user_model = find_user_model(workspace, suite)
    earlier_run = open_run(workspace, keep_from) if keep_from else None
    header = new_header(
        workspace,
        suite,
        name,
        trials,
        partial,
        kind=_origin_kind(synthetic, earlier_run),
        adapter=description.adapter,
        command=redactor.redact_message(description.command),
        model=redactor.redact_value(description.model),
        definition=description.definition,
        kept_from=keep_from,
        simulated_user=user_model.identity if user_model else None,
        file=connection.name_system_file(workspace) if connection.kind == "system" else None,
        first_trials=resuming.count_first_trials(earlier_run) if earlier_run else None,
    )
    if earlier_run and keep_from:
        resuming.require_same_system(earlier_run, header, keep_from)
        header = resuming.note_borrowed_system(earlier_run, header)
    build_on_worker = connection.relative_to(workspace).build_system
    with (
        open_user_player(workspace, suite, connection.timeout, call_options.retries) as player,
        open_executor(cluster) as executor,
        closing(relay_to_workers(local_system, executor, build_on_worker, workspace, suite.ruleset.watch)) as system,
    ):
        system.open()
        if player:
            redactor = Redactor(os.environ, description.command, description.secrets + player.secrets)
        caller = Caller(system, redactor, call_options.retries, call_options.rate, key_known_to_work=resume)
        jobs = _choose_jobs(call_options, local_system, executor)
        with drafts.lock_draft(workspace, name) as draft, resuming.suggest_resume_on_os_error(draft):
            header = resuming.begin_or_resume(workspace, draft, header, resume)
            with draft.open_journal() as journal:
                notices = []
                if earlier_run:
                    notices.append(resuming.copy_earlier_outputs(earlier_run, header, suite, journal))
                reads_for_meaning = not READING_CHECKS.isdisjoint(suite.ruleset.check_names())
                trial_caller = TrialCaller(caller, suite.registry, header.created.date(), player, reads_for_meaning)
                _run_trials(
                    TrialRunner(header, suite, journal, trial_caller, jobs, executor, progress, plan_follow_up), draft
                )
                _require_unchanged_watched_files(workspace, suite, header, draft)
                notices += _redaction_notices(suite, journal)
                view = seal_run(workspace, draft, header, suite, journal, progress, executor)
                return replace(view, notices=[*notices, *view.notices])


def _choose_jobs(call_options: CallOptions, system: System, executor: Executor) -> int:
    """Return the number of calls to make at one time: what the options say, or the system's file, or the default."""
    chosen = call_options.jobs or system.jobs
    if chosen:
        return chosen
    if call_options.parallel_if_safe and not executor.remote and system.takes_parallel_calls():
        return _PARALLEL_JOBS
    return executor.slots


def _origin_kind(synthetic: bool, earlier_run: StoredRun | None) -> str:
    """Return how the run's answers came about. A run that keeps another's answers is of the same kind as that one."""
    if synthetic:
        return "synthetic"
    return earlier_run.header.origin.kind if earlier_run else "live"


def _run_trials(runner: TrialRunner, draft: drafts.RunDraft) -> None:
    """Make the calls. After an error that no retry can help, keep the draft only if it holds some answers."""
    try:
        runner.run()
    except FatalError as error:
        if len(runner.journal) > 0:
            raise EvalgateError(f"{error} Then repeat the command with --resume.") from None
        draft.discard()
        raise InputError(str(error)) from None


def _require_unchanged_watched_files(workspace: Workspace, suite: Suite, header: Run, draft: drafts.RunDraft) -> None:
    """Discard the draft and raise if one of the system's files changed during the run.

    Nobody could tell which version of the system gave which answer.
    """
    current = hash_watched_files(workspace, suite.ruleset.watch, hidden=header.watched)
    changed = resuming.find_changed_files(header.watched, current)
    if changed:
        draft.discard()
        raise EvalgateError(f"the watched file {changed[0]} changed during the run. Start it again.")


def _redaction_notices(suite: Suite, journal: Journal) -> list[str]:
    """Return a notice that names the cases in whose answers a secret was replaced, if there are any."""
    case_ids = [case_id for case_id in suite.cases if _answer_was_redacted(journal, case_id)]
    if not case_ids:
        return []
    return [
        f"A secret was replaced with {REDACTION_MARK} in the answer to {phrases.list_some(case_ids)}. "
        "The checks read the answer without the secret."
    ]


def _answer_was_redacted(journal: Journal, case_id: str) -> bool:
    lines_with_mark = [line for line in journal.read_lines(case_id) if REDACTION_MARK.encode() in line]
    outputs = map(read_output, lines_with_mark)
    return any(REDACTION_MARK in str([output.output, output.messages]) for output in outputs)
