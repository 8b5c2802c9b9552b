"""Whether a numeric claim says all that a reader needs in order to rely on it."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation
from evalgate.checks.quantities.grounding import Passage, passages
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.reading import Reading
from evalgate.model.source import ClaimType, Source

_TYPES = {ClaimType.OBSERVED, ClaimType.TARGET, ClaimType.COMMITMENT}
_PERIOD = re.compile(
    r"\b(?:(?:past|last|previous|prior|next|this|current|coming|trailing|first|second|third|fourth|each|every|per)"
    r"(?: [\w-]{1,12}){0,2} (?:hour|day|week|month|quarter|year)s?|(?:q[1-4]|h[12]|fy ?\d{2,4})"
    r"|daily|weekly|monthly|quarterly|yearly|annual(?:ly)?|year[- ]to[- ]date)\b"
    r"|(?:过去|最近|近|未来)[^，。,]{1,6}?[天日周月年]|[今去明本上下每全当]个?半?(?:[年月周天]|季度|财年)|[一二三四1-4]季度",
    re.IGNORECASE,
)
_REMEDIES = {
    "value": "an exact value",
    "unit": "a unit",
    "period": "a period",
    "scope": "a scope",
    "status": "a cited source with a status in the registry",
    "type": "a type (observed, target or commitment)",
}


def stated(answer: Answer, required: Sequence[str], ignore: Sequence[str]) -> Iterator[Observation]:
    claimed: set[tuple[Fraction, str]] = set()
    for passage in passages(answer, ignore):
        figures = [quantity for quantity in passage.quantities if _is_figure(quantity)]
        if not passage.is_claim:
            for figure in {f.shown: f for f in figures if (f.size, f.dimension) not in claimed}.values():
                yield passage.observe(True, f"“{figure.shown}” is in the text but in no claim", quantity=figure.shown)
        elif figures or _given(passage.claim.fields.get("value")):
            claimed.update((figure.size, figure.dimension) for figure in figures)
            yield _observe(answer, passage, figures, required)


def _is_figure(quantity: Quantity) -> bool:
    """Dates, ranks, names such as ISO 27001 and small counts in words are none."""
    if quantity.kind is not Kind.AMOUNT or quantity.weak:
        return quantity.kind is Kind.UNREAD
    if quantity.unit:
        return True
    if quantity.in_words:
        return quantity.value > 10
    return quantity.counted or not (quantity.moments or quantity.label) or quantity.scale > 1


def _observe(answer: Answer, passage: Passage, figures: list[Quantity], required: Sequence[str]) -> Observation:
    claim = passage.claim
    cited = [answer.sources.find(citation.ref) for citation in claim.citations]
    entries = [entry for source in cited if source for entry in source.entries]
    registered = bool(cited) and all(source and source.entries for source in cited)
    values = [q for q in Reading(str(claim.fields.get("value", ""))).quantities if q.kind is Kind.AMOUNT]
    exact = [figure for figure in figures if figure.kind is Kind.AMOUNT]
    if "value" in required and exact and values and not any(_agree(values[0], figure) for figure in exact):
        return passage.observe(True, f"`value` is {values[0].shown}, but the sentence says “{exact[0].shown}”")
    dated = any(q.per or (q.moments and q.moments[0].minute is None and not q.counted) for q in passage.quantities)
    has = {
        "value": bool(values or (exact and len(exact) == len(figures))),
        "unit": _given(claim.fields.get("unit"))
        or all(q.unit or q.counted or q.noun.startswith("个") for q in exact or values),
        "period": _given(claim.fields.get("period")) or dated or bool(_PERIOD.search(claim.text)),
        "scope": _given(claim.fields.get("scope")) or (registered and all(entry.scope for entry in entries)),
        "status": registered and all(entry.status for entry in entries),
        "type": _is_typed(claim.type, entries if registered else []),
    }
    if missing := [part for part in _REMEDIES if part in required and not has[part]]:
        lacks = ", ".join(_REMEDIES[part] for part in missing)
        return passage.observe(True, f"the numeric claim lacks {lacks}", missing=missing)
    if "status" in required and any(len({e.status for e in source.entries}) > 1 for source in cited if source):
        return passage.observe(False, "the registry's entries for a cited source disagree on its status")
    return PASSED


def _agree(value: Quantity, figure: Quantity) -> bool:
    return abs(value.value) in (abs(figure.value), figure.size, abs(figure.value) / figure.scale)


def _is_typed(written: str | None, entries: list[Source]) -> bool:
    """A claim that names no type has the only one that its sources support."""
    if written:
        return written.strip().casefold() in _TYPES
    supported = {kind for entry in entries for kind in entry.supports}
    return len(supported) == 1 and supported <= _TYPES


def _given(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip().casefold() not in ("", "-", "?", "n/a", "none", "null", "unknown", "tbd", "未知", "无")
    if isinstance(value, dict | list):
        return any(map(_given, value.values() if isinstance(value, dict) else value))
    return value is not None and not isinstance(value, bool)
