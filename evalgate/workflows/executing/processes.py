"""More processes on this machine. They come from loky, which does not run the caller's script again in each."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

import loky

from evalgate.workflows.executing.executor import Job, R, T
from evalgate.workflows.executing.worker import Sent, serve

_IDLE_SECONDS = 20
"""A process ends after so long without work, so that `kill -9` leaves none behind."""


@contextmanager
def processes(job: Job[T, R], most: int) -> Iterator[tuple[Callable[[T], R], int]]:
    """What to call in place of the job, and how many work on it. If one of them dies, the rest is done here."""
    count = min(most, loky.cpu_count())
    if count < 2 or not (pool := _pool(count)):
        yield job, 1
        return
    sent = Sent(job, lambda message: pool.submit(serve, message).result())

    def call(item: T) -> R:
        try:
            return sent(item)
        except (BrokenExecutor, OSError):
            return job(item)

    try:
        yield call, count
    finally:
        pool.shutdown(kill_workers=True)


def _pool(count: int) -> "loky.ProcessPoolExecutor | None":
    try:
        return loky.ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, initializer=_ignore_ctrl_c)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
