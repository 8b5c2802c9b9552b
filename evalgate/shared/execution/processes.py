"""Runs a job in a pool of worker processes on this machine, for `Executor.compute`.

Whether the pool can be used is decided before it gets any work. If it cannot, the job stays in this process. Once it
has work, a worker that dies or raises stops the command with an error: work that failed is never done again.

The processes come from loky. Unlike multiprocessing, it does not run the caller's script again in each worker, so a
script that uses evalgate needs no `if __name__ == "__main__"` guard.
"""

import gc
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.pool import ThreadPool
from threading import Thread

import loky

from evalgate.model.errors import EvalgateError
from evalgate.shared.execution.job import Job, R, T
from evalgate.shared.execution.worker import JobProxy, handle_message

_PARENT_POLL_SECONDS = 0.5
_REMEDY = "Repeat the command with LOKY_MAX_CPU_COUNT=1 set, which keeps all work in one process."


@contextmanager
def start_processes(
    job: Job[Sequence[T], list[R]], max_processes: int
) -> Iterator[tuple[Callable[[Sequence[T]], list[R]], int]]:
    """Yield a function that runs the job on a batch in a worker process, and the number of such processes.

    This process counts as one of the `max_processes`, and takes one of the cores. There are no workers if there is only
    one core, the job cannot be pickled, no process can be started, or a fresh process cannot load the job. The workers
    are killed when the context ends.
    """
    workers = min(max_processes, loky.cpu_count()) - 1
    pool = _create_pool(workers) if workers else None
    if pool is not None:
        try:
            proxy = _load_into_pool(job, pool)
            if proxy:
                yield partial(_run_batch, proxy), workers
                return
        finally:
            pool.shutdown(kill_workers=True)
    # No worker can run the job, so it runs in this process.
    yield job, 0


def _create_pool(process_count: int) -> "loky.ProcessPoolExecutor | None":
    """Return a pool, whose processes start with its first message, or None if this machine allows none."""
    try:
        if os.name == "posix":  # If the tracker started later, it would let Ctrl-C through to the first worker.
            resource_tracker.ensure_running()
        return loky.ProcessPoolExecutor(
            process_count, initializer=_set_up_worker, initargs=(os.getpid(), gc.get_threshold())
        )
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _load_into_pool(
    job: Job[Sequence[T], list[R]], pool: "loky.ProcessPoolExecutor"
) -> JobProxy[Sequence[T], list[R]] | None:
    """Return a proxy that runs the job in the pool, or None if the job cannot leave this process.

    A job that cannot be pickled is found out before any process starts. Then an empty batch shows whether a worker
    starts and can load the job: a plugin that the caller's script defines, for one, exists only in this process.
    """
    try:
        proxy = JobProxy(job, partial(_send_to_pool, pool))
        with ThreadPool(1) as thread:  # Sending blocks Ctrl-C in the thread that sends, so it cannot be the main one.
            thread.apply(proxy, ([],))
    except Exception:  # Pickling and importing run a plugin's own code, which can raise anything.
        return None
    return proxy


def _send_to_pool(pool: "loky.ProcessPoolExecutor", message: bytes) -> bytes:
    """Have one worker handle a message, and return its reply."""
    if os.name == "posix":
        # A worker inherits the signal mask of the thread that starts it, so Ctrl-C cannot reach it while it starts.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return bytes(pool.submit(handle_message, message).result())


def _run_batch(proxy: JobProxy[Sequence[T], list[R]], batch: Sequence[T]) -> list[R]:
    """Return a worker's results for the batch. Raise EvalgateError if the worker dies or raises."""
    try:
        return proxy(batch)
    except EvalgateError:
        raise
    except BrokenExecutor:
        raise EvalgateError(f"a worker process died, perhaps from a lack of memory. {_REMEDY}") from None
    except (Exception, SystemExit) as error:
        raise EvalgateError(f"a worker process failed ({type(error).__name__}: {error}). {_REMEDY}") from error


def _set_up_worker(parent_pid: int, gc_threshold: tuple[int, int, int]) -> None:
    """In a new worker, leave Ctrl-C to the parent, collect garbage as seldom as it does, and exit when it dies.

    After a `kill -9` of the parent, the worker would otherwise wait for ever to hand in a result.
    """

    def exit_when_parent_dies() -> None:
        while os.getppid() == parent_pid:
            time.sleep(_PARENT_POLL_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_threshold)
    if os.name == "posix":
        Thread(target=exit_when_parent_dies, daemon=True).start()
