"""Both ends of the exchange with another process. A job is sent to it once, and kept there."""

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

_ABANDONED = 3600
"""Seconds after which an unused job is taken to belong to a command that was killed."""
_LIBRARIES = ("jmespath", "jsonschema", "jsonschema-rs", "python-dateutil", "regex", "sentencex")
"""Those that decide something for a check."""


@dataclass
class _Kept:
    job: Job[Any, Any]
    used: float = field(default_factory=time.monotonic)


_kept: dict[str, _Kept] = {}
_lock = Lock()


class Sent(Generic[T, R]):
    """A job, called through something that has `serve` answer a message in another process."""

    def __init__(self, job: Job[T, R], exchange: Callable[[bytes], bytes]) -> None:
        self.key, self._exchange = uuid.uuid4().hex, exchange
        self._parcel = _software(), pickle.dumps(job)

    def __call__(self, item: T) -> R:
        reply = self._exchange(pickle.dumps((self.key, None, item)))
        result: R | Exception = pickle.loads(reply or self._exchange(pickle.dumps((self.key, self._parcel, item))))
        if isinstance(result, Exception):
            raise result
        return result


def serve(message: bytes) -> bytes:
    """Empty if the job has to be sent. An error is returned, as Dask would log a raised one with the message."""
    try:
        key, parcel, item = pickle.loads(message)
        with _lock:
            if key not in _kept:
                if not parcel:
                    return b""
                _keep(key, *parcel)
            kept = _kept[key]
            kept.used = time.monotonic()
        return pickle.dumps(kept.job(item))
    except Exception as error:
        return pickle.dumps(error)


def dismiss(keys: list[str]) -> None:
    for key in keys:
        if kept := _kept.pop(key, None):
            kept.job.close()


def _keep(key: str, software: dict[str, str], job: bytes) -> None:
    if differing := sorted({name for name, _ in software.items() ^ _software().items()}):
        name = differing[0]
        theirs, ours = _software().get(name, "none"), software.get(name, "none")
        raise InputError(
            f"a worker has another `{name}` ({theirs}) than this machine ({ours}). "
            "Install the same on every worker, and start them again."
        )
    dismiss([old for old, kept in _kept.items() if time.monotonic() - kept.used > _ABANDONED])
    _kept[key] = _Kept(pickle.loads(job))


@cache
def _software() -> dict[str, str]:
    """All that a finding depends on. Python brings the tables of Unicode. A plugin counts only if it loads."""
    versions = {"evalgate": VERSION, "python": platform.python_version().rpartition(".")[0]}
    return versions | {name: version(name) for name in _LIBRARIES} | catalog.revisions(catalog.catalog())
