"""Implements the check `number.stated`: a numeric claim must say all that a reader needs in order to rely on it.

A claim is one statement of an answer. A numeric one can be required to have six parts: a value, a unit, a period, a
scope, a source with a status, and a type. A part can come from the claim's sentence, from its fields in a JSON answer,
or from the source registry's entries for the sources that it cites. The registry is the workspace's list of source
documents.

For example, "Uptime was 99.9%" has a value and a unit. It lacks a period, unless the sentence adds "in 2025" or the
claim has the field `period`.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation
from evalgate.checks.quantities.nouns import GENERIC_MEASURE_WORD
from evalgate.checks.quantities.passages import AnswerPassage, extract_passages
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.scanner import extract_quantities
from evalgate.model.source import ClaimType, Source

_NUMERIC_CLAIM_TYPES = {ClaimType.OBSERVED, ClaimType.TARGET, ClaimType.COMMITMENT}
_MAX_SMALL_COUNT = 10
# What a field can hold and still say nothing. The last two mean "unknown" and "none".
_PLACEHOLDERS = ("", "-", "?", "n/a", "none", "null", "unknown", "tbd", "未知", "无")
# A period that is named without a date.
_PERIOD = re.compile(
    # "last quarter", "trailing twelve months"
    r"\b(?:(?:past|last|previous|prior|next|this|current|coming|trailing|first|second|third|fourth|each|every|per)"
    r"(?: [\w-]{1,12}){0,2} (?:hour|day|week|month|quarter|year)s?"
    r"|(?:q[1-4]|h[12]|fy ?\d{2,4})"  # "Q3", "FY2025"
    r"|daily|weekly|monthly|quarterly|yearly|annual(?:ly)?|year[- ]to[- ]date)\b"
    r"|(?:过去|最近|近|未来)[^，。,]{1,6}?[天日周月年]"  # 过去三个月 (the past three months)
    r"|[今去明本上下每全当]个?半?(?:[年月周天]|季度|财年)"  # 去年 (last year)
    r"|[一二三四1-4]季度",  # 三季度 (the third quarter)
    re.IGNORECASE,
)
# How a message names each part that a claim lacks, in the order in which it lists them.
_PART_DESCRIPTIONS = {
    "value": "an exact value",
    "unit": "a unit",
    "period": "a period",
    "scope": "a scope",
    "status": "a cited source with a status in the registry",
    "type": "a type (observed, target or commitment)",
}


def check_numeric_claims_complete(
    answer: Answer, required: Sequence[str], ignore: Sequence[str]
) -> Iterator[Observation]:
    """Yield for each numeric claim whether it has the `required` parts.

    A figure in a JSON answer's `text` that is in none of its claims is a failure too. The numbers in the phrases of
    `ignore` do not count.
    """
    in_claims: set[tuple[Fraction, str]] = set()
    for passage in extract_passages(answer, ignore):
        figures = [quantity for quantity in passage.quantities if _is_figure(quantity)]
        if not passage.is_claim:
            unclaimed = [figure.excerpt for figure in figures if (figure.size, figure.dimension) not in in_claims]
            for written in dict.fromkeys(unclaimed):
                message = f"the figure “{written}” is in the answer's text, but in none of the claims that it lists"
                yield passage.report(message, is_failure=True, quantity=written)
        elif figures or _has_content(passage.claim.fields.get("value")):
            in_claims.update((figure.size, figure.dimension) for figure in figures)
            yield _check_claim(answer, passage, figures, required)


def _is_figure(quantity: Quantity) -> bool:
    """Return whether a quantity makes a claim numeric. Dates, ranks, "ISO 27001" and "three reasons" do not."""
    if quantity.kind is Kind.UNREADABLE:
        return True
    if quantity.kind is not Kind.AMOUNT or quantity.is_weak:
        return False
    if quantity.unit:
        return True
    if quantity.in_words:
        return quantity.value > _MAX_SMALL_COUNT
    may_be_year_or_name = quantity.dates or quantity.label
    return quantity.noun_is_certain or quantity.scale > 1 or not may_be_year_or_name


def _check_claim(
    answer: Answer, passage: AnswerPassage, figures: list[Quantity], required: Sequence[str]
) -> Observation:
    """Return whether one numeric claim, whose sentence has these `figures`, has the required parts."""
    claim = passage.claim
    in_sentence = _keep_amounts(figures)
    in_field = _keep_amounts(extract_quantities(str(claim.fields.get("value", ""))))
    can_compare_value = "value" in required and in_sentence and in_field
    if can_compare_value and not any(_values_agree(in_field[0], figure) for figure in in_sentence):
        message = f"the claim's `value` is {in_field[0].excerpt}, but its sentence says “{in_sentence[0].excerpt}”"
        return passage.report(message, is_failure=True)

    cited = [answer.sources.find(citation.ref) for citation in claim.citations]
    entries_by_source = [source.entries for source in cited if source and source.entries and not source.is_misquoted]
    # The registry speaks for a claim only if every source that the claim cites is in it.
    entries: list[Source] = []
    if len(entries_by_source) == len(cited):
        for source_entries in entries_by_source:
            entries.extend(source_entries)

    every_figure_is_exact = bool(figures) and len(in_sentence) == len(figures)
    every_figure_has_unit = all(_has_unit_or_noun(amount) for amount in in_sentence or in_field)
    has_registered_scope = bool(entries) and all(entry.scope for entry in entries)
    has_part = {
        "value": bool(in_field) or every_figure_is_exact,
        "unit": _has_content(claim.fields.get("unit")) or every_figure_has_unit,
        "period": _has_content(claim.fields.get("period")) or _names_period(passage),
        "scope": _has_content(claim.fields.get("scope")) or has_registered_scope,
        "status": bool(entries) and all(entry.status for entry in entries),
        "type": _has_numeric_type(claim.type, entries),
    }
    missing = [part for part in _PART_DESCRIPTIONS if part in required and not has_part[part]]
    if missing:
        described = ", ".join(_PART_DESCRIPTIONS[part] for part in missing)
        return passage.report(f"the claim gives a number, but lacks {described}", is_failure=True, missing=missing)
    if "status" in required and any(_statuses_differ(source_entries) for source_entries in entries_by_source):
        return passage.report("the registry's entries for a cited source disagree on its status", is_failure=False)
    return PASSED


def _keep_amounts(quantities: list[Quantity]) -> list[Quantity]:
    return [quantity for quantity in quantities if quantity.kind is Kind.AMOUNT]


def _values_agree(field_value: Quantity, figure: Quantity) -> bool:
    """Return whether the field `value` gives the figure: as it is, in its base unit, or without its scale word."""
    return abs(field_value.value) in (abs(figure.value), figure.size, abs(figure.value) / figure.scale)


def _has_unit_or_noun(amount: Quantity) -> bool:
    return bool(amount.unit) or amount.noun_is_certain or amount.noun.startswith(GENERIC_MEASURE_WORD)


def _names_period(passage: AnswerPassage) -> bool:
    """Return whether the sentence has a rate, a date, or a phrase such as "last quarter"."""
    for quantity in passage.quantities:
        is_date = quantity.dates and quantity.dates[0].minute is None and not quantity.noun_is_certain
        if quantity.rate_period or is_date:
            return True
    return bool(_PERIOD.search(passage.claim.text))


def _has_numeric_type(claim_type: str | None, entries: list[Source]) -> bool:
    """Return whether a claim is observed, a target or a commitment.

    A claim that names no type has the only one that its sources' registry entries support.
    """
    if claim_type:
        return claim_type.strip().casefold() in _NUMERIC_CLAIM_TYPES
    supported: set[ClaimType] = set()
    for entry in entries:
        supported.update(entry.supports)
    return len(supported) == 1 and supported <= _NUMERIC_CLAIM_TYPES


def _statuses_differ(entries: Sequence[Source]) -> bool:
    return len({entry.status for entry in entries}) > 1


def _has_content(value: Any) -> bool:
    """Return whether a field's JSON value holds a number, or any text other than a placeholder such as "n/a"."""
    if isinstance(value, str):
        return value.strip().casefold() not in _PLACEHOLDERS
    if isinstance(value, dict):
        return any(_has_content(item) for item in value.values())
    if isinstance(value, list):
        return any(_has_content(item) for item in value)
    return value is not None and not isinstance(value, bool)
