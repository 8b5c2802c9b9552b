"""Shows a progress bar on standard error, for work that lasts long enough to need one."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from evalgate.model.verdict import format_count

T = TypeVar("T")

_SECONDS_BEFORE_SHOWING = 0.4


def progress_bar(
    items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
) -> Iterable[T]:
    """Pass the items on, and show how many have gone by. With `is_error`, the bar also counts errors.

    Nothing is shown if standard error is not a terminal, or if NO_COLOR is set.
    """
    if not sys.stderr.isatty() or os.environ.get("NO_COLOR"):
        return items
    return _yield_with_bar(items, label, total, is_error)


def _yield_with_bar(
    items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None
) -> Iterator[T]:
    """Yield the items while a bar counts them. The bar appears after a short delay, and is erased at the end."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, TimeRemainingColumn

    columns: list[str | ProgressColumn] = [label, BarColumn(24), MofNCompleteColumn()]
    if total:
        columns += ["{task.description}", TimeRemainingColumn(), "left"]
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    errors = 0
    task = bar.add_task(format_count(errors, "error") if is_error else "", total=total)
    timer = threading.Timer(_SECONDS_BEFORE_SHOWING, bar.start)
    timer.daemon = True
    timer.start()
    try:
        for item in items:
            if is_error and is_error(item):
                errors += 1
                bar.update(task, description=format_count(errors, "error"))
            bar.advance(task)
            yield item
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
