"""From what the user names to an adapter. Each adapter is imported only when it is chosen."""

from pathlib import Path
from typing import Literal

from evalgate.model.errors import InputError
from evalgate.store.workspace import Workspace
from evalgate.systems.base import System

Kind = Literal["command", "python", "system"]


def connect(kind: Kind, target: str, *, envelope: bool, timeout: float, workspace: Path | str = ".") -> System:
    """Starts nothing yet."""
    if kind == "command":
        from evalgate.systems.command import Command

        return Command(target, envelope, timeout)
    if kind == "python":
        from evalgate.systems.function import Function

        return Function(target, envelope, timeout, [Path.cwd(), Workspace.find(workspace).root])
    from evalgate.systems.system_file import read_system

    if envelope:
        raise InputError("--envelope is for --command and --python. A system file has `output` and other paths.")
    return read_system(Path(target), timeout)
