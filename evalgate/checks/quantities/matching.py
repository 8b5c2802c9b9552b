"""Whether a source bears out one quantity of a claim."""

from collections.abc import Iterator
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from evalgate.checks.quantities import units
from evalgate.checks.quantities.index import Index, shape, statement
from evalgate.checks.quantities.quantity import Bound, Kind, Moment, Quantity

_CONVERSION_ERROR = Fraction(3, 100)
_ROUNDING_ERROR = Fraction(10, 100)
_BORNE_OUT_BY = {
    Bound.EXACT: {Bound.EXACT, Bound.OPEN},
    Bound.ABOUT: {Bound.ABOUT, Bound.EXACT, Bound.OPEN},
    Bound.UPPER: {Bound.UPPER, Bound.WITHIN},
    Bound.LOWER: {Bound.LOWER, Bound.OPEN},
    Bound.WITHIN: {Bound.WITHIN, Bound.UPPER, Bound.EXACT, Bound.OPEN},
    Bound.OPEN: set(Bound),
}
_ABSTRACT = frozenset(["step", "option", "reason", "point", "method", "thing", "factor", "个", "种", "类"])
_SIDES = {Bound.UPPER: 1, Bound.WITHIN: 1, Bound.LOWER: -1}


class Fit(IntEnum):
    """The best fit among the sources decides."""

    IGNORED = 0
    """It is not in the source, and is probably no quantity."""
    UNFOUND = 1
    """It is not in the source, but the answer may be counting its own points, or the reading may be wrong."""
    ABSENT = 2
    DIFFERENT = 3
    DOUBTFUL = 4
    SAME = 5


class Match(NamedTuple):
    fit: Fit
    reason: str = ""
    nearest: Quantity | None = None


SAME = Match(Fit.SAME)


def look_up(claimed: Quantity, source: Index) -> Match:
    if statement(claimed) in source.statements:
        return SAME
    if claimed.kind is Kind.UNREAD:
        return Match(Fit.UNFOUND, "cannot be read as one exact quantity")
    if claimed.kind is Kind.CODE:
        return _code(claimed, source)
    if claimed.kind is Kind.MOMENT:
        return _moment(claimed, source)
    return max(_amount(claimed, source), key=lambda match: match.fit)


def _code(claimed: Quantity, source: Index) -> Match:
    if claimed.spelling in source.spellings:
        return SAME
    if like := source.by_shape.get(shape(claimed)):
        return Match(Fit.ABSENT, nearest=like)
    if not any(character.isalpha() for character in claimed.spelling):
        return Match(Fit.ABSENT)
    if sum(map(str.isdecimal, claimed.spelling)) == 1 and not claimed.spelling[0].isdecimal():
        return Match(Fit.IGNORED)
    return Match(Fit.UNFOUND, "is in no source, but may be a name or have an unknown unit")


def _moment(claimed: Quantity, source: Index) -> Match:
    found = [source.by_moment[moment] for moment in claimed.moments if moment in source.by_moment]
    for stated in found:
        if claimed.trend * stated.trend < 0:
            return Match(Fit.DOUBTFUL, "is a start in one text and a deadline in the other", stated)
        if claimed.moments[0].minute is not None or len(claimed.moments) == len(stated.moments) == 1:
            return SAME
        if set(claimed.moments) == set(stated.moments) and claimed.moments[0] == stated.moments[0]:
            return SAME
        if not claimed.moments[0].month and not claimed.moments[0].day:
            return SAME
    if found:
        return Match(Fit.DOUBTFUL, "may or may not be the same date: day and month can be read either way", found[0])
    year, month, day, _ = claimed.moments[0]
    for rest, left_out in ((Moment(None, month, day), "year"), (Moment(None, None, day), "month")):
        if any(rest) and (part := source.by_moment.get(rest)) and getattr(part.moments[0], left_out) is None:
            return Match(Fit.DOUBTFUL, f"has a {left_out} that the source does not give with it", part)
    close = (Moment(None, month, day), Moment(year, month), Moment(None, month), Moment(year))
    nearest = next((source.by_moment[moment] for moment in close if any(moment) and moment in source.by_moment), None)
    return Match(Fit.ABSENT, nearest=nearest or source.by_shape.get(shape(claimed)))


