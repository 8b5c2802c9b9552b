"""Implements both ends of the protocol by which a job is called in a worker: another process, here or on a cluster.

The calling end is `JobProxy`, and the worker's end is `handle_message`. A message is a pickled tuple of the job's key,
the job's payload or None, and one item. The payload is sent only to a worker that asks for it, and the worker then
keeps the job under its key. A worker refuses a job if its software differs from the caller's.
"""

import copy
import pickle
import platform
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from threading import Lock
from typing import Any, Generic

from evalgate.checks import catalog
from evalgate.model.errors import InputError
from evalgate.model.version import VERSION
from evalgate.shared.execution.job import Job, R, T

_UNKNOWN_JOB = b""
"""The reply by which a worker asks for the job's payload."""
_ABANDONED_AFTER_SECONDS = 3600
"""A job that is unused for this long is taken to belong to a command that was killed."""
_CHECK_LIBRARIES = ("jmespath", "jsonschema-rs", "python-dateutil", "regex", "sentencex")
"""The libraries whose version can change what a check finds."""


@dataclass
class _LoadedJob:
    job: Job[Any, Any]
    last_used: float = field(default_factory=time.monotonic)


_loaded_jobs: dict[str, _LoadedJob] = {}
"""In a worker, the jobs that it has been sent, by key."""
_loaded_jobs_lock = Lock()


class JobProxy(Generic[T, R]):
    """Stands in for a job: calling it runs the job in a worker."""

    def __init__(self, job: Job[T, R], send: Callable[[bytes], bytes]) -> None:
        """Pickle the job. `send` must have a worker call `handle_message` on a message, and return the reply."""
        self.key = uuid.uuid4().hex
        self._send = send
        self._payload = (_software_versions(), pickle.dumps(job))

    def with_sender(self, send: Callable[[bytes], bytes]) -> "JobProxy[T, R]":
        """Return a proxy for the same job, whose messages go through another `send`."""
        proxy = copy.copy(self)
        proxy._send = send
        return proxy

    def __call__(self, item: T) -> R:
        """Return the job's result for the item, or raise the exception that it raised in the worker."""
        reply = self._send(pickle.dumps((self.key, None, item)))
        if reply == _UNKNOWN_JOB:
            reply = self._send(pickle.dumps((self.key, self._payload, item)))
        result: R | Exception = pickle.loads(reply)
        if isinstance(result, Exception):
            raise result
        return result


def handle_message(message: bytes) -> bytes:
    """In a worker, run the job that a message names on its item, and return the pickled result.

    The reply is empty if the worker does not have the job yet. An exception is pickled and returned like a result,
    since Dask would log a raised one together with the message.
    """
    try:
        key, payload, item = pickle.loads(message)
        with _loaded_jobs_lock:
            if key not in _loaded_jobs:
                if not payload:
                    return _UNKNOWN_JOB
                caller_versions, pickled_job = payload
                _require_same_software(caller_versions)
                _close_abandoned_jobs()
                _loaded_jobs[key] = _LoadedJob(pickle.loads(pickled_job))
            loaded = _loaded_jobs[key]
            loaded.last_used = time.monotonic()
        return pickle.dumps(loaded.job(item))
    except Exception as error:
        return pickle.dumps(error)


def close_jobs(keys: list[str]) -> None:
    """In a worker, close and forget the jobs with these keys. An unknown key is ignored."""
    for key in keys:
        loaded = _loaded_jobs.pop(key, None)
        if loaded:
            loaded.job.close()


def _close_abandoned_jobs() -> None:
    cutoff = time.monotonic() - _ABANDONED_AFTER_SECONDS
    close_jobs([key for key, loaded in _loaded_jobs.items() if loaded.last_used < cutoff])


def _require_same_software(caller_versions: dict[str, str]) -> None:
    """Raise InputError if this worker's software differs from the caller's, since its findings could differ too."""
    worker_versions = _software_versions()
    for name in sorted(caller_versions.keys() | worker_versions.keys()):
        worker_version = worker_versions.get(name, "none")
        caller_version = caller_versions.get(name, "none")
        if worker_version != caller_version:
            raise InputError(
                f"a worker has another `{name}` ({worker_version}) than this machine ({caller_version}). "
                "Install the same on every worker, and start them again."
            )


@cache
def _software_versions() -> dict[str, str]:
    """Return the version of everything that a check's finding depends on, by name.

    Python's minor version counts because it brings the tables of Unicode. A plugin counts only if it loads.
    """
    versions = {"evalgate": VERSION, "python": platform.python_version().rpartition(".")[0]}
    library_versions = {name: version(name) for name in _CHECK_LIBRARIES}
    return versions | library_versions | catalog.find_revisions(catalog.list_usable_checks())
