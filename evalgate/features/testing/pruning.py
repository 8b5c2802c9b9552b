"""Deletes the runs of earlier tests that nothing needs, so that fifty tests do not leave fifty runs to commit.

Only *scratch runs* are deleted: those that `evalgate test` named itself, on this machine. Deleting one must change no
verdict and lose no evidence. So its judge's records move to the newest run, and in any doubt it is kept.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from evalgate.decision.run_results import RunResults
from evalgate.features.gate.other_runs import find_runs_of_same_system
from evalgate.features.review.open_run import load_open_run
from evalgate.model.errors import EvalgateError
from evalgate.model.judging import JudgeRecordBase
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import load_run_results
from evalgate.shared.progress import no_progress
from evalgate.store import deleting, evidence, git, scratch_runs
from evalgate.store.drafts import list_unfinished_runs, lock_runs_folder
from evalgate.store.files import list_visible
from evalgate.store.latest_run import list_finished_runs
from evalgate.store.releases import read_releases
from evalgate.store.runs import open_run, read_unverified_header
from evalgate.store.workspace import Workspace


def prune_scratch_runs(workspace: Workspace, newest_run: str, candidates: Collection[str]) -> list[str]:
    """Delete those of the candidates that are unneeded scratch runs of the newest run's suite. Return any notices.

    While another test is in progress nothing is deleted, since it may be reading those runs. The next test does it.
    """
    if not candidates:
        return []
    try:
        with lock_runs_folder(workspace):
            if not scratch_runs.list_tests_in_progress(workspace):
                _prune(workspace, newest_run, candidates)
    except (EvalgateError, OSError) as error:
        return [f"The runs of earlier tests were not cleared away: {error}"]
    return []


def _prune(workspace: Workspace, newest_run: str, candidates: Collection[str]) -> None:
    newest = read_unverified_header(workspace, newest_run)
    if not newest:  # A later test has deleted it, along with the candidates.
        return
    suite_runs = list_finished_runs(workspace, newest.suite)
    tracked_files = git.list_tracked_files(workspace.root, "runs", "reviews")
    needed = _find_runs_in_use(workspace, suite_runs) | {path.parent.name for path in tracked_files}
    names = [run.name for run in suite_runs if run.name in candidates and run.name not in needed]
    names = [name for name in names if scratch_runs.is_scratch(workspace, name)]
    with_evidence = _find_runs_that_evidence_needs(workspace, names)
    unneeded = _without_critical_runs(workspace, [name for name in names if name not in with_evidence])

    deleting.move_evidence(workspace, unneeded, newest_run)
    deleting.delete_runs(workspace, unneeded, tracked_files)
    for name in set(candidates) - set(workspace.run_names()):
        scratch_runs.unmark(workspace, name)  # The run is gone, so its marker has no use.


def _find_runs_in_use(workspace: Workspace, suite_runs: list[Run]) -> set[str | None]:
    """Return the runs in `release.yaml`, those that an unfinished run takes answers from, and the newest whole one."""
    names: set[str | None] = set()
    for release in read_releases(workspace).values():
        names.update((release.candidate, release.baseline))
    for draft in list_unfinished_runs(workspace):
        header = read_unverified_header(workspace, draft)
        if header:
            names.add(header.origin.kept_from)
    whole_runs = [run.name for run in suite_runs if not run.partial]
    return names.union(whole_runs[-1:])


def _find_runs_that_evidence_needs(workspace: Workspace, names: list[str]) -> set[str]:
    """Return those of the runs that hold, or are named in, any evidence other than a judge's.

    The files are searched as text, so that every way in which a record can lean on a run counts.
    """
    if not names:
        return set()
    needed: set[str] = set()
    for folder in list_visible(workspace.reviews):
        for path in list_visible(folder):
            content = path.read_bytes()
            concerned = {name for name in names if name == folder.name or name.encode() in content} - needed
            if concerned and not _holds_only_judge_records(path):
                needed |= concerned
    return needed


def _holds_only_judge_records(path: Path) -> bool:
    return all(isinstance(record, JudgeRecordBase) for record in evidence.read_file(path))


def _without_critical_runs(workspace: Workspace, names: list[str]) -> list[str]:
    """Return the runs, which are given from the oldest on, without those that the `reruns` condition must still see.

    That is each run that is damaged, or is the first with its watched files to fail some case critically. Such a run
    stops being a scratch run, so that later tests need not examine it again.
    """

    @cache
    def critical_failures(name: str) -> set[tuple[str, str]]:
        return _find_critical_failures(workspace, name)

    unneeded: list[str] = []
    for name in names:
        try:
            run = open_run(workspace, name)
            # `reruns` applies only where files are watched, and compares only runs that watched the same.
            unseen = set(critical_failures(name)) if run.header.watched else set()
            for other, header in find_runs_of_same_system(run).items():
                is_earlier = header is None or header.created <= run.header.created
                if unseen and is_earlier and other not in unneeded:
                    unseen -= critical_failures(other)
        except EvalgateError:
            continue
        if unseen:
            scratch_runs.keep(workspace, name)
        else:
            unneeded.append(name)
    return unneeded


def _find_critical_failures(workspace: Workspace, name: str) -> set[tuple[str, str]]:
    """Return ("now", case) for each critical failure of a run, and ("then", case) for each under the run's own rules.

    The second kind counts so that loosening a rule for one test does not get rid of the failure.
    """
    opened = load_open_run(name, workspace=workspace.root)
    failures = {("now", case) for case in _list_critical_cases(opened.review_state.after)}
    own_results = load_run_results(opened.run, opened.run.ruleset, no_progress)
    return failures | {("then", case) for case in _list_critical_cases(own_results)}


def _list_critical_cases(results: RunResults) -> tuple[str, ...]:
    return results.case_ids_where(lambda case: CaseStatus.CRITICAL_WRONG in case.trial_statuses)
