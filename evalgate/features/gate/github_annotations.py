"""Annotations as GitHub's workflow commands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evalgate.shared.phrases import printable

Level = Literal["error", "warning"]

_MOST = 10
"""Of each level in a step. GitHub drops the rest without a word."""
_LENGTH = 1000
_IN_A_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_A_PROPERTY = _IN_A_MESSAGE | {":": "%3A", ",": "%2C"}


@dataclass(frozen=True, slots=True)
class Annotation:
    level: Level
    title: str
    message: str
    file: str | None = None
    """From the top of the repository."""
    line: int | None = None


def commands(annotations: Sequence[Annotation]) -> Iterator[str]:
    for level in ("error", "warning"):
        own = [annotation for annotation in annotations if annotation.level == level]
        if len(own) > _MOST:
            message = f"{len(own) - _MOST + 1} more are not annotated. See the step's summary."
            own[_MOST - 1 :] = [Annotation(level, "evalgate", message)]
        yield from map(_command, own)


def _command(annotation: Annotation) -> str:
    given = {"file": annotation.file, "line": annotation.file and annotation.line, "title": _cut(annotation.title)}
    properties = ",".join(f"{key}={_escaped(str(value), _IN_A_PROPERTY)}" for key, value in given.items() if value)
    return f"::{annotation.level} {properties}::{_escaped(_cut(annotation.message), _IN_A_MESSAGE)}"


def _cut(text: str) -> str:
    return text[:_LENGTH] + "…" * (len(text) > _LENGTH)


def _escaped(text: str, codes: dict[str, str]) -> str:
    return "".join(codes.get(character, character) for character in printable(text))
