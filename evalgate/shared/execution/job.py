"""Defines `Job`, the unit of work that an executor can send to another process or machine."""

from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Job(Generic[T, R]):
    """A function from an item to a result, which can be pickled and called in another process.

    A subclass sets up whatever cannot be pickled, such as a connection or a model, when it is first called. Several
    threads may call one job at once.
    """

    def __call__(self, item: T) -> R:
        """Do the work for one item, and return its result."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop whatever the job started, such as child processes."""
