"""Compares an amount in an answer with one in a source that has the same number, or nearly the same.

Throughout, `claimed` is the answer's quantity and `stated` is the source's. Against a stated "2 hours", the claim
"120 minutes" is `SAME`, "2 days" is `DIFFERENT`, and "at least 2 hours" is `DOUBTFUL`, which leaves it to a person.
A "weak" quantity is a word such as "one" that is probably no count at all.
"""

from fractions import Fraction

from evalgate.checks.quantities.index import SourceIndex
from evalgate.checks.quantities.nouns import GENERIC_MEASURE_WORD
from evalgate.checks.quantities.quantity import Bound, Quantity, Role, Unit
from evalgate.checks.quantities.support import SAME, Match, Support
from evalgate.checks.quantities.unit_table import UNITS, may_be_same_unit
from evalgate.checks.quantities.units import is_unit_mentioned

# The largest differences, as shares of the source's figure, that a conversion or a rounding can explain.
_CONVERSION_TOLERANCE = Fraction(3, 100)
_ROUNDING_TOLERANCE = Fraction(10, 100)
# For each bound of a claim, the bounds in a source that support it: "5 days" supports "within 5 days".
_SUPPORTING_BOUNDS = {
    Bound.EXACT: {Bound.EXACT, Bound.AMBIGUOUS},
    Bound.ABOUT: {Bound.ABOUT, Bound.EXACT, Bound.AMBIGUOUS},
    Bound.UPPER: {Bound.UPPER, Bound.WITHIN},
    Bound.LOWER: {Bound.LOWER, Bound.AMBIGUOUS},
    Bound.WITHIN: {Bound.WITHIN, Bound.UPPER, Bound.EXACT, Bound.AMBIGUOUS},
    Bound.AMBIGUOUS: set(Bound),
}
# The bounds that are limits: 1 if the limit lies above the true value, as in "at most 5", and -1 if below.
_LIMIT_SIDES = {Bound.UPPER: 1, Bound.WITHIN: 1, Bound.LOWER: -1}

_OTHER_UNIT = Match(Support.DIFFERENT, "has a different unit in the source")
_OTHER_NOUN = Match(Support.DIFFERENT, "counts something else in the source")


def compare_equal_numbers(
    claimed: Quantity, stated: Quantity, source: SourceIndex, same_noun: Quantity | None
) -> Match:
    """Return how well `stated` supports `claimed`, given that they share a value. Their worst difference decides.

    `same_noun` is the source's own count of what `claimed` counts, if it has one.
    """
    if claimed.unit and stated.unit:
        subject = _compare_units(claimed, claimed.unit, stated, stated.unit)
    elif claimed.unit or stated.unit:
        subject = _compare_with_missing_unit(claimed, stated, source)
    else:
        subject = _compare_nouns(claimed, stated, source, same_noun)
    aspects = [subject, _compare_signs(claimed, stated), compare_bounds(claimed, stated)]

    if claimed.rate_period and stated.rate_period and claimed.rate_period != stated.rate_period:
        reason = f"is per {claimed.rate_period}, and the source's figure is per {stated.rate_period}"
        aspects.append(Match(Support.DIFFERENT, reason))
    if claimed.kind is not stated.kind:
        has_other_subject = claimed.noun != stated.noun and (claimed.noun_is_certain or claimed.unit)
        support = Support.DIFFERENT if has_other_subject else Support.DOUBTFUL
        aspects.append(Match(support, "is a count where the source has a rank, or the other way round"))
    has_same_label = claimed.label and claimed.label == stated.label
    if has_same_label and "." in claimed.spelling and claimed.spelling != stated.spelling:
        aspects.append(
            Match(Support.DOUBTFUL, "may be another version than the source's")
        )  # Python 3.10 is not Python 3.1.
    worst = min(aspects, key=lambda match: match.support)
    return worst._replace(nearest=stated)


def explain_near_miss(claimed: Quantity, stated: Quantity) -> str | None:
    """Return how `claimed` may have been derived from `stated`, whose size is slightly different, or None.

    "16 km" may be a conversion of "10 miles", and "about 100" a rounding of "98".
    """
    difference = abs(claimed.size - stated.size)
    if not difference or (claimed.value < 0) != (stated.value < 0):
        return None
    units_differ = claimed.unit and stated.unit and claimed.unit.size != stated.unit.size
    if units_differ and difference <= stated.size * _CONVERSION_TOLERANCE:
        return "may be a conversion of the source's figure"

    # "Under 100" is true of 98, but "over 100" is not.
    is_within_limit = _LIMIT_SIDES.get(claimed.bound, 0) * (claimed.size - stated.size) >= 0
    is_approximate = claimed.bound is not Bound.EXACT and claimed.other_end is None and is_within_limit
    # "2 million" is "2,040,000" with fewer digits.
    has_fewer_digits = claimed.scale > 1 and stated.precision < claimed.precision
    is_rounded = has_fewer_digits and abs(claimed.value - stated.value) * 2 <= claimed.precision
    may_be_rounding = (is_approximate or is_rounded) and stated.bound not in _LIMIT_SIDES
    if may_be_rounding and difference <= stated.size * _ROUNDING_TOLERANCE:
        return "may be a rounding of the source's figure"
    return None


def _compare_units(claimed: Quantity, claimed_unit: Unit, stated: Quantity, stated_unit: Unit) -> Match:
    if claimed_unit.dimension == stated_unit.dimension:
        return SAME if claimed.size == stated.size else _OTHER_UNIT
    if abs(claimed.value) != abs(stated.value):
        return _OTHER_UNIT
    if may_be_same_unit(claimed_unit, stated_unit):
        return SAME
    if {claimed_unit.name, stated_unit.name} == {"day", "business_day"}:
        return Match(Support.DOUBTFUL, "may confuse working days and calendar days")
    return _OTHER_UNIT


