"""More processes on this machine. They come from loky, which does not run the caller's script again in each."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from threading import Thread

import loky

from evalgate.shared.execution.job import Job, R, T
from evalgate.shared.execution.worker import Sent, serve


@contextmanager
def processes(job: Job[T, R], most: int) -> Iterator[tuple[Callable[[T], R], int]]:
    """What to call in place of the job, and how many work on it. Whatever fails there is done here."""
    count = min(most, loky.cpu_count())
    if count < 2 or not (pool := _pool(count)):
        yield job, 1
        return

    def exchange(message: bytes) -> bytes:
        if os.name == "posix":  # A process inherits this from the thread that starts it, and is deaf from its birth.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        return bytes(pool.submit(serve, message).result())

    sent = Sent(job, exchange)

    def call(item: T) -> R:
        try:
            return sent(item)
        except Exception:
            return job(item)

    try:
        yield call, count
    finally:
        pool.shutdown(kill_workers=True)


def _pool(count: int) -> "loky.ProcessPoolExecutor | None":
    try:
        if os.name == "posix":  # Started later, it would let Ctrl-C through to the first process.
            resource_tracker.ensure_running()
        return loky.ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),))
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _follow(parent: int) -> None:
    """Ctrl-C is for the parent. After its `kill -9`, this process would wait for ever to hand in a result."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        Thread(target=watch, daemon=True).start()
