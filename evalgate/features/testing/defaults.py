"""Works out what the user left unsaid in `evalgate test`: the suite, the system, the baseline and what to resume."""

from dataclasses import replace
from pathlib import Path

from evalgate.features.gate.release import _choose_baseline
from evalgate.features.run.make_run import RunOptions
from evalgate.model.errors import InputError
from evalgate.model.run import Run
from evalgate.shared.phrases import format_command, list_some
from evalgate.store import scratch_runs
from evalgate.store.formats.entry import display_path
from evalgate.store.latest_run import list_finished_runs
from evalgate.store.releases import read_releases
from evalgate.store.runs import open_run, read_unverified_header
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace


def choose_suite(workspace: Workspace, *runs: str | None) -> str:
    """Return the workspace's only suite, or else that of the runs which the command names. Raise if it is unclear."""
    suites = sorted(workspace.suites())
    if not suites:
        raise InputError("there is no suite in cases/. Make one with `evalgate init --from SHEET`.")
    if len(suites) == 1:
        return suites[0]
    for run in filter(None, runs):
        header = read_unverified_header(workspace, run)
        if header:
            return header.suite
    raise InputError(
        f"there are several suites: {list_some(suites)}. Name one, as in `{format_command('test', suites[0])}`."
    )


def suggest_test_command(workspace: Workspace, suite: str, *options: str) -> str:
    """Return the shortest command that tests this suite. It names the suite only if the workspace has another."""
    arguments = [suite] if workspace.suites().keys() - {suite} else []
    return format_command("test", *arguments, *options)


def list_default_system_files(workspace: Workspace) -> list[Path]:
    """Return `system.yaml`, or else the files in `systems/`. If that is one file, `test` calls it by default."""
    files = list_system_files(workspace)
    return [path for path in files if path.parent == workspace.root] or files


def with_default_system(workspace: Workspace, options: RunOptions) -> RunOptions:
    """Return the options with `system.yaml`, or the only file in `systems/`, if they name no source of answers."""
    if options.source_count:
        return options
    candidates = list_default_system_files(workspace)
    if not candidates:
        raise InputError(
            "there is no system.yaml to say how to call your system. Write one with a line such as "
            "`python: bot.py:answer`, `command: node bot.js` or `url: http://localhost:8000/chat`, "
            "or give --python, --command, --system or --outputs."
        )
    if len(candidates) > 1:
        names = list_some([display_path(path) for path in candidates])
        raise InputError(f"there are several system files: {names}. Choose one with --system.")
    return replace(options, system=display_path(candidates[0]))


def choose_baseline(workspace: Workspace, suite: str, run: str, given: str | None) -> str | None:
    """Return the run to compare with: the one given, or else the one that releasing `run` would make the baseline."""
    if given:
        baseline_suite = open_run(workspace, given).header.suite
        if baseline_suite != suite:
            raise InputError(f"the baseline `{given}` is a run of the suite `{baseline_suite}`. Name one of `{suite}`.")
        return given
    release = read_releases(workspace).get(suite)
    return _choose_baseline(workspace, release, run) if release else None


def find_interrupted_test(workspace: Workspace, suite: str | None) -> Run | None:
    """Return the run of the newest test that was interrupted, unless a run of its suite has been finished since."""
    headers = [read_unverified_header(workspace, name) for name in scratch_runs.list_interrupted(workspace)]
    matching = [header for header in headers if header and suite in (None, header.suite)]
    if not matching:
        return None
    newest = max(matching, key=lambda header: header.created)
    is_superseded = any(run.created > newest.created for run in list_finished_runs(workspace, newest.suite))
    return None if is_superseded else newest
