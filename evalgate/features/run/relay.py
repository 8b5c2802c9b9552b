"""Passes calls of a system to the workers of a cluster, for `--cluster`.

Each worker builds the system from its own copy of the workspace and its own environment variables, so that no API key
is sent over the network. A worker refuses to answer if its system, or one of the *watched* files that make up the
system, differs from the one on the machine where the command was started.
"""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from evalgate.features.run.resuming import find_changed_files
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.redaction import Redactor
from evalgate.shared.execution.executor import Executor
from evalgate.shared.execution.job import Job
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import CallError, FatalError, System, digest_definition

Request = dict[str, Any]
Reply = dict[str, Any]
SystemBuilder = Callable[[Workspace], System]

_opening_lock = Lock()


def relay_to_workers(
    system: System, executor: Executor, build: SystemBuilder, workspace: Workspace, watch: Sequence[str] = ()
) -> System:
    """Return a system whose calls are made on the executor's workers. Without a cluster, return `system` itself.

    `build` makes the same system on a worker, and `watch` holds the patterns of the watched files.
    """
    if not executor.remote:
        return system
    file_hashes = hash_watched_files(workspace, watch)
    job = _WorkerJob(build, workspace.root, _hash_system(system), tuple(watch), file_hashes)
    return _RemoteSystem(system, executor.place(job))


def find_worker_workspace(root: Path) -> Workspace:
    """Return a worker's workspace: the one at the same path, or else the folder in which the worker was started."""
    return Workspace(root if root.is_dir() else Path.cwd())


def _hash_system(system: System) -> str:
    """Return a hash of the system's definition and its address, since another host may serve another version."""
    return digest_definition([system.description.definition, system.description.command])


class _RemoteSystem(System):
    """Stands in for the system on the machine where the command was started, and sends each call to a worker."""

    def __init__(self, system: System, call_worker: Callable[[Request | None], Reply]) -> None:
        super().__init__(system.description, system.timeout)
        self._call_worker = call_worker

    def open(self) -> None:
        """Have a worker build the system, so that a wrong set-up is reported before the first case."""
        self._call_worker(None)

    def call(self, request: Request) -> Reply:
        """Have a worker make one attempt at the request, and return the reply."""
        try:
            return self._call_worker(request)
        except EvalgateError as error:
            raise FatalError(str(error)) from None


@dataclass
class _WorkerJob(Job[Request | None, Reply]):
    """Runs on a worker, where it builds the system once and then calls it."""

    build: SystemBuilder
    root: Path
    system_hash: str
    watch: tuple[str, ...]
    file_hashes: dict[str, str]
    _system: System | None = None
    _redactor: Redactor = field(default_factory=lambda: Redactor({}))

    def __call__(self, request: Request | None) -> Reply:
        """Make one attempt at a request, or with None only get ready. Secrets are removed from replies and errors."""
        try:
            system = self._open_system()
            start = time.monotonic()
            reply = system.call(request) if request else {}
            reply = {"latency_ms": round((time.monotonic() - start) * 1000)} | reply
            self._require_same_files()
        except EvalgateError as error:
            messages = [f"on a worker: {self._redactor.redact_and_shorten(str(problem))}" for problem in error.faults]
            raise InputError(*messages) from None
        except FatalError as error:
            raise FatalError(
                self._redactor.redact_and_shorten(error.cause), self._redactor.redact_value(error.remedy)
            ) from None
        except CallError as error:
            error.args = (self._redactor.redact_and_shorten(str(error)),)
            raise
        return dict(self._redactor.redact_value(reply))

    def close(self) -> None:
        """Close the system, if this worker opened it."""
        if self._system:
            self._system.close()

    def _open_system(self) -> System:
        """Return this worker's system. The first call builds it, and checks that it is the one that the run records."""
        with _opening_lock:
            if not self._system:
                self._require_same_files()
                system = self.build(find_worker_workspace(self.root))
                if _hash_system(system) != self.system_hash:
                    raise InputError("the system's file, or a variable in it, differs. Make it the same there.")
                self._redactor = Redactor(os.environ, system.description.command, system.description.secrets)
                system.open()
                self._system = system
            return self._system

    def _require_same_files(self) -> None:
        """Raise if the worker's watched files differ from ours.

        Otherwise the run would record one version of the system, and hold the answers of another.
        """
        # A worker's copy need not be a git repository, so it is told which hidden files count.
        own_hashes = hash_watched_files(find_worker_workspace(self.root), self.watch, hidden=self.file_hashes)
        differing = find_changed_files(self.file_hashes, own_hashes)
        if differing:
            raise InputError(f"the watched file {differing[0]} differs. Bring the same files to every worker.")
