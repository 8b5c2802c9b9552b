"""Looks up one quantity of an answer in one source, and says how well the source supports it.

Throughout, `claimed` is the answer's quantity and `stated` is one of the source's. This module finds the candidates,
and `comparison` compares two amounts in detail.

>>> from evalgate.checks.quantities.scanner import extract_quantities
>>> [claimed] = extract_quantities("It is kept for 60 days.")
>>> match = match_quantity(claimed, SourceIndex("Backups are kept for 30 days."))
>>> match.support.name, match.nearest.excerpt
('ABSENT', '30 days')
"""

from collections.abc import Iterator

from evalgate.checks.quantities.comparison import compare_equal_numbers, explain_near_miss
from evalgate.checks.quantities.index import SourceIndex, meaning_key, shape_key
from evalgate.checks.quantities.other_kinds import (
    match_code,
    match_frequency,
    match_phone,
    match_pointer,
    match_version,
)
from evalgate.checks.quantities.quantity import Bound, DateTimeParts, Kind, Quantity, Role
from evalgate.checks.quantities.schedules import find_whole_period
from evalgate.checks.quantities.support import SAME, Match, Support

# Nouns with which an answer arranges its own points, as in "one option". The last three mean "a", "kind" and "type".
_ABSTRACT_NOUNS = frozenset(["step", "option", "reason", "point", "method", "thing", "factor", "个", "种", "类"])
_MAX_OWN_COUNT = 10


def match_quantity(claimed: Quantity, source: SourceIndex) -> Match:
    """Return the best match that the source has for a quantity of an answer."""
    if meaning_key(claimed) in source.by_meaning:
        return SAME
    if claimed.kind is Kind.UNREADABLE:
        return Match(Support.UNCONFIRMED, "cannot be read as one exact quantity")
    if claimed.pointer:
        return match_pointer(claimed, source)
    if claimed.kind is Kind.CODE:
        return match_code(claimed, source)
    if claimed.kind is Kind.FREQUENCY:
        return match_frequency(claimed, source)
    if claimed.kind is Kind.DATE_TIME:
        return _match_date(claimed, source)
    version = None if claimed.unit or claimed.noun_is_certain else match_version(claimed, source)
    if version:
        return version
    matches = []
    for match in _find_amount_matches(claimed, source):
        if match.support is Support.SAME:  # None can be better, so the search for near misses is spared.
            return match
        matches.append(match)
    return max(matches, key=lambda match: match.support)


def _match_date(claimed: Quantity, source: SourceIndex) -> Match:
    candidates = [source.tables.by_date[date] for date in claimed.dates if date in source.tables.by_date]
    if not candidates:
        return _match_missing_date(claimed, source)
    for stated in candidates:
        if claimed.direction * stated.direction < 0:
            return Match(
                Support.DOUBTFUL,
                "is a start date where the source has a deadline, or the other way round",
                stated,
            )
        if _is_certainly_same_date(claimed, stated):
            return SAME
    reason = "may or may not be the same date: day and month can be read either way"
    return Match(Support.DOUBTFUL, reason, candidates[0])


def _is_certainly_same_date(claimed: Quantity, stated: Quantity) -> bool:
    """Return whether two dates that share an interpretation are equal, whichever of day and month comes first."""
    first = claimed.dates[0]
    is_time_or_year = first.minute is not None or not (first.month or first.day)
    are_unambiguous = len(claimed.dates) == 1 and len(stated.dates) == 1
    are_written_alike = first == stated.dates[0] and set(claimed.dates) == set(stated.dates)
    return is_time_or_year or are_unambiguous or are_written_alike


def _match_missing_date(claimed: Quantity, source: SourceIndex) -> Match:
    """Match a date that the source does not have in full, by the parts that it does have."""
    year, month, day, _ = claimed.dates[0]
    month_and_day = DateTimeParts(month=month, day=day)
    stated = _find_date(source, month_and_day)
    if stated and stated.dates[0].year is None:
        return Match(Support.DOUBTFUL, "has a year that the source does not give with it", stated)
    stated = _find_date(source, DateTimeParts(day=day))
    if stated and stated.dates[0].month is None:
        return Match(Support.DOUBTFUL, "has a month that the source does not give with it", stated)

    for parts in (month_and_day, DateTimeParts(year, month), DateTimeParts(month=month), DateTimeParts(year)):
        nearest = _find_date(source, parts)
        if nearest:
            return Match(Support.ABSENT, nearest=nearest)
    return Match(Support.ABSENT, nearest=source.tables.by_shape.get(shape_key(claimed)))