def _amount(claimed: Quantity, source: Index) -> Iterator[Match]:
    """Every way in which the source comes near it."""
    if claimed.bound is Bound.EXACT and any(moment in source.by_moment for moment in claimed.moments):
        yield SAME
    if claimed.label and claimed.label + claimed.spelling in source.spellings and not claimed.counted:
        yield SAME
    rival = source.by_noun.get((claimed.kind, claimed.noun))
    for value in dict.fromkeys((claimed.size, abs(claimed.value))):
        for stated in source.by_value.get(value, ()):
            match = _compare(claimed, stated, source, rival)
            if match.fit is Fit.SAME or not (claimed.weak or (match.fit is Fit.DIFFERENT and _is_tally(claimed))):
                yield match
    if claimed.weak:
        yield _weak(claimed, rival)
        return
    if claimed.parts and all(part.value in source.by_value for part in claimed.parts):
        yield Match(Fit.DOUBTFUL, "joins two numbers that the source gives apart")
    neighbours = sorted(source.neighbours(claimed), key=lambda stated: abs(stated.size - claimed.size))
    for stated in neighbours:
        if reason := _derived(claimed, stated):
            yield Match(Fit.DOUBTFUL, reason, stated)
    rival = rival or source.by_noun.get((claimed.kind, claimed.noun[:1]))
    if _is_tally(claimed) and not rival and claimed.noun:
        yield Match(Fit.UNFOUND, "is in no source, but may be the answer's own count")
    else:
        yield Match(Fit.ABSENT, nearest=rival or next(iter(neighbours), None))


def _weak(claimed: Quantity, rival: Quantity | None) -> Match:
    """`rival` counts or ranks the same thing in the source."""
    if not rival or not claimed.in_words or claimed.noun in _ABSTRACT or rival.value == claimed.value:
        return Match(Fit.IGNORED)
    if claimed.kind is Kind.ORDINAL and claimed.value > 1:
        return Match(Fit.ABSENT, nearest=rival)
    if rival.counted or not rival.noun.isascii() or claimed.kind is Kind.ORDINAL:
        return Match(Fit.UNFOUND, "may contradict the source", rival)
    return Match(Fit.IGNORED)


def _is_tally(claimed: Quantity) -> bool:
    return claimed.in_words and claimed.kind is Kind.AMOUNT and claimed.value <= 10 and not claimed.unit


def _derived(claimed: Quantity, stated: Quantity) -> str:
    gap = abs(claimed.size - stated.size)
    if not gap or (claimed.value < 0) != (stated.value < 0):
        return ""
    if (
        claimed.unit
        and stated.unit
        and claimed.unit.size != stated.unit.size
        and gap <= stated.size * _CONVERSION_ERROR
    ):
        return "may be a conversion of the source's figure"
    side = _SIDES.get(claimed.bound, 0) * (claimed.size - stated.size)
    hedged = claimed.bound is not Bound.EXACT and claimed.other_end is None and side >= 0
    coarser = claimed.scale > 1 and stated.step < claimed.step and abs(claimed.value - stated.value) * 2 <= claimed.step
    if (hedged or coarser) and stated.bound not in _SIDES and gap <= stated.size * _ROUNDING_ERROR:
        return "may be a rounding of the source's figure"
    return ""


