"""Finds the run that a command means when the user names none."""

from evalgate.model.errors import InputError
from evalgate.model.run import Run
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def list_finished_runs(workspace: Workspace, suite: str | None = None) -> list[Run]:
    """Return the headers of the finished runs, of one suite or of all, from the oldest to the newest."""
    names = [name for name in workspace.run_names() if workspace.has_finished_run(name)]
    headers = [read_unverified_header(workspace, name) for name in names]
    readable = [header for header in headers if header and suite in (None, header.suite)]
    return sorted(readable, key=lambda header: (header.created, header.name))


def find_latest_run(workspace: Workspace) -> str:
    """Return the name of the newest finished run. Raise InputError if there is none."""
    runs = list_finished_runs(workspace)
    if not runs:
        raise InputError("there is no run yet. Make one with `evalgate test`.")
    return runs[-1].name
