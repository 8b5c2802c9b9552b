"""Reads how often and at what hours something happens: "daily", "every 24 hours", "24/7" and "9-5".

A frequency is compared by its *interval*, the seconds from one time to the next, so "twice a day" is "every 12 hours".
Functions take the lower-case text and the quantities that the scanner found in it.
"""

import re
from fractions import Fraction
from itertools import pairwise

from evalgate.checks.quantities.quantity import DateTimeParts, Kind, Quantity
from evalgate.checks.quantities.unit_table import TIMES, UNITS

_SECONDS = {name: UNITS[name].size for name in ("second", "minute", "hour", "day", "week", "month", "year")}
_SECONDS |= {"quarter": 3 * _SECONDS["month"], "night": _SECONDS["day"], "morning": _SECONDS["day"]}
_SECONDS_BY_WORD = {
    **{f"{name}ly": _SECONDS[name] for name in ("hour", "night", "week", "month", "quarter", "year")},
    **dict.fromkeys(["daily", "天", "日"], _SECONDS["day"]),
    **dict.fromkeys(["biweekly", "bi-weekly", "fortnightly"], 2 * _SECONDS["week"]),
    **dict.fromkeys(["annually", "annual", "年"], _SECONDS["year"]),
    **dict.fromkeys(["semiannually", "semi-annually"], _SECONDS["year"] / 2),
    "小时": _SECONDS["hour"],
    "周": _SECONDS["week"],
    "月": _SECONDS["month"],
    "季度": _SECONDS["quarter"],
} | _SECONDS
_FREQUENCY = re.compile(
    r"\b(?:(hourly|daily|nightly|(?:bi-?)?weekly|fortnightly|monthly|quarterly|yearly|(?:semi-?)?annually|annual)"
    r"|(?:every|each) (?P<other>other )?(minute|hour|day|night|morning|week|month|quarter|year))\b"
    r"|每个?(小时|天|日|周|月|季度|年)"
)
# What follows a frequency that says when something is done, and describes no noun as in "daily life".
_AFTER_ADVERB = re.compile(r" ?(?:[.,;:|)!]|$)| (?:at|on|in|by|to|and|or|for|from|with|via|basis)\b")
_PERIOD_ALONE = re.compile(r"(?:\bper |/ ?)(hour|day|night|week|month|quarter|year)\b")
_BEFORE_INTERVAL = re.compile(r"(?:\b(?:every|each) |每隔? ?)$")
_CLAUSE_START = re.compile(r"(?:(?! and )[^.;|。；])*$")
_TOPIC_WORD = re.compile(r"[a-z]{4,}|[\u3400-\u9fff]{2}")
_NO_TOPICS = frozenset({"your", "this", "that", "with", "from", "they", "their", "have", "will", "which", "also"})
# Nouns with which a frequency is a figure of speech, or no schedule.
_EVERYDAY_NOUN = re.compile(r" (?:life|lives|living|routine|activit|task|use\b|usage|needs|work\b|operations|news\b)")
_RATE_REACH = 30
"""How many characters from an amount a frequency can be its rate, as in "$20 billed monthly"."""
_TOPIC_REACH = 40

ALWAYS_OPEN = "24/7"
_ALL_DAY = re.compile(
    r"\b24/7|\b24 ?x ?7|7[x×*]24|24[ -](?:hours?|hrs?) (?:a|per|each|every) day|round[ -]the[ -]clock|全天"
)
_ALL_WEEK = re.compile(r"\b24/7|\b24 ?x ?7|7[x×*]24|\b(?:7|seven) days (?:a|per) week|every day|365 days|全年无休")
_OPEN_24_HOURS = re.compile(r"\b(?:open|available) 24 hours|24小时")

_FIRST_OPENING_HOUR = 5
_HOURS_CONNECTOR = re.compile(r" ?- ?| to | until | till ")


