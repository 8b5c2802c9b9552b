"""A value read from a user's file, which knows where it came from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from evalgate.model.errors import Fault
from evalgate.model.record import KeyPath, Record, dotted, problems

R = TypeVar("R", bound=Record)

_LABELS: ContextVar[tuple[tuple[Path, str], ...]] = ContextVar("labels", default=())


@dataclass(frozen=True, slots=True)
class Entry:
    value: Any
    file: Path
    line: int
    locate: Callable[[KeyPath], int] | None = None
    """Finds the line of a key, in a format whose records span lines."""
    sheet: str | None = None
    """The worksheet, in a workbook that has several."""

    def fault(self, message: str, *path: str | int) -> Fault:
        line = self.locate(path) if self.locate else self.line
        return Fault(
            message + f" (worksheet `{self.sheet}`)" * bool(self.sheet), shown(self.file), line, dotted(path) or None
        )

    def to(self, model: type[R], faults: list[Fault], context: object = None) -> R | None:
        """The record, or else None with every reason added to `faults`."""
        try:
            return model.from_written(self.value, context)
        except ValidationError as error:
            faults.extend(self.fault(message, *path) for path, message in problems(error))
            return None


@contextmanager
def shown_as(folder: Path, label: str) -> Iterator[None]:
    """For a temporary copy, whose own path would mean nothing to the user."""
    token = _LABELS.set((*_LABELS.get(), (folder, label)))
    try:
        yield
    finally:
        _LABELS.reset(token)


def shown(path: Path) -> str:
    """A path as the user would type it from here."""
    path, here = path.absolute(), Path.cwd()
    for folder, label in _LABELS.get():
        if path.is_relative_to(folder):
            return f"{label}{path.relative_to(folder)}"
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
