"""Spreads work over this machine's threads and, where that saves time, its processes.

All parallel work goes through an `Executor`. `cluster.py` has the subclass for several machines. Where the work is
done never changes a result: only a `Job` moves to another process. Retries, rate limits, budgets and all writing stay
in the process that the user started.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from evalgate.shared.execution.job import Job, R, T

_WORKER_BATCH_SIZE = 32
"""The most items in a batch that is sent to another process."""
_LOCAL_BATCH_SIZE = 256
"""The most items in a batch that stays in this process."""
_BATCH_SECONDS = 0.02
"""About the longest that it should take to read a batch."""
_COMPUTE_SECONDS = 0.05
"""About the longest that it should take to compute a batch in this process."""
_QUEUED_ITEMS_PER_THREAD = 8
_BATCHES_PER_WORKER = 3
"""How many batches a worker process is given at a time, so that it has work while this process computes one."""

_MEASURING_SECONDS = 1.5
"""How long work is timed in this process before more processes are considered. The first 0.3 s may be imports."""
_MIN_SECONDS_PER_ITEM = 0.0005
"""For an item that takes less time than this, reading it and sending it to another process cost about as much."""
_MIN_SECONDS_PER_PROCESS = 4
"""The least work that repays a process. Starting one and filling its caches takes over a second."""


class WorkerLostError(Exception):
    """The one worker to which an item could go has left the cluster."""


class Executor:
    """Runs work on this machine."""

    remote = False
    """True if jobs run on other machines."""
    slots = 1
    """How many calls to make at one time, unless the user gives `--jobs`."""

    def place(self, job: Job[T, R]) -> Callable[[T], R]:
        """Return a function that runs the job wherever this executor works. On this machine, that is the job itself."""
        return job

    def place_with_memory(self, job: Job[T, R]) -> Callable[[], Callable[[T], R]]:
        """Return a function that opens channels to a job which remembers earlier items.

        A channel is a function like the one that `place` returns, except that all its calls reach the same copy of the
        job. It raises WorkerLostError if that copy is gone.
        """
        return lambda: job

    def compute(self, job: Job[Sequence[T], list[R]], items: Iterable[T], total: int) -> Iterator[tuple[T, R]]:
        """Yield each of the `total` items with its result, in order. This is for work that is bound by the CPU.

        The job takes a batch of items and returns a result for each. It must have no side effects, since a cluster
        may give it one batch twice. The work starts in this process, and more processes join in if the first batches
        show that this would be faster.
        """
        remaining = iter(items)
        seconds_spent = 0.0
        items_done = 0
        while batch := _take_batch(remaining, _next_batch_size(seconds_spent, items_done)):
            start = time.process_time()
            results = job(batch)
            seconds_spent += time.process_time() - start
            items_done += len(batch)
            yield from zip(batch, results, strict=True)

            useful_processes = _count_useful_processes(seconds_spent, items_done, total)
            if useful_processes > 1:
                from evalgate.shared.execution.processes import start_processes

                with start_processes(job, useful_processes) as (run_batch, workers):
                    yield from _share_with_workers(job, run_batch, split_batches(remaining), workers)

    def map_in_order(
        self,
        work: Callable[[T], R],
        items: Iterable[T],
        threads: int,
        on_early_exit: Callable[[bool], object] | None = None,
    ) -> Iterator[R]:
        """Call `work` on each item in a pool of threads, and yield the results in the order of the items.

        Only a few items are held in memory at a time. If the iteration ends early and there is an `on_early_exit`,
        that is called with whether the cause was Ctrl-C, and the work that is under way is then waited for.
        """
        # These threads do not hold up the end of the process, as those of concurrent.futures would after Ctrl-C.
        from multiprocessing.pool import AsyncResult, ThreadPool

        pending: deque[AsyncResult[R]] = deque()
        with ThreadPool(threads) as pool:
            try:
                for item in items:
                    pending.append(pool.apply_async(work, (item,)))
                    if len(pending) > _QUEUED_ITEMS_PER_THREAD * threads:
                        yield pending.popleft().get()
                while pending:
                    yield pending.popleft().get()
            except BaseException as error:
                if on_early_exit:
                    on_early_exit(isinstance(error, KeyboardInterrupt))
                    pool.close()
                    pool.join()
                raise

    def map_unordered(self, work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
        """Call `work` on each item in a pool of threads, and yield each result as soon as it is ready.

        This is for results that must be saved at once, even while an earlier item is still running.
        """
        from multiprocessing.pool import ThreadPool

        with ThreadPool(threads) as pool:
            yield from pool.imap_unordered(work, items)

    def _compute_in_parallel(
        self, run_batch: Callable[[Sequence[T]], list[R]], batches: Iterable[list[T]], workers: int
    ) -> Iterator[tuple[T, R]]:
        """Yield each item of the batches with its result, in order, where `run_batch` sends a batch to a worker."""

        def pair_with_results(batch: list[T]) -> Iterator[tuple[T, R]]:
            return zip(batch, run_batch(batch), strict=True)

        # Twice as many batches as workers are under way, so that no worker waits for its next.
        for pairs in self.map_in_order(pair_with_results, batches, threads=2 * workers):
            yield from pairs


LOCAL_EXECUTOR = Executor()
"""The executor for this machine."""


def split_batches(items: Iterable[T], max_size: int = _WORKER_BATCH_SIZE) -> Iterator[list[T]]:
    """Yield the items in lists of at most `max_size`. A list is shorter when its items are slow to read."""
    remaining = iter(items)
    while batch := _take_batch(remaining, max_size):
        yield batch


def read_ahead(items: Iterable[T]) -> Iterator[T]:
    """Yield the same items, but read them from their source a batch at a time.

    Two stages of a Python pipeline run about a fifth faster when they take turns by the batch than by the item.
    """
    return chain.from_iterable(split_batches(items, _LOCAL_BATCH_SIZE))


def _share_with_workers(
    job: Job[Sequence[T], list[R]],
    run_in_worker: Callable[[Sequence[T]], list[R]],
    batches: Iterable[list[T]],
    workers: int,
) -> Iterator[tuple[T, R]]:
    """Yield each item of the batches with its result, in order. This process takes a batch if all workers are busy.

    It has its imports and caches already, so that costs less than one more worker would.
    """
    from multiprocessing.pool import AsyncResult, ThreadPool

    max_sent = _BATCHES_PER_WORKER * workers
    max_pending = _QUEUED_ITEMS_PER_THREAD * max_sent
    # Each batch that has not been yielded, with a worker's promise of its results or else the results themselves.
    pending: deque[tuple[list[T], AsyncResult[list[R]] | list[R]]] = deque()

    def is_awaited(results: AsyncResult[list[R]] | list[R]) -> bool:
        return isinstance(results, AsyncResult) and not results.ready()

    def take_oldest() -> Iterator[tuple[T, R]]:
        batch, results = pending.popleft()
        return zip(batch, results.get() if isinstance(results, AsyncResult) else results, strict=True)

    with ThreadPool(max_sent or 1) as pool:
        for batch in batches:
            has_free_worker = sum(is_awaited(results) for _, results in pending) < max_sent
            pending.append((batch, pool.apply_async(run_in_worker, (batch,)) if has_free_worker else job(batch)))
            while pending and (len(pending) > max_pending or not is_awaited(pending[0][1])):
                yield from take_oldest()
        while pending:
            yield from take_oldest()


def _take_batch(remaining: Iterator[T], max_size: int) -> list[T]:
    """Take the next items, until there are `max_size` or reading them has taken `_BATCH_SECONDS`.

    Items that are slow to read are large, so the limit on time keeps a batch from filling memory.
    """
    batch = []
    deadline = time.perf_counter() + _BATCH_SECONDS
    for item in islice(remaining, max_size):
        batch.append(item)
        if time.perf_counter() > deadline:
            break
    return batch


def _next_batch_size(seconds_spent: float, items_done: int) -> int:
    """Return how many items can be computed in `_COMPUTE_SECONDS` at the speed so far. The first batch has one."""
    items_per_second = items_done / (seconds_spent or 1)
    return min(int(_COMPUTE_SECONDS * items_per_second) + 1, _LOCAL_BATCH_SIZE)


def _count_useful_processes(seconds_spent: float, items_done: int, total: int) -> int:
    """Return how many processes the remaining work would repay, judging by the speed so far."""
    seconds_per_item = seconds_spent / items_done
    if seconds_spent <= _MEASURING_SECONDS or seconds_per_item <= _MIN_SECONDS_PER_ITEM:
        return 1
    seconds_left = seconds_per_item * (total - items_done)
    return int(seconds_left / _MIN_SECONDS_PER_PROCESS)
