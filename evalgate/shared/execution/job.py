"""The unit of work that can be sent to another process or machine."""

from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Job(Generic[T, R]):
    """Is pickled to another process, so it sets itself up when first called. Several threads may call it at once."""

    def __call__(self, item: T) -> R:
        raise NotImplementedError

    def close(self) -> None:
        """Ends whatever it started."""
