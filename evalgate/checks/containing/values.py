"""Tells whether a quantity in a text is the one that a phrase names.

Throughout, `wanted` is the phrase's quantity and `found` is the text's. The text may say more than the phrase does:
"1200" is present in "$1,200", and "$50" in "over $50". Where it says less, or something close, the result is UNSURE.
"""

from evalgate.checks.phrases.presence import Presence
from evalgate.checks.quantities.comparison import explain_near_miss
from evalgate.checks.quantities.quantity import Bound, DateTimeParts, Kind, Quantity
from evalgate.checks.quantities.unit_table import SHARE, may_be_same_unit

_LIMIT_SIDES = {Bound.UPPER: 1, Bound.WITHIN: 1, Bound.LOWER: -1}
_MIN_DISTINCTIVE_DIGITS = 3
_DAYS = {"day", "calendar_day", "business_day"}


def compare_values(wanted: Quantity, found: Quantity) -> Presence:
    """Compare the numbers, signs and units of two quantities."""
    kinds = {wanted.kind, found.kind}
    if kinds & {Kind.CODE, Kind.UNREADABLE}:
        return _compare_spellings(wanted, found)
    if Kind.DATE_TIME in kinds:
        return _compare_dates(wanted, found)
    if found.parts and not wanted.parts and wanted.value != found.value:  # The 3 of "3 out of 10".
        return max(compare_values(wanted, part) for part in found.parts)
    presence = _compare_amounts(wanted, found)
    if presence is Presence.ABSENT:
        return presence
    is_one_end_of_range = found.other_end is not None and wanted.other_end is None
    if is_one_end_of_range or wanted.kind is not found.kind or _may_be_other_code(wanted, found):
        presence = Presence.UNSURE
    return min(presence, _compare_signs(wanted, found))


def compare_qualifiers(wanted: Quantity, found: Quantity, *, must_agree: bool, is_negated: bool) -> Presence:
    """Compare the bounds, changes and rates of two quantities.

    Those that only `found` has do not count, unless `must_agree`. `is_negated` says that its sentence has a denial.
    """
    if wanted.rate_period and wanted.rate_period != found.rate_period:
        return Presence.ABSENT if found.rate_period else Presence.UNSURE
    wanted_side = _LIMIT_SIDES.get(wanted.bound, 0)
    found_side = _LIMIT_SIDES.get(found.bound, 0)
    if wanted_side * found_side < 0 or wanted.direction * found.direction < 0:
        return Presence.UNSURE if is_negated else Presence.ABSENT  # "Under 18 cannot" may say "18 or older".
    if wanted.other_end is not None:
        return Presence.PRESENT
    has_other_bound = wanted_side != found_side or (not wanted_side and wanted.bound is not found.bound)
    if has_other_bound and (must_agree or wanted.bound is not Bound.EXACT):
        return Presence.UNSURE
    return Presence.UNSURE if wanted.direction and not found.direction else Presence.PRESENT


def _compare_amounts(wanted: Quantity, found: Quantity) -> Presence:
    is_same_number = abs(wanted.value) == abs(found.value)
    if not wanted.unit:
        return Presence.PRESENT if is_same_number else Presence.ABSENT
    if not found.unit:
        may_lack_unit = is_same_number and not found.noun_is_certain and not found.is_weak
        return Presence.UNSURE if may_lack_unit else Presence.ABSENT
    if wanted.dimension == found.dimension:
        if wanted.size == found.size:
            return Presence.PRESENT
        has_other_unit = wanted.unit != found.unit and found.bound is Bound.EXACT
        may_be_conversion = has_other_unit and explain_near_miss(found, wanted)
        return Presence.UNSURE if may_be_conversion else Presence.ABSENT
    if is_same_number and may_be_same_unit(wanted.unit, found.unit):
        return Presence.PRESENT
    return Presence.UNSURE if is_same_number and {wanted.unit.name, found.unit.name} <= _DAYS else Presence.ABSENT


def _compare_signs(wanted: Quantity, found: Quantity) -> Presence:
    if (wanted.value < 0) == (found.value < 0):
        return Presence.PRESENT
    # "-20%" may be a discount of 20%, a fall of 5 may be "-5", and the dash of "-5 days" may be a bullet.
    has_loose_sign = found.dimension in ("share", "time", "working time") and found.value < 0
    return Presence.UNSURE if has_loose_sign or found.direction < 0 or wanted.direction < 0 else Presence.ABSENT


def _may_be_other_code(wanted: Quantity, found: Quantity) -> bool:
    """Return whether two equal numbers may be different names, as "007" and "7" are, or Python 3.1 and 3.10."""
    if wanted.spelling == found.spelling or wanted.unit or found.unit:
        return False
    spellings = (wanted.spelling, found.spelling)
    if any(spelling.startswith("0") and spelling[1:2].isdecimal() for spelling in spellings):
        return True
    return all("." in spelling for spelling in spellings) and bool(wanted.label or found.label)


def _compare_spellings(wanted: Quantity, found: Quantity) -> Presence:
    """Compare two quantities of which at least one is a code, or has no exact value."""
    if not wanted.spelling or (wanted.unit and found.kind is Kind.CODE):
        return Presence.ABSENT
    if wanted.spelling == found.spelling and (wanted.value < 0) == (found.value < 0):
        return Presence.PRESENT if wanted.kind is found.kind or not found.unit else Presence.ABSENT
    if found.spelling.startswith(f"{wanted.spelling}.") and "." in wanted.spelling:  # "3.9" in "3.9.1"
        return Presence.UNSURE
    return Presence.ABSENT


def compare_with_enclosing(wanted: Quantity, found: Quantity) -> Presence:
    """Compare a quantity with one in the text that is written around the same characters, as "-450" is around "450"."""
    presence = compare_values(wanted, found)
    if presence is not Presence.ABSENT:
        return presence
    if wanted.kind is found.kind:
        may_be_score = found.unit == SHARE and not wanted.unit and not found.in_words  # "4" in "4/5"
        return Presence.UNSURE if may_be_score else Presence.ABSENT
    digits = "".join(filter(str.isdecimal, found.spelling))
    if found.kind is Kind.CODE and digits == wanted.spelling and len(digits) >= _MIN_DISTINCTIVE_DIGITS:
        return Presence.PRESENT  # "256" in "AES-256"
    return Presence.ABSENT if {wanted.kind, found.kind} == {Kind.AMOUNT, Kind.ORDINAL} else Presence.UNSURE


def _compare_dates(wanted: Quantity, found: Quantity) -> Presence:
    """Compare each reading of two dates or times. "03/04/2026" has two, and so has "5:00"."""
    if found.is_weak or (found.unit and found.kind is not Kind.DATE_TIME and not found.dates):
        return Presence.ABSENT
    by_reading = [
        max((_compare_date_parts(parts, reading) for parts in wanted.dates), default=Presence.ABSENT)
        for reading in found.dates
    ]
    best = max(by_reading, default=Presence.ABSENT)
    return best if all(presence is best for presence in by_reading) else Presence.UNSURE


def _compare_date_parts(wanted: DateTimeParts, found: DateTimeParts) -> Presence:
    """Compare two readings. One that lacks only the year may be the same day."""
    missing = []
    for name, wanted_part, found_part in zip(DateTimeParts._fields, wanted, found, strict=True):
        if wanted_part is not None and found_part is None:
            missing.append(name)
        elif wanted_part is not None and wanted_part != found_part:
            return Presence.ABSENT
    if not missing:
        return Presence.PRESENT
    return Presence.UNSURE if missing == ["year"] and wanted.month else Presence.ABSENT
