"""A progress bar on standard error, for work that lasts long enough to want one."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from evalgate.model.verdict import quantity

T = TypeVar("T")

_DELAY = 0.4


def progress_bar(
    items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
) -> Iterable[T]:
    plain = not sys.stderr.isatty() or os.environ.get("NO_COLOR")
    return items if plain else _counted(items, label, total, is_error)


def _counted(items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(24), MofNCompleteColumn(), "{task.description}", TimeRemainingColumn(), "left")
    bar = Progress(*columns[: 6 if total else 3], console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, errors = bar.add_task(quantity(0, "error") if is_error else "", total=total), 0
    timer = threading.Timer(_DELAY, bar.start)
    timer.daemon = True
    timer.start()
    try:
        for item in items:
            if is_error and is_error(item):
                bar.update(task, description=quantity(errors := errors + 1, "error"))
            bar.advance(task)
            yield item
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