def _find_date(source: SourceIndex, parts: DateTimeParts) -> Quantity | None:
    """Return a date of the source that has these parts, or None if it has none or no part is given."""
    return source.tables.by_date.get(parts) if any(parts) else None


def _find_amount_matches(claimed: Quantity, source: SourceIndex) -> Iterator[Match]:
    """Yield a match for each way in which the source comes near an amount or ordinal. There is at least one."""
    if _is_in_other_words(claimed, source):
        yield SAME
    phone = None if claimed.unit else match_phone(claimed, source)
    if phone:
        yield phone

    same_noun = source.tables.by_noun.get((claimed.kind, claimed.noun))
    yield from _match_equal_numbers(claimed, source, same_noun)
    if claimed.is_weak:
        yield _match_weak_quantity(claimed, same_noun)
        return

    if claimed.parts and all(part.value in source.tables.by_value for part in claimed.parts):
        yield Match(Support.DOUBTFUL, "joins two numbers that the source gives separately")
    neighbours = sorted(source.tables.find_neighbours(claimed), key=lambda stated: abs(stated.size - claimed.size))
    for stated in neighbours:
        reason = None if claimed.role is Role.VERSION else explain_near_miss(claimed, stated)
        if reason:
            yield Match(Support.DOUBTFUL, reason, stated)

    # The first character of a Chinese noun is its measure word.
    similar_noun = same_noun or source.tables.by_noun.get((claimed.kind, claimed.noun[:1]))
    if _may_be_own_count(claimed) and claimed.noun and not similar_noun:
        yield Match(Support.UNCONFIRMED, "is in no source, but may be the answer's own count")
    else:
        closest = neighbours[0] if neighbours else None
        yield Match(Support.ABSENT, nearest=similar_noun or closest)


def _is_in_other_words(claimed: Quantity, source: SourceIndex) -> bool:
    """Return whether the source has an amount as part of a date or a name, or as a frequency or opening hours."""
    is_unbounded = claimed.bound in (Bound.EXACT, Bound.AMBIGUOUS)
    if is_unbounded and any(date in source.tables.by_date for date in claimed.dates):
        return True  # "2026" is in "3 May 2026", and the 5 of "9-5" is "5 pm".
    named = source.tables.by_spelling.get(claimed.label + claimed.spelling) if claimed.label else None
    if named and not claimed.noun_is_certain:
        return True  # "AES 256" is "AES-256".
    if claimed.unit and claimed.unit.name == "bit":  # And so is "256-bit".
        return any(f"{cipher}{claimed.spelling}" in source.tables.spellings for cipher in ("aes", "rsa", "sha"))
    if claimed.interval and claimed.bound is Bound.EXACT and claimed.other_end is None:
        return any(stated.interval == claimed.interval and stated.bound is Bound.EXACT for stated in source.frequencies)
    whole_period = find_whole_period(claimed)
    return bool(whole_period) and whole_period in source.open_all


def _match_equal_numbers(claimed: Quantity, source: SourceIndex, same_noun: Quantity | None) -> Iterator[Match]:
    """Yield a match for each quantity of the source that has the same value, unless that is likely a coincidence."""
    for value in dict.fromkeys((claimed.size, abs(claimed.value))):
        for stated in source.tables.by_value.get(value, ()):
            match = compare_equal_numbers(claimed, stated, source, same_noun)
            is_coincidence = claimed.is_weak or (match.support is Support.DIFFERENT and _may_be_own_count(claimed))
            if match.support is Support.SAME or not is_coincidence:
                yield match


def _match_weak_quantity(claimed: Quantity, same_noun: Quantity | None) -> Match:
    """Match a word such as "one" or "second", which is ignored unless the source gives its noun another number."""
    if not same_noun or same_noun.value == claimed.value or not claimed.in_words or claimed.noun in _ABSTRACT_NOUNS:
        return Match(Support.IGNORED)
    if claimed.kind is Kind.ORDINAL and claimed.value > 1:
        return Match(Support.ABSENT, nearest=same_noun)
    if same_noun.noun_is_certain or not same_noun.noun.isascii() or claimed.kind is Kind.ORDINAL:
        return Match(Support.UNCONFIRMED, "may contradict the source", same_noun)
    return Match(Support.IGNORED)


def _may_be_own_count(claimed: Quantity) -> bool:
    """Return whether the answer may have done the counting itself, as in "there are three reasons"."""
    return claimed.in_words and claimed.kind is Kind.AMOUNT and claimed.value <= _MAX_OWN_COUNT and not claimed.unit
