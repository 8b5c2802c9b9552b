"""Defines `cached_part`, a cached property for objects of which checks make one for each answer or sentence."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_part(Generic[T]):
    """`functools.cached_property` without the lock that it takes in Python 3.11.

    Checking a 1.5 kB JSON answer with five cheap checks takes 5 to 7% more CPU time with the lock. Python 3.12 has no
    lock, so this class can go once that is the oldest supported version.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, _owner: object = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        instance.__dict__[self._compute.__name__] = value
        return value
