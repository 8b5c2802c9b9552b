"""Formats annotations as the workflow commands that GitHub Actions reads from a step's output.

One looks like `::error file=cases/faq.yaml,line=3,title=faq::The message`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evalgate.shared.phrases import printable

Level = Literal["error", "warning"]

_MAX_PER_LEVEL = 10
"""GitHub shows this many annotations of each level in a step, and silently drops the rest."""
_MAX_TEXT_LENGTH = 1000
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


@dataclass(frozen=True, slots=True)
class Annotation:
    """A message that GitHub shows on a pull request, beside a line of a file if one is given."""

    level: Level
    title: str
    message: str
    file: str | None = None
    """The path from the top of the repository."""
    line: int | None = None


def format_commands(annotations: Sequence[Annotation]) -> Iterator[str]:
    """Yield a workflow command for each annotation, errors first. Those past GitHub's limit are counted in the last."""
    for level in ("error", "warning"):
        shown = [annotation for annotation in annotations if annotation.level == level]
        if len(shown) > _MAX_PER_LEVEL:
            kept = shown[: _MAX_PER_LEVEL - 1]
            message = f"{len(shown) - len(kept)} more are not annotated. See the step's summary."
            shown = [*kept, Annotation(level, "evalgate", message)]
        for annotation in shown:
            yield _format_command(annotation)


def _format_command(annotation: Annotation) -> str:
    values = {
        "file": annotation.file,
        "line": annotation.line if annotation.file else None,
        "title": _truncate(annotation.title),
    }
    properties = ",".join(f"{key}={_escape(str(value), _PROPERTY_ESCAPES)}" for key, value in values.items() if value)
    return f"::{annotation.level} {properties}::{_escape(_truncate(annotation.message), _MESSAGE_ESCAPES)}"


def _truncate(text: str) -> str:
    return f"{text[:_MAX_TEXT_LENGTH]}…" if len(text) > _MAX_TEXT_LENGTH else text


def _escape(text: str, escapes: dict[str, str]) -> str:
    return "".join(escapes.get(character, character) for character in printable(text))
