"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(
        self, items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
    ) -> Iterable[T]:
        """Passes the items on, and counts them as they go by."""


def silent(
    items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
) -> Iterable[T]:
    return items