def _compare_with_missing_unit(claimed: Quantity, stated: Quantity, source: SourceIndex) -> Match:
    """Compare two quantities of which only one has a unit."""
    without_unit = stated if claimed.unit else claimed
    is_same_number = abs(claimed.value) == abs(stated.value)
    is_share = "share" in (claimed.dimension, stated.dimension)  # "0.5" may be "50%".
    if without_unit.noun_is_certain or without_unit.is_weak or not (is_same_number or is_share):
        return _OTHER_UNIT
    is_age = (claimed.is_age or stated.is_age) and UNITS["year"] in (claimed.unit, stated.unit)
    if is_age and is_same_number and without_unit.bound is not Bound.EXACT:
        return SAME  # "18+" is "at least 18 years old".
    if claimed.unit:
        if is_same_number and is_unit_mentioned(claimed.unit, source.get_context(stated)):
            return SAME
        return Match(Support.DOUBTFUL, "has a unit that the source does not give with it")
    if is_share or (claimed.noun and claimed.noun not in source.get_context(stated)):
        return Match(Support.DOUBTFUL, "lacks the source's unit")
    return SAME


def _compare_nouns(claimed: Quantity, stated: Quantity, source: SourceIndex, same_noun: Quantity | None) -> Match:
    """Compare what two quantities without units count."""
    if claimed.noun == stated.noun:
        return SAME
    if stated.is_weak and not claimed.is_weak:
        return _OTHER_NOUN
    if claimed.noun and stated.noun and not source.is_readable and claimed.noun not in source.get_context(stated):
        return Match(Support.DOUBTFUL, "is followed by another word in the source, which may be another unit")
    both_certain = claimed.noun_is_certain and stated.noun_is_certain
    both_chinese_nouns = _is_chinese_noun(claimed.noun) and _is_chinese_noun(stated.noun)
    if not both_certain and not both_chinese_nouns:
        return SAME
    if same_noun and same_noun.value != claimed.value:
        return _OTHER_NOUN
    may_be_translation = claimed.noun.isascii() != stated.noun.isascii()
    if may_be_translation or claimed.noun in source.get_context(stated):
        return SAME
    return Match(Support.DOUBTFUL, "may count something else in the source")


def _is_chinese_noun(noun: str) -> bool:
    """Return whether this is the generic measure word with a noun after it, such as 个城市 (cities)."""
    return noun.startswith(GENERIC_MEASURE_WORD) and noun != GENERIC_MEASURE_WORD


def _compare_signs(claimed: Quantity, stated: Quantity) -> Match:
    """Compare signs and directions. A fall of 7% is -7%, and may be called a change of 7%, but -7% is not 7%."""
    claimed_sign = -1 if claimed.value < 0 else claimed.direction
    stated_sign = -1 if stated.value < 0 else stated.direction
    are_opposite = claimed_sign * stated_sign < 0
    only_one_has_minus = (claimed.value < 0 and not stated_sign) or (stated.value < 0 and not claimed_sign)
    if are_opposite or only_one_has_minus:
        return Match(Support.DIFFERENT, "has the opposite sign (plus or minus) in the source")
    return SAME


def compare_bounds(claimed: Quantity, stated: Quantity) -> Match:
    """Compare the bounds of two quantities with the same number. A prohibition turns its bound round."""
    sides = _LIMIT_SIDES.get(claimed.bound, 0) * _LIMIT_SIDES.get(stated.bound, 0)
    roles = {claimed.role, stated.role}
    if sides and roles == {Role.FORBIDDEN, Role.REQUIRED}:  # "Under 18 cannot join" is "you must be 18 or older".
        reason = "contradicts the source: one rules it out, and the other requires it"
        return SAME if sides < 0 else Match(Support.DIFFERENT, reason)
    if sides < 0:
        if len(roles) > 1 and roles & {Role.FORBIDDEN, Role.NEGATED}:
            return Match(Support.DOUBTFUL, "may turn the source's minimum into a maximum, or the other way round")
        return Match(Support.DIFFERENT, "turns the source's minimum into a maximum, or the other way round")
    if _is_same_allowance(claimed, stated):
        return SAME
    if claimed.other_end is not None:
        if stated.other_end in (None, claimed.other_end):
            return SAME
        return Match(Support.DOUBTFUL, "shares only one end with the source's range")
    if stated.bound in _SUPPORTING_BOUNDS[claimed.bound]:
        return SAME
    if stated.bound in (Bound.EXACT, Bound.AMBIGUOUS):
        return Match(Support.DOUBTFUL, "is given as a minimum or maximum, but the source's figure is exact")
    if stated.bound is Bound.ABOUT:
        return Match(Support.DOUBTFUL, "is only an estimate in the source")
    return Match(Support.DOUBTFUL, "is only a minimum or maximum in the source")


def _is_same_allowance(claimed: Quantity, stated: Quantity) -> bool:
    """Return whether an exact amount in one text says as much as a bound in the other."""
    if claimed.bound is Bound.EXACT:
        if stated.role is Role.VERSION:
            return True  # "Python 3.9" is among "3.9 or later".
        is_deadline = stated.bound is Bound.WITHIN and stated.dimension.endswith("time")
        return claimed.role is Role.ALLOWANCE and is_deadline  # "You have 30 days" for "within 30 days".
    return claimed.bound is Bound.UPPER and stated.role is Role.ALLOWANCE and stated.other_end is None
