"""Finds the workspace that an import writes to, and makes sure that its run can have the name that was asked for."""

from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.store import drafts
from evalgate.store.workspace import Workspace


def find_or_start_workspace() -> Workspace:
    """Return the workspace around the current folder, or else treat the current folder as a new one."""
    try:
        return Workspace.find(".")
    except InputError:
        return Workspace(Path().resolve())


def require_free_run_name(workspace: Workspace, name: str) -> None:
    """Raise InputError if a run has this name, whether it is finished or not."""
    drafts.require_unused_run_name(workspace, name)
    if name in workspace.run_names():
        raise InputError(f"`{name}` is an unfinished run. Choose another --name.")
