"""From what the user names to an adapter. Each adapter is imported only when it is chosen."""

from dataclasses import dataclass, field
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
    """Where it was typed. On a machine that has no such folder, the workspace stands in."""

    def system(self, workspace: Workspace) -> System:
        """Starts nothing yet."""
        folder = self.folder if self.folder.is_dir() else workspace.root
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
