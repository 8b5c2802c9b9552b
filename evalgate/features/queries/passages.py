"""Finds the part of a source to read beside a claim. It guides the eye, and no finding rests on it."""

import re
from functools import lru_cache

from evalgate.checks.claims import Citation
from evalgate.checks.lookup import Cited
from evalgate.features.queries.views.case import PassageView

_AROUND, _MARKED = 120, 600
"""Characters on each side of the highlight, and in it."""
_SEARCHED = 500_000
_SENTENCE = re.compile(r"\S(?:[^.!?。！？\n]|[.!?](?!\s|$)){0,500}[.!?。！？]?")
# Chinese has no spaces, so each pair of its characters stands for a word.
_WORD = re.compile(r"(?=([\u3400-\u9fff]{2}))|(\d+(?:[.,]\d+)*|[^\W\d\u3400-\u9fff]{3,})")


def passage(claim: str, citation: Citation, cited: Cited | None) -> PassageView:
    quote = citation.quote and citation.quote[:_MARKED]
    if not cited:
        return PassageView(citation.ref[:_AROUND], None, quote)
    text = "\n\n".join(cited.texts)[:_SEARCHED]
    quoted = _quoted(text, quote or "")
    closest = None if quoted else _closest(text, claim)
    start, end = quoted or closest or (0, 0)
    end = min(end, start + _MARKED)
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    before = "…" + re.sub(r"^[!-~]{0,20} ", "", before) if start > _AROUND else before
    after = re.sub(r" [!-~]{0,20}$", "", after) + " …" if len(text) > end + _AROUND else after
    match = "quote" if quoted else "closest" if closest else None
    return PassageView(citation.ref, cited.id, quote, before, text[start:end], after, match)


def _quoted(text: str, quote: str) -> tuple[int, int] | None:
    found = re.search(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE) if quote.strip() else None
    return found.span() if found else None


def _closest(text: str, claim: str) -> tuple[int, int] | None:
    """The sentence that shares the most with the claim, if that is a quarter of the claim's words."""
    wanted = _words(claim)
    span, words = max(
        _sentences(text), key=lambda sentence: len(sentence[1] & wanted), default=(None, frozenset[str]())
    )
    return span if wanted and len(words & wanted) * 4 >= len(wanted) else None


@lru_cache(maxsize=64)
def _sentences(text: str) -> list[tuple[tuple[int, int], frozenset[str]]]:
    return [(found.span(), _words(found[0])) for found in _SENTENCE.finditer(text)]


def _words(text: str) -> frozenset[str]:
    return frozenset(pair or word for pair, word in _WORD.findall(text.casefold()))
