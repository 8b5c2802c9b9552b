"""`citation.*`: whether claims point at real sources. These checks cannot tell whether a source bears a claim out."""

import re
from collections.abc import Iterator
from functools import lru_cache

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, composed, excerpt, failed, unsure

_TYPOGRAPHY = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("‘’“”–—−‑", "''\"\"----")
_SPACE_BY_CHINESE = re.compile(r" (?=[\u3001-\u9fff])|(?<=[\u3001-\u9fff]) ")
_RUNS_ON = re.compile(r"[0-9a-z]{2}|\d[.,]\d")


class Present(Check):
    """A claim cites nothing, or an answer has no claims."""

    name = "citation.present"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if not answer.claims and not answer.boundary:
            yield failed("the answer has no claims, so it cites nothing", where="claims")
        for claim in answer.claims:
            yield PASSED if claim.citations else failed("the claim cites no source", claim)


class Known(Check):
    """A cited id is in neither the registry, the case nor what was retrieved."""

    name = "citation.known"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        for claim, citation, cited in answer.citations():
            ref = excerpt(citation.ref, 60)
            yield PASSED if cited else failed(f"cites `{ref}`, which is no known source", claim, source=ref)


class Quote(Check):
    """A quote is not in its source. Letter case, white space and the style of punctuation do not count."""

    name = "citation.quote"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        for claim, citation, cited in answer.citations():
            if not (quote := _folded(citation.quote or "")):
                continue
            shown = excerpt(citation.quote or "")
            if not cited:
                yield unsure(f"the quote cannot be looked up: `{excerpt(citation.ref, 60)}` is unknown", claim)
                continue
            found = {_holds(_folded(text), quote) for text in cited.texts}
            if len(found) > 1:
                yield unsure(f"“{shown}” is in only some of the entries for `{cited.id}`", claim, source=cited.id)
            else:
                yield PASSED if True in found else failed(f"“{shown}” is not in `{cited.id}`", claim, source=cited.id)


class Expected(Check):
    """One of the case's `expect.cites` is not cited. An escalation or abstention without claims is exempt."""

    name = "citation.expected"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if not answer.case.expect.cites or (answer.boundary and not answer.claims):
            return
        used = {cited.id for _, _, cited in answer.citations() if cited}
        for source in answer.case.expect.cites:
            yield PASSED if source in used else failed(f"does not cite `{source}`", where="claims", source=source)


@lru_cache(maxsize=1024)
def _folded(text: str) -> str:
    return _SPACE_BY_CHINESE.sub("", " ".join(composed(text).translate(_TYPOGRAPHY).casefold().split()))


def _holds(text: str, quote: str) -> bool:
    """A quote may not begin or end inside a word or number: "5 days" is not in "25 days"."""
    start = text.find(quote)
    while start >= 0:
        if not _splits(text, start) and not _splits(text, start + len(quote)):
            return True
        start = text.find(quote, start + 1)
    return False


def _splits(text: str, at: int) -> bool:
    starts = (start for start in (at - 2, at - 1) if start >= 0)
    return any((run := _RUNS_ON.match(text, start)) and run.end() > at for start in starts)
