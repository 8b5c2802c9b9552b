"""Implements `runs`: lists the runs of a workspace from their headers alone, without verifying any hash."""

from pathlib import Path

from evalgate.features.queries.views.runs import RunsView
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.shared.views import RunInfo
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def list_runs(suite: str | None = None, *, workspace: Path | str = ".") -> RunsView:
    """Return all runs, or those of one suite, oldest first. Unfinished and damaged runs are included.

    Raises InputError for an unknown suite.
    """
    root = Workspace.find(workspace)
    runs = []
    for name in root.run_names():
        finished = root.has_finished_run(name)
        runs.append(RunInfo.of(name, read_unverified_header(root, name), finished))
    if suite:
        known_suites = sorted({*root.suites(), *(run.suite for run in runs if run.suite)})
        if suite not in known_suites:
            raise InputError(f"there is no suite `{suite}`. {suggest_known_word(suite, known_suites)}")
    if suite is not None:
        runs = [run for run in runs if run.suite == suite]
    return RunsView(sorted(runs, key=lambda run: run.created or ""))
