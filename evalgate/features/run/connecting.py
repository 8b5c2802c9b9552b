"""Builds the adapter that calls the system under test, from the option that the user gave.

There is one adapter for each of `--command`, `--python` and `--system`. Each is imported only when it is chosen.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from evalgate.model.errors import InputError
from evalgate.store.workspace import Workspace
from evalgate.systems.base import Request, System

AdapterKind = Literal["command", "python", "system"]
"""The name of the option by which the user named the system."""


@dataclass(frozen=True)
class Connection:
    """How to reach the system under test. It holds no secret, so it can be sent to a cluster's workers."""

    kind: AdapterKind
    target: str
    """The option's value: a command line, `module:function`, or the path of a system file."""
    envelope: bool
    """Whether a reply is a whole output record, and not just the answer."""
    timeout: float
    """The seconds that one call may take."""
    folder: Path = field(default_factory=Path.cwd)
    """The folder in which the user typed the command."""
    interpreter: str | None = None
    """The Python that runs a function, if it is not evalgate's own."""
    function: Callable[[Request], Any] | None = None
    """The callable that `evalgate.test` was given, which takes the place of `target`. It never goes to a cluster."""

    def relative_to(self, workspace: Workspace) -> "Connection":
        """Return a copy whose folder is relative to the workspace, so that it means the same in any copy of it."""
        return replace(self, folder=Path(os.path.relpath(self.folder, workspace.root)))

    def name_system_file(self, workspace: Workspace) -> str:
        """Return the system file's path in the workspace, or only its name if it lies outside."""
        path = (workspace.root / self.folder / self.target).resolve()
        root = workspace.root.resolve()
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name

    def build_system(self, workspace: Workspace) -> System:
        """Return the adapter for the system. It starts no process and opens no connection yet.

        Raises InputError for options that do not fit the kind of system.
        """
        if self.function is not None:
            from evalgate.systems.in_process import InProcessSystem

            return InProcessSystem(self.function, self.envelope, self.timeout)
        folder = workspace.root / self.folder
        if self.kind == "command":
            from evalgate.systems.command import CommandSystem

            return CommandSystem(self.target, self.envelope, self.timeout, folder)
        if self.kind == "python":
            from evalgate.systems.function import FunctionSystem

            return FunctionSystem(
                self.target, self.envelope, self.timeout, [folder, workspace.root], interpreter=self.interpreter
            )
        from evalgate.systems.system_file import load_system

        if self.envelope:
            raise InputError(
                "--envelope is for --command and --python. A system file has `envelope`, or `output` and other paths."
            )
        return load_system(folder / self.target, self.timeout, workspace.root)
