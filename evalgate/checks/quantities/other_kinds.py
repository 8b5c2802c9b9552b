"""Looks up the quantities that are neither amounts nor dates: codes, telephone numbers, frequencies and pointers.

As in `matching`, `claimed` is the answer's quantity and `stated` is one of the source's.
"""

from evalgate.checks.quantities import phones
from evalgate.checks.quantities.comparison import compare_bounds
from evalgate.checks.quantities.index import SourceIndex, shape_key
from evalgate.checks.quantities.quantity import Kind, Quantity, Role
from evalgate.checks.quantities.schedules import ALWAYS_OPEN
from evalgate.checks.quantities.support import SAME, Match, Support

_MAX_LAYOUT_NUMBER = 20
"""A higher section, like any article, is seldom a place in the source. It names a law, as "Section 230" does."""


def match_code(claimed: Quantity, source: SourceIndex) -> Match:
    """Match a code. One with letters may be just a name, so it is absent only if the source has one like it."""
    spelling = claimed.spelling
    if spelling.startswith(ALWAYS_OPEN) and "day" in source.open_all:
        return (
            SAME
            if "week" in source.open_all
            else Match(Support.DOUBTFUL, "means every day, which the source does not say")
        )
    if spelling in source.tables.spellings:
        return (match_version(claimed, source) if claimed.role is Role.VERSION else None) or SAME
    phone = match_phone(claimed, source)
    if phone:
        return phone
    similar = source.tables.by_shape.get(shape_key(claimed))
    if similar:
        return Match(Support.ABSENT, nearest=similar)
    if not any(character.isalpha() for character in spelling):
        return Match(Support.ABSENT)
    digit_count = sum(character.isdecimal() for character in spelling)
    if digit_count == 1 and not spelling[0].isdecimal():
        return Match(Support.IGNORED)  # A name such as "B2B" or "MP3".
    return Match(Support.UNCONFIRMED, "is in no source, but may be a name or have an unknown unit")


def match_version(claimed: Quantity, source: SourceIndex) -> Match | None:
    """Compare the bounds of a number and of the source's versions that are spelled like it. None if it has none."""
    candidates = source.tables.by_spelling.get(claimed.spelling, [])
    matches = [
        compare_bounds(claimed, stated)._replace(nearest=stated)
        for stated in candidates
        if Role.VERSION in (claimed.role, stated.role) and not stated.noun_is_certain
    ]
    return max(matches, key=lambda match: match.support, default=None)


def match_phone(claimed: Quantity, source: SourceIndex) -> Match | None:
    """Match a telephone number that the source has with more or fewer leading digits. None if it has no such one."""
    digits = claimed.spelling
    best = None
    for stated in source.tables.by_last_digits.get(digits[-phones.MIN_DIGITS :], ()):
        if Kind.CODE not in (claimed.kind, stated.kind):
            continue
        added = phones.find_extra_prefix(digits, stated.spelling)
        is_national = added == "1" or (added and stated.spelling.startswith("0"))
        if is_national or phones.find_extra_prefix(stated.spelling, digits) is not None:
            return SAME
        if added:
            best = Match(Support.DOUBTFUL, "has a country or area code that the source does not give", stated)
    return best


def match_frequency(claimed: Quantity, source: SourceIndex) -> Match:
    """Match a word such as "daily". It fails only where the source gives another frequency in like words."""
    alike = [stated for stated in source.frequencies if stated.interval == claimed.interval]
    rivals = [stated for stated in source.frequencies if stated.interval != claimed.interval]
    on_topic = next((stated for stated in rivals if claimed.topics & stated.topics), None)
    if any(claimed.topics & stated.topics or not stated.topics for stated in alike):
        return SAME
    if claimed.interval in source.periods or ("week" in source.open_all and claimed.excerpt in ("daily", "every day")):
        return Match(Support.DOUBTFUL, "may refer to something else in the source", on_topic) if on_topic else SAME
    if on_topic:
        return Match(Support.DIFFERENT, "differs from the frequency in the source", on_topic)
    if claimed.is_weak and not rivals:
        return Match(Support.IGNORED)
    return Match(Support.UNCONFIRMED, "is a frequency that the source does not give", rivals[0] if rivals else None)


def match_pointer(claimed: Quantity, source: SourceIndex) -> Match:
    """Match a place such as "Section 4.2". A passage seldom has its own number, so a missing one is no fault."""
    numbered = source.tables.by_pointer.get(claimed.pointer, {})
    if claimed.spelling in numbered:
        return SAME
    if numbered:
        return Match(
            Support.UNCONFIRMED,
            "may point to a different section or page than the source does",
            next(iter(numbered.values())),
        )
    names_law = claimed.pointer == "article" or (claimed.pointer == "section" and claimed.value > _MAX_LAYOUT_NUMBER)
    if names_law and claimed.spelling not in source.tables.spellings:
        return Match(Support.UNCONFIRMED, "is in no source, but may be the number of a section or page")
    return Match(Support.IGNORED)
