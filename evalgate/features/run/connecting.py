"""From what the user names to an adapter. Each adapter is imported only when it is chosen."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from evalgate.model.errors import InputError
from evalgate.store.workspace import Workspace
from evalgate.systems.base import System

Kind = Literal["command", "python", "system"]


@dataclass(frozen=True)
class Connection:
    kind: Kind
    target: str
    envelope: bool
    timeout: float
    folder: Path = field(default_factory=Path.cwd)
    """Where it was typed."""

    def within(self, workspace: Workspace) -> "Connection":
        """Means the same in any copy of the workspace."""
        return replace(self, folder=Path(os.path.relpath(self.folder, workspace.root)))

    def system(self, workspace: Workspace) -> System:
        """Starts nothing yet."""
        folder = workspace.root / self.folder
        if self.kind == "command":
            from evalgate.systems.command import Command

            return Command(self.target, self.envelope, self.timeout, folder)
        if self.kind == "python":
            from evalgate.systems.function import Function

            return Function(self.target, self.envelope, self.timeout, [folder, workspace.root])
        from evalgate.systems.system_file import read_system

        if self.envelope:
            raise InputError("--envelope is for --command and --python. A system file has `output` and other paths.")
        return read_system(folder / self.target, self.timeout)
