"""Finds names, addresses and keys in text that is to leave the team."""

import re
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix

from evalgate.model.redaction import MARK, Redactor

_GAP = re.compile(r"[\s._-]+")
_TELLS_NOTHING = re.compile(r"[a-z]?|\d{1,3}")
"""Such a name is in every text, and says nothing of whose it is."""
_PRIVATE = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|(?:AKIA|AIza|gh[pousr]_|github_pat_|hf_|xox[abpr]-|eyJ)[\w.-]{16,}"
)
_REDACTOR = Redactor({})


class Names:
    """Finds them as whole words, in any case, and whether their parts are joined by spaces, dots or dashes."""

    def __init__(self, names: Iterable[str], own: Iterable[str] = ()) -> None:
        """One that is only a part of an `own` name, as `acme` is of `acme-eu`, is not found there."""
        self._own = set(map(_plain, own))
        wanted = sorted(name for name in {*map(_plain, names), *self._own} if not _TELLS_NOTHING.fullmatch(name))
        # In JSON text, a line's first word follows the letter of an escape.
        start = r"(?:(?<![a-z0-9])|(?<=\\[nrt])|(?![a-z0-9]))"
        end = r"(?:(?![a-z0-9])|(?<![a-z0-9]))"
        self._pattern = re.compile(start + _any_of(wanted) + end if wanted else "(?!)", re.IGNORECASE)

    def found_in(self, text: str) -> bool:
        return any(_plain(found[0]) not in self._own for found in self._pattern.finditer(text))

    def masked(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[0] if _plain(found[0]) in self._own else MARK, text)


def without_secrets(text: str) -> str:
    return _PRIVATE.sub(MARK, _REDACTOR.message(text))


def _plain(name: str) -> str:
    return _GAP.sub(" ", name.replace("İ", "i").lower()).strip()


def _any_of(names: list[str]) -> str:
    """Sorted names as a tree, so that a search is no slower for their number. The longest is tried first."""
    shared = commonprefix(names)  # noqa: RUF071
    rests = [name[len(shared) :] for name in names if name != shared]
    branches = "|".join(_any_of(list(alike)) for _, alike in groupby(rests, key=lambda rest: rest[0]))
    stem = r"(?:[\s._-]|\\[nrt])+".join(map(re.escape, shared.split(" ")))
    return stem + (f"(?:{branches})" + "?" * (len(rests) < len(names)) if rests else "")