def _compare(claimed: Quantity, stated: Quantity, source: Index, rival: Quantity | None) -> Match:
    """Two quantities that share a value. The worst of their differences decides."""
    differences = [
        _by_unit(claimed, stated, source) if claimed.unit or stated.unit else _by_noun(claimed, stated, source, rival),
        _by_sign(claimed, stated),
        _by_bound(claimed, stated),
    ]
    if claimed.per and stated.per and claimed.per != stated.per:
        differences.append(Match(Fit.DIFFERENT, f"is per {claimed.per}, and the source's figure is per {stated.per}"))
    if claimed.kind is not stated.kind:
        fit = Fit.DOUBTFUL if claimed.noun == stated.noun or not (claimed.counted or claimed.unit) else Fit.DIFFERENT
        differences.append(Match(fit, "is a count in one text and a rank in the other"))
    if claimed.label and claimed.label == stated.label and "." in claimed.spelling != stated.spelling:
        differences.append(Match(Fit.DOUBTFUL, "may be another version"))
    return min(differences, key=lambda match: match.fit)._replace(nearest=stated)


def _by_unit(claimed: Quantity, stated: Quantity, source: Index) -> Match:
    different = Match(Fit.DIFFERENT, "has another unit in the source")
    same_number = abs(claimed.value) == abs(stated.value)
    if claimed.unit and stated.unit:
        if claimed.dimension == stated.dimension:
            return SAME if claimed.size == stated.size else different
        if same_number and units.may_mean(claimed.unit, stated.unit):
            return SAME
        days = {claimed.unit.name, stated.unit.name} == {"day", "business_day"}
        return Match(Fit.DOUBTFUL, "may count other days than the source") if days and same_number else different
    bare = stated if claimed.unit else claimed
    if bare.counted or bare.weak or not (same_number or "share" in (claimed.dimension, stated.dimension)):
        return different
    if claimed.unit:
        if same_number and units.mentioned(claimed.unit, source.around(stated)):
            return SAME
        return Match(Fit.DOUBTFUL, "has a unit that the source does not give with it")
    if stated.dimension == "share" or (claimed.noun and claimed.noun not in source.around(stated)):
        return Match(Fit.DOUBTFUL, "lacks the source's unit")
    return SAME


def _by_noun(claimed: Quantity, stated: Quantity, source: Index, rival: Quantity | None) -> Match:
    if stated.weak and not claimed.weak and claimed.noun != stated.noun:
        return Match(Fit.DIFFERENT, "counts something else in the source")
    both_counted = claimed.counted and stated.counted
    both_things = all(noun.startswith("个") and noun != "个" for noun in (claimed.noun, stated.noun))
    if not (both_counted or both_things) or claimed.noun == stated.noun:
        return SAME
    if rival and rival.value != claimed.value:
        return Match(Fit.DIFFERENT, "counts something else in the source")
    if claimed.noun.isascii() != stated.noun.isascii() or claimed.noun in source.around(stated):
        return SAME
    return Match(Fit.DOUBTFUL, "may count something else in the source")


def _by_sign(claimed: Quantity, stated: Quantity) -> Match:
    """A fall of 7% is -7%, and may be called a change of 7%."""
    ours, theirs = (-1 if quantity.value < 0 else quantity.trend for quantity in (claimed, stated))
    if ours * theirs < 0 or (claimed.value < 0 and not theirs) or (stated.value < 0 and not ours):
        return Match(Fit.DIFFERENT, "has the other sign in the source")
    return SAME


def _by_bound(claimed: Quantity, stated: Quantity) -> Match:
    if _SIDES.get(claimed.bound, 0) * _SIDES.get(stated.bound, 0) < 0:
        return Match(Fit.DIFFERENT, "is the opposite bound in the source")
    if claimed.other_end is not None:
        if stated.other_end in (None, claimed.other_end):
            return SAME
        return Match(Fit.DOUBTFUL, "shares only one end with the source's range")
    if stated.bound in _BORNE_OUT_BY[claimed.bound]:
        return SAME
    if stated.bound in (Bound.EXACT, Bound.OPEN):
        return Match(Fit.DOUBTFUL, "is a bound, and the source's figure is not")
    return Match(Fit.DOUBTFUL, f"is only {'an estimate' if stated.bound is Bound.ABOUT else 'a bound'} in the source")
