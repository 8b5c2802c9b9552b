"""Builds the highlighted part of a cited source that `show` and the reports put beside a claim.

A claim is one statement in an answer. The highlight is the text that the answer quotes, if the source contains it, or
else the sentence that best matches the claim. It only guides the reader's eye: no finding rests on it.
"""

import re

from evalgate.checks.best_passage import extract_terms, find_best_window, split_windows
from evalgate.checks.claims import Citation
from evalgate.checks.lookup import CitedSource
from evalgate.features.queries.views.case import PassageView

_CONTEXT_LENGTH = 120
"""This many characters are shown on each side of the highlight."""
_MAX_HIGHLIGHT_LENGTH = 600
_MAX_SEARCHED_LENGTH = 500_000
_MIN_SHARED_TERMS = 0.25
"""A sentence is highlighted only if it contains at least this share of the claim's terms."""

# What may be left of a word in the Latin script where the context was cut.
_LEADING_FRAGMENT = re.compile(r"^[!-~]{0,20} ")
_TRAILING_FRAGMENT = re.compile(r" [!-~]{0,20}$")


def build_passage_view(claim: str, citation: Citation, source: CitedSource | None) -> PassageView:
    """Return the part of the cited source to show beside the claim.

    `source` is None if the citation names no known source. If nothing in the source matches, the view holds the
    source's beginning with no highlight.
    """
    quote = None if citation.quote is None else citation.quote[:_MAX_HIGHLIGHT_LENGTH]
    if not source:
        return PassageView(ref=citation.ref[:_CONTEXT_LENGTH], source=None, quote=quote)
    text = "\n\n".join(source.texts)[:_MAX_SEARCHED_LENGTH]
    if span := _find_quote(text, quote):
        match = "quote"
    elif span := _find_closest_sentence(text, claim):
        match = "closest"
    else:
        span = (0, 0)
        match = None
    start, end = span
    end = min(end, start + _MAX_HIGHLIGHT_LENGTH)
    return PassageView(
        ref=citation.ref,
        source=source.id,
        quote=quote,
        before=_context_before(text, start),
        marked=text[start:end],
        after=_context_after(text, end),
        match=match,
    )


def _find_quote(text: str, quote: str | None) -> tuple[int, int] | None:
    """Return where the text contains the quote, ignoring case and spacing."""
    if not quote or quote.isspace():
        return None
    match = re.search(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE)
    return match.span() if match else None


def _find_closest_sentence(text: str, claim: str) -> tuple[int, int] | None:
    """Return where the text best matches the claim, or None if even that sentence shares too little with it."""
    window = find_best_window(claim, split_windows(text))
    claim_terms = extract_terms(claim)
    if window is None or len(window.terms & claim_terms) < _MIN_SHARED_TERMS * len(claim_terms):
        return None
    return window.start, window.end


def _context_before(text: str, start: int) -> str:
    if start <= _CONTEXT_LENGTH:
        return text[:start]
    return "…" + _LEADING_FRAGMENT.sub("", text[start - _CONTEXT_LENGTH : start])


def _context_after(text: str, end: int) -> str:
    if len(text) <= end + _CONTEXT_LENGTH:
        return text[end:]
    return _TRAILING_FRAGMENT.sub("", text[end : end + _CONTEXT_LENGTH]) + " …"
