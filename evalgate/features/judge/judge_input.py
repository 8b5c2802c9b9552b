"""All that a judge may see of a case, as plain data, and what it can conclude. No run or version is named here."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from evalgate.checks.eligible_sources import Excerpt
from evalgate.model.labels import Confidence
from evalgate.model.roster import Label

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_EDGE = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
"""Not inside a word or a number, so that `5 days` is not found in `25 days`."""
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Assertion:
    """A claim, with the eligible sources that it cites, or with all of them if it cites nothing."""

    text: str
    sources: tuple[Excerpt, ...]
    cites: bool = False


@dataclass(frozen=True, slots=True)
class JudgeInput:
    """One answer."""

    question: str
    answer: str
    sources: tuple[Excerpt, ...] = ()
    claims: tuple[Assertion, ...] = ()
    reference: str | None = None
    boundary: bool = False
    """It escalated or abstained, so its claims are not all that it says."""
    answer_first: bool = False
    """It is shown before the sources."""


@dataclass(frozen=True, slots=True)
class Assessment:
    verdict: Label
    reason: str = ""
    passage: str = ""
    confidence: Confidence | None = None
    settled: bool = True
    """False if a call failed. The judge has then said nothing, so this is not stored, and can be asked again."""


UNSOURCED = Assessment(Label.FAIL, "it has no eligible source")


def about(claim: Assertion, said: Assessment) -> Assessment:
    return replace(said, reason=f"“{claim.text[:200]}”: {said.reason}")


def grounded(said: Assessment, sources: Iterable[Excerpt], answers: Iterable[str]) -> Assessment:
    """A passage must be real. An answer may be quoted against itself, and never in its own favour."""
    texts = [*(source.text for source in sources), *(() if said.verdict is Label.PASS else answers)]
    if not said.passage.strip() or is_quoted(said.passage, texts):
        return said
    return Assessment(Label.UNKNOWN, f"it said {said.verdict} on a passage that is in no eligible source")


def worst(parts: Sequence[Assessment]) -> Assessment:
    """Of claims, or of answers. What the judge did object to stands, even if another call failed."""
    order = {(Label.FAIL, True): 0, (Label.UNKNOWN, True): 1, (Label.UNKNOWN, False): 2, (Label.PASS, True): 3}
    bands = [None, *Confidence]
    return min(parts, key=lambda part: (order[part.verdict, part.settled], bands.index(part.confidence)))


def is_quoted(passage: str, texts: Iterable[str]) -> bool:
    """Case, spacing, typography and the marks around the passage may differ. Its words may not."""
    wanted = _folded(passage).strip("\"'.…。「」 ")
    whole = re.compile(f"{_EDGE}{re.escape(wanted)}{_EDGE}")
    return any(map(str.isalnum, wanted)) and any(whole.search(_folded(text)) for text in texts)


def _folded(text: str) -> str:
    return _SPACE.sub(" ", unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)).casefold()
