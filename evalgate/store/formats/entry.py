"""Defines `Entry`, a value from a user's file that knows its file and line, and formats paths for messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from evalgate.model import limits
from evalgate.model.errors import InputProblem
from evalgate.model.record import KeyPath, Record, format_key_path, list_validation_problems

RecordT = TypeVar("RecordT", bound=Record)

TOO_MANY_ERRORS = f"reading stopped after {limits.FAULTS} errors. Fix those first."

_FOLDER_LABELS: ContextVar[tuple[tuple[Path, str], ...]] = ContextVar("labels", default=())


@dataclass(slots=True)
class Entry:
    """A value that is not validated yet, such as one row of a sheet, and the place where it is written.

    Treat it as immutable. It is not frozen only because that would make it three times slower to build.
    """

    value: Any
    file: Path
    line: int
    locate: Callable[[KeyPath], int] | None = None
    """Finds the line of a key inside the value, in a format whose records span lines."""
    sheet: str | None = None
    """The worksheet's name, in a workbook that has several."""

    @property
    def worksheet_note(self) -> str:
        """Return the words that end a message about this entry, to name its worksheet. They may be empty."""
        return f" (worksheet `{self.sheet}`)" if self.sheet else ""

    def line_of(self, key_path: KeyPath) -> int:
        """Return the line of a key inside the value, or the entry's own line if its format cannot tell."""
        return self.locate(key_path) if self.locate else self.line

    def error_at(self, message: str, *key_path: str | int) -> InputProblem:
        """Return an error that points at this entry, or at the key inside it that `key_path` leads to."""
        message += self.worksheet_note
        return InputProblem(message, display_path(self.file), self.line_of(key_path), format_key_path(key_path) or None)

    def validate_as(self, model: type[RecordT], errors: list[InputProblem], context: object = None) -> RecordT | None:
        """Validate the value as a `model` and return the record, or append its problems to `errors` and return None."""
        try:
            return model.from_written(self.value, context)
        except ValidationError as error:
            errors.extend(self.error_at(message, *key_path) for key_path, message in list_validation_problems(error))
            return None


@contextmanager
def label_folder(folder: Path, label: str) -> Iterator[None]:
    """Make messages show `label` in place of a temporary folder, whose own path would mean nothing to the user."""
    token = _FOLDER_LABELS.set((*_FOLDER_LABELS.get(), (folder, label)))
    try:
        yield
    finally:
        _FOLDER_LABELS.reset(token)


def display_path(path: Path) -> str:
    """Return a path for a message, as the user would type it in the current folder."""
    path = path.absolute()
    for folder, label in _FOLDER_LABELS.get():
        if path.is_relative_to(folder):
            return f"{label}{path.relative_to(folder)}"
    current_folder = Path.cwd()
    return str(path.relative_to(current_folder) if path.is_relative_to(current_folder) else path)
