"""Passes calls of a system to the workers of a cluster, for `--cluster`.

Each worker builds the system from its own copy of the workspace and its own environment variables, so that no API key
is sent over the network. A worker refuses to answer if its system, or one of the *watched* files that make up the
system, differs from the one on the machine where the command was started.

All turns of a conversation go to one worker. That worker chooses the conversation's id, so a first turn that the
cluster repeats on another worker starts a new session.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from evalgate.features.run.resuming import find_changed_files
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.redaction import Redactor
from evalgate.shared.execution.executor import Executor, WorkerLostError
from evalgate.shared.execution.job import Job
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import CallError, FatalError, Session, System, digest_definition

Request = dict[str, Any]
Reply = dict[str, Any]
SystemBuilder = Callable[[Workspace], System]

_SESSION_LOST = "the cluster lost the worker that held the conversation"
_opening_lock = Lock()


class _Order(NamedTuple):
    """What a worker is asked to do. Without a request, it gets ready, or ends the conversation."""

    request: Request | None = None
    has_more_turns: bool = False
    """Whether the worker keeps the session after its reply."""
    conversation: str | None = None
    """The session to go on with. None starts a new one."""


class _Result(NamedTuple):
    reply: Reply
    conversation: str = ""


_Channel = Callable[[_Order], _Result]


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
    return _RemoteSystem(system, executor.place_with_memory(job))


def find_worker_workspace(root: Path) -> Workspace:
    """Return a worker's workspace: the one at the same path, or else the folder in which the worker was started."""
    return Workspace(root if root.is_dir() else Path.cwd())


def _hash_system(system: System) -> str:
    """Return a hash of the system's definition and its address, since another host may serve another version."""
    return digest_definition([system.description.definition, system.description.command])


class _RemoteSystem(System):
    """Stands in for the system on the machine where the command was started, and sends each call to a worker."""

    def __init__(self, system: System, open_channel: Callable[[], _Channel]) -> None:
        super().__init__(system.description, system.timeout)
        self.may_keep_sessions = system.may_keep_sessions
        self.max_rounds = system.max_rounds
        self._open_channel = open_channel

    def open(self) -> None:
        """Have a worker build the system, so that a wrong set-up is reported before the first case."""
        self._open_channel()(_Order())

    def ask_once(self, request: Request) -> Reply:
        """Have any worker make one attempt at the request, and return the reply."""
        return _send_order(self._open_channel(), _Order(request)).reply

    def start_session(self) -> Session:
        """Return a conversation that one worker holds."""
        return _RemoteSession(self._open_channel())


class _RemoteSession(Session):
    """A conversation that a worker holds. Its id is known after the first reply."""

    def __init__(self, channel: _Channel) -> None:
        self.id = ""
        self._channel = channel
        self._is_open = False

    def send(self, request: Request) -> Reply:
        """Have the worker send one turn, and return the reply."""
        self._is_open = False  # After an error, the worker has ended the session itself.
        result = _send_order(self._channel, _Order(request, has_more_turns=True, conversation=self.id or None))
        self.id = result.conversation
        self._is_open = True
        return result.reply

    def close(self) -> None:
        """Have the worker end the session. If it is gone, so is the session."""
        if self._is_open:
            with suppress(CallError, FatalError):
                _send_order(self._channel, _Order(conversation=self.id))


def _send_order(channel: _Channel, order: _Order) -> _Result:
    try:
        return channel(order)
    except WorkerLostError:
        raise CallError(_SESSION_LOST) from None
    except EvalgateError as error:
        raise FatalError(str(error)) from None


@dataclass
class _WorkerJob(Job[_Order, _Result]):
    """Runs on a worker, where it builds the system once and then calls it."""

    build: SystemBuilder
    root: Path
    system_hash: str
    watch: tuple[str, ...]
    file_hashes: dict[str, str]
    _system: System | None = None
    _redactor: Redactor = field(default_factory=lambda: Redactor({}))
    _sessions: dict[str, Session] = field(default_factory=dict)
    """The conversations that wait for their next turn, by id."""

    def __call__(self, order: _Order) -> _Result:
        """Carry out an order. Secrets are removed from replies and errors."""
        try:
            system = self._open_system()
            start = time.monotonic()
            reply, conversation = self._carry_out(order, system)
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
        return _Result(dict(self._redactor.redact_value(reply)), conversation)

    def _carry_out(self, order: _Order, system: System) -> _Result:
        """Send the order's request, if it has one. Keep the session only if all went well and more turns follow."""
        session = self._sessions.pop(order.conversation, None) if order.conversation else system.start_session()
        if session is None:
            raise CallError(_SESSION_LOST)
        try:
            reply = session.send(order.request) if order.request else {}
        except BaseException:
            session.close()
            raise
        if order.has_more_turns:
            self._sessions[session.id] = session
        else:
            session.close()
        return _Result(reply, session.id)

    def close(self) -> None:
        """Close the system, if this worker opened it."""
        if self._system:
            self._system.close()
        while self._sessions:
            self._sessions.popitem()[1].close()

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
