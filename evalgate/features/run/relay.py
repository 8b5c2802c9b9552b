"""A system that a cluster's workers call. Each builds it from its own files and variables, so that no key travels."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.redaction import Redactor
from evalgate.shared.execution.executor import Executor
from evalgate.shared.execution.job import Job
from evalgate.store.watched import watched_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import CallError, FatalError, System, definition_of

Request = dict[str, Any]
Build = Callable[[Workspace], System]

_opening = Lock()


def relayed(
    system: System, executor: Executor, build: Build, workspace: Workspace, watch: Sequence[str] = ()
) -> System:
    """The system itself, unless the executor works elsewhere."""
    if not executor.remote:
        return system
    files = watched_files(workspace, watch)
    host = _Host(build, workspace.root, _identity(system), tuple(watch), files)
    return _Relay(system, executor.place(host))


def own_copy(root: Path) -> Workspace:
    """A worker's workspace is at the same path, or else is the folder in which the worker was started."""
    return Workspace(root if root.is_dir() else Path.cwd())


def _identity(system: System) -> str:
    """With its host, which the run records: another one may serve another version."""
    return definition_of([system.description.definition, system.description.command])


class _Relay(System):
    def __init__(self, system: System, host: Callable[[Request | None], Request]) -> None:
        super().__init__(system.description, system.timeout)
        self._host = host

    def open(self) -> None:
        self._host(None)

    def call(self, request: Request) -> Request:
        try:
            return self._host(request)
        except EvalgateError as error:
            raise FatalError(str(error)) from None


@dataclass
class _Host(Job[Request | None, Request]):
    """Makes one attempt at a request, or with None only gets ready."""

    build: Build
    root: Path
    identity: str
    watch: tuple[str, ...]
    files: dict[str, str]
    _system: System | None = None
    _redactor: Redactor = field(default_factory=lambda: Redactor({}))

    def __call__(self, request: Request | None) -> Request:
        try:
            system, start = self._opened(), time.monotonic()
            reply = system.call(request) if request else {}
            reply = {"latency_ms": round((time.monotonic() - start) * 1000)} | reply
            self._require_same_files()
        except EvalgateError as error:
            raise InputError(*(f"on a worker: {self._redactor.brief(str(f))}" for f in error.faults)) from None
        except FatalError as error:
            raise FatalError(self._redactor.brief(error.cause), self._redactor.value(error.remedy)) from None
        except CallError as error:
            error.args = (self._redactor.brief(str(error)),)
            raise
        return dict(self._redactor.value(reply))

    def close(self) -> None:
        if self._system:
            self._system.close()

    def _opened(self) -> System:
        with _opening:
            if not self._system:
                self._require_same_files()
                system = self.build(own_copy(self.root))
                told = system.description
                if _identity(system) != self.identity:
                    raise InputError("the system's file, or a variable in it, differs. Make it the same there.")
                self._redactor = Redactor(os.environ, told.command, told.secrets)
                system.open()
                self._system = system
            return self._system

    def _require_same_files(self) -> None:
        """Or else the run would pin one version of the system, and hold the answers of another."""
        found = watched_files(own_copy(self.root), self.watch)
        if differing := sorted({name for name, _ in found.items() ^ self.files.items()}):
            raise InputError(f"the watched file {differing[0]} differs. Bring the same files to every worker.")
