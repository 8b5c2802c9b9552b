"""All that a judge may see of a case, as plain data, and what it can conclude. No run or version is named here."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from evalgate.model.labels import Confidence
from evalgate.model.roster import Label

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A source that an answer may rest on."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Assertion:
    """A claim, with the eligible sources that it cites, or with all of them if it cites nothing."""

    text: str
    sources: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class Exhibit:
    """One answer."""

    question: str
    answer: str
    sources: tuple[Excerpt, ...] = ()
    claims: tuple[Assertion, ...] | None = None
    """None where the answer's claims cannot be read."""
    reference: str | None = None

    def texts(self) -> list[str]:
        """All that a passage about the whole answer may be quoted from."""
        return [self.answer, self.question, self.reference or "", *(source.text for source in self.sources)]


@dataclass(frozen=True, slots=True)
class Assessment:
    verdict: Label
    reason: str = ""
    passage: str = ""
    confidence: Confidence | None = None
    settled: bool = True
    """False if a call failed. The judge has then said nothing, so this is not stored, and can be asked again."""


def is_quoted(passage: str, texts: Iterable[str]) -> bool:
    """Case, spacing, typography and the marks around the passage may differ. Its words may not."""
    wanted = _folded(passage).strip("\"'.…。「」 ")
    return any(map(str.isalnum, wanted)) and any(wanted in _folded(text) for text in texts)


def _folded(text: str) -> str:
    return _SPACE.sub(" ", unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)).casefold()
