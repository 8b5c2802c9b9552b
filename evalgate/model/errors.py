"""Defines the errors that evalgate raises on purpose, and helpers that suggest a fix for a misspelt word.

Each kind of error has its own exit status. One error can list several problems, so that a user sees them all at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_MAX_CHOICES_LISTED = 20
_MAX_WORD_LENGTH = 200
"""Only this much of a word is compared, since comparing long texts is slow."""
_MIN_SIMILARITY = 0.65
"""How alike two words must be, on difflib's scale from 0 to 1, for one to be offered in place of the other."""


@dataclass(frozen=True, slots=True)
class InputProblem:
    """One thing that is wrong, and where it is."""

    message: str
    """What is wrong, and how to fix it."""
    file: str | None = None
    line: int | None = None
    key: str | None = None
    """The path of the key within the file, such as `criteria.form.severity`."""

    def __str__(self) -> str:
        location = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (location, self.key, self.message) if part)


class EvalgateError(Exception):
    """The work could not be done. The attribute `faults` lists each cause once."""

    exit_status = 4

    def __init__(self, *faults: InputProblem | str) -> None:
        self.faults = [InputProblem(cause) if isinstance(cause, str) else cause for cause in dict.fromkeys(faults)]
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class InputError(EvalgateError):
    """The usage or the input is wrong. Nothing was written."""

    exit_status = 2


class EvidenceError(EvalgateError):
    """Stored evidence, such as a run, is damaged or unfinished."""

    exit_status = 1


def find_closest_word(word: object, known: Iterable[str]) -> str | None:
    """Return the known word that `word` most likely misspells, or None if none is close. Letter case is ignored."""
    by_lowercase = {name.casefold(): name for name in known}
    typed = str(word).casefold().strip()[:_MAX_WORD_LENGTH]
    matches = get_close_matches(typed, by_lowercase, n=1, cutoff=_MIN_SIMILARITY)
    return by_lowercase[matches[0]] if matches else None


def suggest_known_word(word: object, known: Iterable[str]) -> str:
    """Return a sentence that offers the known word closest to `word`, or else lists the first few known words."""
    choices = list(known)
    match = find_closest_word(word, choices)
    return f"Did you mean `{match}`?" if match else describe_choices(choices)


def describe_choices(known: Iterable[str]) -> str:
    """Return a sentence that lists the first few known words."""
    choices = list(known)
    if not choices:
        return "There is none yet."
    if len(choices) > _MAX_CHOICES_LISTED:
        choices = [*choices[:_MAX_CHOICES_LISTED], "…"]
    return f"Use one of: {', '.join(choices)}."
