"""The one way in which work is spread. Where it is done never changes a result.

Only a `Job` moves. Retries, rate limits, budgets and all writing stay with the process that was started.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from evalgate.shared.execution.job import Job, R, T

_BATCH_SENT, _BATCH_HERE, _BATCH_SECONDS = 32, 256, 0.02
_TRIAL_SECONDS = 0.7
"""Work is timed here for so long before more processes are considered."""
_DEAR_ITEM, _WORTH_STARTING = 0.001, 1.5
"""In seconds. Sending a cheaper item costs what it saves, and a process needs so much work to repay its start."""


class Executor:
    """This machine."""

    remote = False
    slots = 1
    """Calls at one time, unless the user says how many."""

    def place(self, job: Job[T, R]) -> Callable[[T], R]:
        """What to call in place of the job, to have it done wherever this executor works."""
        return job

    def compute(self, job: Job[Sequence[T], list[R]], items: Iterable[T], total: int) -> Iterator[tuple[T, R]]:
        """Each item with its result, in order. The job takes a batch, and may be given one twice."""
        rest, spent, done = iter(items), 0.0, 0
        while batch := _batch(rest, min(int(_BATCH_SECONDS * done / (spent or 1)) + 1, _BATCH_HERE)):
            start = time.process_time()
            results = job(batch)
            spent, done = spent + time.process_time() - start, done + len(batch)
            yield from zip(batch, results, strict=True)
            left = spent / done * (total - done)
            if spent > max(_TRIAL_SECONDS, _DEAR_ITEM * done) and left > 2 * _WORTH_STARTING:
                from evalgate.shared.execution.processes import processes

                with processes(job, int(left / _WORTH_STARTING)) as (call, count):
                    yield from self._spread(call, batches(rest), count)

    def in_order(
        self, work: Callable[[T], R], items: Iterable[T], at_once: int, stop: Callable[[bool], object] | None = None
    ) -> Iterator[R]:
        """Keeps few items in memory. With `stop`, an early end calls it, and then waits for the work under way.

        It is told whether the cause was Ctrl-C.
        """
        # These threads do not hold up the end of the process, as those of concurrent.futures would after Ctrl-C.
        from multiprocessing.pool import AsyncResult, ThreadPool

        waiting: deque[AsyncResult[R]] = deque()
        with ThreadPool(at_once) as pool:
            try:
                for item in items:
                    waiting.append(pool.apply_async(work, (item,)))
                    if len(waiting) > 8 * at_once:
                        yield waiting.popleft().get()
                while waiting:
                    yield waiting.popleft().get()
            except BaseException as error:
                if stop:
                    stop(isinstance(error, KeyboardInterrupt))
                    pool.close()
                    pool.join()
                raise

    def as_they_end(self, work: Callable[[T], R], items: Iterable[T], at_once: int) -> Iterator[R]:
        """For results that must be kept at once, whatever a slow one before them does."""
        from multiprocessing.pool import ThreadPool

        with ThreadPool(at_once) as pool:
            yield from pool.imap_unordered(work, items)

    def _spread(
        self, call: Callable[[Sequence[T]], list[R]], waiting: Iterable[list[T]], workers: int
    ) -> Iterator[tuple[T, R]]:
        """Twice as many batches as workers are under way, so that none waits for its next."""
        for pairs in self.in_order(lambda batch: zip(batch, call(batch), strict=True), waiting, 2 * workers):
            yield from pairs


HERE = Executor()


def batches(items: Iterable[T], size: int = _BATCH_SENT) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: _batch(rest, size), [])


def read_ahead(items: Iterable[T]) -> Iterator[T]:
    """Two stages of Python that take turns by the batch, and not by the item, run about a fifth faster."""
    return chain.from_iterable(batches(items, _BATCH_HERE))


def _batch(rest: Iterator[T], size: int) -> list[T]:
    """Items that are slow to read are large, so a limit on time keeps a batch from filling memory."""
    batch, end = [], time.perf_counter() + _BATCH_SECONDS
    for item in islice(rest, size):
        batch.append(item)
        if time.perf_counter() > end:
            break
    return batch
