"""Defines how long work reports its progress, without knowing whether anything shows it."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    """A function that wraps an iterable to count its items. The command line passes one that draws a bar."""

    def __call__(
        self, items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
    ) -> Iterable[T]:
        """Pass the items on, and count them as they go by. `is_error` says which of them to count as errors."""


def no_progress(
    items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
) -> Iterable[T]:
    """Pass the items on, and report nothing. This is the `Progress` for callers that show none."""
    return items