def add_frequencies(lowered: str, quantities: list[Quantity]) -> None:
    """Give an interval to each amount that is a frequency, and append the frequencies that have no number."""
    for amount in quantities:
        if amount.unit is TIMES and amount.rate_period in _SECONDS and amount.value > 0:
            amount.interval = _SECONDS[amount.rate_period] / amount.value
        elif amount.dimension == "time" and _BEFORE_INTERVAL.search(lowered, max(0, amount.start - 7), amount.start):
            amount.interval = amount.size
        if amount.interval:
            amount.topics = _find_topics(lowered, amount.start, amount.end)
    if not may_have_frequency(lowered):
        return
    rate_places = {
        (_SECONDS.get(amount.rate_period), (amount.start + offset) // _RATE_REACH)
        for amount in quantities
        if amount.rate_period
        for offset in (-_RATE_REACH, 0, _RATE_REACH)
    }
    for match in _FREQUENCY.finditer(lowered):
        interval = _SECONDS_BY_WORD[match[match.lastindex or 0]] * (2 if match["other"] else 1)
        is_rate = (interval, match.start() // _RATE_REACH) in rate_places  # That is compared with its amount.
        if not is_rate and not _EVERYDAY_NOUN.match(lowered, match.end()):
            frequency = Quantity(Kind.FREQUENCY, *match.span(), excerpt=match[0], value=interval, interval=interval)
            frequency.is_weak = bool(match[1]) and not _AFTER_ADVERB.match(lowered, match.end())
            frequency.topics = _find_topics(lowered, *match.span())
            quantities.append(frequency)


def may_have_frequency(lowered: str) -> bool:
    """Return False if a text certainly has no frequency without a number, such as "daily". It is quick."""
    if "ly" in lowered and any(map(lowered.__contains__, ("rly", "daily", "nightly", "weekly", "monthly"))):
        return True
    return "annual" in lowered or "every " in lowered or "each " in lowered or "每" in lowered


def _find_topics(lowered: str, start: int, end: int) -> frozenset[str]:
    """Return the stems of the words that say what is frequent: those before it in its clause, and the next one."""
    before = _CLAUSE_START.search(lowered[max(0, start - _TOPIC_REACH) : start])
    after = re.match(r" [a-z]+|[\u3400-\u9fff]{2}", lowered[end : end + _TOPIC_REACH])
    words = _TOPIC_WORD.findall(" ".join(match[0] for match in (before, after) if match))
    return frozenset(word.removesuffix("s")[:5] for word in words if word not in _NO_TOPICS)


def list_periods(lowered: str, quantities: list[Quantity]) -> set[Fraction]:
    """Return every interval that a source speaks of, even if only as the period of a rate."""
    periods = {_SECONDS[name] for name in _PERIOD_ALONE.findall(lowered)}
    for quantity in quantities:
        if quantity.interval:
            periods.add(quantity.interval)
        if quantity.rate_period in _SECONDS:
            periods.add(_SECONDS[quantity.rate_period])
    return periods


def list_opening_times(lowered: str) -> set[str]:
    """Return which of "day" and "week" a source says that something is open for the whole of."""
    whole = set()
    if _ALL_DAY.search(lowered) or _OPEN_24_HOURS.search(lowered):
        whole.add("day")
    if _ALL_WEEK.search(lowered):
        whole.add("week")
    return whole


def find_whole_period(quantity: Quantity) -> str | None:
    """Return "day" for "24 hours a day", "week" for "7 days a week", and None for any other amount."""
    fills_its_period = quantity.dimension == "time" and quantity.size == _SECONDS.get(quantity.rate_period)
    return quantity.rate_period if fills_its_period else None


def add_clock_readings(lowered: str, quantities: list[Quantity]) -> None:
    """Let the bare numbers of "9-5" or "9:30 to 5" also be times of day. They remain amounts, as in a score."""
    for opening, closing in pairwise(quantities):
        if not _is_bare_hour(closing) or not _HOURS_CONNECTOR.fullmatch(lowered, opening.end, closing.start):
            continue
        if _is_bare_hour(opening) and opening.value >= _FIRST_OPENING_HOUR and opening.value >= closing.value:
            opening.dates = (DateTimeParts(minute=int(opening.value) * 60),)
        if opening.dates and opening.dates[0].minute is not None:
            closing.dates = (DateTimeParts(minute=(int(closing.value) % 12 + 12) * 60),)


def _is_bare_hour(quantity: Quantity) -> bool:
    is_bare = quantity.kind is Kind.AMOUNT and not quantity.unit and not quantity.dates
    is_count = quantity.noun_is_certain and not quantity.noun.endswith(("da", "weekend"))  # The stem of "weekdays".
    return is_bare and not is_count and quantity.value.denominator == 1 and 1 <= quantity.value <= 12
