"""An existing Dask cluster. Dask itself repeats the work of a worker that dies."""

import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from typing import Any

from evalgate.model.errors import EvalgateError, InputError
from evalgate.shared.execution.executor import Executor, batches
from evalgate.shared.execution.job import Job, R, T
from evalgate.shared.execution.worker import Sent, dismiss

_CONNECT_SECONDS, _LOOK_SECONDS = 10, 2
_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application", "asyncio")
"""Dask gives each a level of its own. Its event loop logs a traceback for a result that Ctrl-C cancels on its way."""


class Cluster(Executor):
    remote = True

    def __init__(self, client: Any, patience: float = 120) -> None:
        """It gives up once the cluster has had no worker for `patience` seconds."""
        self._client, self._pool, self._patience = client, client.get_executor(pure=False), patience
        self._keys: list[str] = []
        self.slots = max(sum(client.nthreads().values()), 1)

    def place(self, job: Job[T, R]) -> Callable[[T], R]:
        sent = Sent(job, self._exchange)
        self._keys.append(sent.key)
        return sent

    def compute(self, job: Job[Sequence[T], list[R]], items: Iterable[T], total: int) -> Iterator[tuple[T, R]]:
        return self._spread(self.place(job), batches(items), self.slots)

    def close(self) -> None:
        with suppress(Exception):  # The cluster may be gone, and the work is done or has failed already.
            self._client.run(dismiss, self._keys, on_error="ignore")

    def _exchange(self, message: bytes) -> bytes:
        def serve(message: bytes) -> bytes:
            """A local function travels by value, so that the scheduler needs no evalgate."""
            from evalgate.shared.execution import worker

            return worker.serve(message)

        try:
            future, staffed = self._pool.submit(serve, message), time.monotonic()
            while not wait([future], _LOOK_SECONDS).done:
                if self._client.nthreads():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > self._patience:
                    raise EvalgateError(f"the cluster has had no worker for {self._patience:g} seconds. Start one.")
            return bytes(future.result())
        except ImportError as error:
            raise InputError(f"a worker lacks `{error.name}`. Install the same evalgate on every worker.") from None
        except EvalgateError:
            raise
        except Exception as error:  # Dask has many for a lost scheduler, and one for a task that kills its workers.
            raise EvalgateError(f"the cluster gave up on the work ({type(error).__name__}). See its logs.") from None


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs the `cluster` extra. In a clone of evalgate, run: pip install '.[cluster]'"
        ) from None
    for name in _LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
    try:
        if not address.strip():  # Dask would start a cluster of its own.
            raise ValueError
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            "--cluster: no Dask scheduler answers at that address. Give one like tcp://HOST:8786."
        ) from None
    with client:
        cluster = Cluster(client)
        try:
            yield cluster
        finally:
            cluster.close()
