"""Runs jobs on an existing Dask cluster, for `run --cluster` and `judge --cluster`.

A job is a picklable function, such as one that checks a batch of answers or calls the system under test. When a
worker dies, Dask itself gives its work to another, unless the work is tied to that worker.
"""

import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any

from evalgate.model.errors import EvalgateError, InputError
from evalgate.shared.execution.executor import Executor, WorkerLostError, split_batches
from evalgate.shared.execution.job import Job, R, T
from evalgate.shared.execution.worker import JobProxy, close_jobs

_CONNECT_SECONDS = 10
_POLL_SECONDS = 2
_SILENCED_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application", "asyncio")
"""Dask gives each a level of its own. Its event loop logs a traceback for a result that Ctrl-C cancels on its way."""


class Cluster(Executor):
    """An executor that sends every job to the workers of a Dask cluster."""

    remote = True

    def __init__(self, client: Any, max_seconds_without_workers: float = 120) -> None:
        """Wrap a connected `distributed.Client`."""
        self._client = client
        self._pool = client.get_executor(pure=False)
        self._max_seconds_without_workers = max_seconds_without_workers
        self._job_keys: list[str] = []
        self.slots = max(sum(client.nthreads().values()), 1)

    def place(self, job: Job[T, R]) -> Callable[[T], R]:
        """Return a function that runs the job on one of the cluster's workers, and waits for its result."""
        return self._build_proxy(job)

    def place_with_memory(self, job: Job[T, R]) -> Callable[[], Callable[[T], R]]:
        """Return a function that opens channels to the job. A channel stays with the worker of its first item."""
        proxy = self._build_proxy(job)

        def open_channel() -> Callable[[T], R]:
            address = None

            def send(message: bytes) -> bytes:
                nonlocal address
                reply, replying_address = self._send_to_worker(message, address)
                if reply:  # An empty reply only asks for the job.
                    address = replying_address
                return reply

            return proxy.with_sender(send)

        return open_channel

    def compute(self, job: Job[Sequence[T], list[R]], items: Iterable[T], total: int) -> Iterator[tuple[T, R]]:
        """Yield each item with its result, in order. The workers get the items in batches."""
        return self._compute_in_parallel(self.place(job), split_batches(items), self.slots)

    def close(self) -> None:
        """Tell every worker to close and forget the jobs that this executor sent."""
        with suppress(Exception):  # The cluster may be gone, and the work is done or has failed already.
            self._client.run(close_jobs, self._job_keys, on_error="ignore")

    def _build_proxy(self, job: Job[T, R]) -> JobProxy[T, R]:
        proxy = JobProxy(job, lambda message: self._send_to_worker(message)[0])
        self._job_keys.append(proxy.key)
        return proxy

    def _send_to_worker(self, message: bytes, address: str | None = None) -> tuple[bytes, str]:
        """Have the worker at an address, or else any, handle a `JobProxy`'s message. Return its reply and address."""

        # A local function is pickled by value, so the scheduler does not need evalgate to be installed.
        def serve(message: bytes) -> tuple[bytes, str]:
            from distributed import get_worker

            from evalgate.shared.execution import worker

            return worker.handle_message(message), get_worker().address

        try:
            pool = self._client.get_executor(pure=False, workers=[address]) if address else self._pool
            return self._wait_for_reply(pool.submit(serve, message), address)
        except ImportError as error:
            raise InputError(f"a worker lacks `{error.name}`. Install the same evalgate on every worker.") from None
        except (EvalgateError, WorkerLostError):
            raise
        except Exception as error:  # Dask has many errors for a lost scheduler, and one for a task that kills workers.
            raise EvalgateError(f"the cluster gave up on the work ({type(error).__name__}). See its logs.") from None

    def _wait_for_reply(self, future: Future[tuple[bytes, str]], address: str | None) -> tuple[bytes, str]:
        """Return the future's result. Raise if the worker at `address` is gone, or there has long been no worker."""
        limit = self._max_seconds_without_workers
        worker_last_seen = time.monotonic()
        while not wait([future], _POLL_SECONDS).done:
            workers = self._client.nthreads()
            if address and address not in workers:
                future.cancel()
                raise WorkerLostError
            if workers:
                worker_last_seen = time.monotonic()
            elif time.monotonic() - worker_last_seen > limit:
                raise EvalgateError(f"the cluster has had no worker for {limit:g} seconds. Start one.")
        return future.result()


@contextmanager
def connect_to_cluster(address: str) -> Iterator[Cluster]:
    """Connect to the Dask scheduler at this address, and yield an executor for its cluster.

    Raises InputError if Dask is not installed or no scheduler answers.
    """
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs the `cluster` extra. In a clone of evalgate, run: pip install '.[cluster]'"
        ) from None
    for name in _SILENCED_LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
    try:
        if not address.strip():  # Given no address, Dask would start a cluster of its own.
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
