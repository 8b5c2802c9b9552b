"""The errors that evalgate raises on purpose. Each has its own exit status."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing that is wrong, where it is, and how to mend it."""

    message: str
    file: str | None = None
    line: int | None = None
    key: str | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (place, self.key, self.message) if part)


class EvalgateError(Exception):
    """The work could not be done. `faults` says why."""

    exit_status = 4

    def __init__(self, *faults: Fault | str) -> None:
        self.faults = [Fault(fault) if isinstance(fault, str) else fault for fault in dict.fromkeys(faults)]
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class InputError(EvalgateError):
    """Bad usage or input. Nothing was written."""

    exit_status = 2


class EvidenceError(EvalgateError):
    """Stored evidence is damaged or unfinished."""

    exit_status = 1


def closest(word: object, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells."""
    folded = {name.casefold(): name for name in known}
    matches = get_close_matches(str(word).casefold().strip()[:200], folded, n=1, cutoff=0.65)
    return folded[matches[0]] if matches else None


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists a short choice."""
    known = list(known)
    if match := closest(word, known):
        return f"Did you mean `{match}`?"
    return f"Use one of: {', '.join(known[:20])}{', …' * (len(known) > 20)}." if known else "There is none yet."
