"""Finds the unit after a number, the currency before it, and the period of a rate.

Positions refer to `text` and equally to `lowered`, which is the same text in lower case.

>>> unit, end = find_unit_at("30 full days", "30 full days", 2)
>>> unit.name, end
('day', 12)
>>> find_rate_period("", "$20 per user per month", 3)
'month'
"""

import re

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.quantity import Unit
from evalgate.checks.quantities.unit_table import UNITS


def _ends_like_a_word(spelling: str) -> bool:
    return spelling[-1].isascii() and spelling[-1].isalnum()


# Only their letter case tells these from bytes: "Mb" is a megabit, and "MB" or "mb" a megabyte.
_BIT_UNITS = {"Kb": "kbit", "Mb": "mbit", "Gb": "gbit"}

_WORD_UNIT = any_of(name for name in UNITS if _ends_like_a_word(name) and len(name) > 1).replace(r"\ ", "[ -]")
_SYMBOL_OR_CHINESE_UNIT = any_of(name for name in UNITS if not _ends_like_a_word(name))
# Rules out a unit that begins another word, such as 成员 (member) or 年级 (school year), and the next amount's "$".
_NOT_ANOTHER_WORD = r"(?!(?<=成)[员功为立本果长熟绩交]|(?<=年)[级代]|(?<=周)[边围]|(?<=[升度])[级过]|(?<=\$) ?\d)"
# The unit after a number. Exactly one of the three groups matches.
_UNIT = re.compile(
    r"(?: ?- ?| )?"
    r"(?:(?:full|whole|more|additional|extra|further|consecutive|straight|complete|short|long) )?"  # "30 full days"
    rf"(?:({_WORD_UNIT})s?(?![a-z\d])"  # "days", "business-day"
    rf"|({_SYMBOL_OR_CHINESE_UNIT}){_NOT_ANOTHER_WORD})"  # "%", 小时
    r"| ?([a-z])(?![a-z\d]|[-.'][a-z])"  # One letter, as in "5 m", but not the "a" of "5 a.m."
)

_CURRENCY_CODES = "us$|us $|hk$|ca$|au$|nt$|c$|a$|s$|usd|eur|gbp|cny|rmb|jpy|hkd|cad|aud|sgd|chf|inr|krw"
_CURRENCY_SIGNS = "$€£¥₹₩₽"
# A currency at the end of the text before a number.
_CURRENCY_BEFORE = re.compile(
    rf"(?:(?<![a-z])({any_of(_CURRENCY_CODES.split('|'))})(?: ?\$)?"  # "usd", "hk$", "cad $"
    rf"|([{_CURRENCY_SIGNS}]|人民币|港币|新台币))"  # "€", 人民币
    r" ?(?=-?$)"  # A minus sign may follow, as in "$-5".
)
_CURRENCY_ENDINGS = (*_CURRENCY_CODES.split("|"), *_CURRENCY_SIGNS, "币")
_CURRENCY_WINDOW = 8

# A word, a symbol or a Chinese character, any of which may be a unit: "days", "%", 天.
_POSSIBLE_UNIT = re.compile(r"[a-z]{2,}|[^\w\s]|[\u3400-\u9fff]")

# The periods that a rate can name with a word that is not in `UNITS`.
_PERIOD_NAMES = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    **dict.fromkeys(["monthly", "月"], "month"),
    **dict.fromkeys(["quarterly", "quarter", "季度"], "quarter"),
    **dict.fromkeys(["yearly", "annually", "annual", "annum"], "year"),
}
_PERIOD = "second|sec|minute|min|hour|hr|day|week|month|mo|quarter|year|yr|annum|秒|分钟|小时|天|日|周|月|季度|年"
_PERIOD_ADVERB = "hourly|daily|weekly|monthly|quarterly|yearly|annually"
# The period after an amount.
_PERIOD_AFTER = re.compile(
    r"(?: (?!for |and |or |in |of )[a-z]{2,20}){0,3}?(?:/[a-z]{2,12})??"  # It may skip " per user" or "/seat".
    rf"(?:(?: ?/ ?| (?:per|an?|each|every) |每)({_PERIOD})"  # "/mo", " a year", 每月
    rf"| ({_PERIOD_ADVERB}))(?![a-z])"  # " monthly"
)
# The period at the end of the text before an amount.
_PERIOD_BEFORE = re.compile(
    rf"(?:每个?({_PERIOD})[^\d，。;,、|]{{0,6}}"  # 每月收费 (each month costs)
    r"|(月|年)[费薪租均][^\d，。;,、|]{0,3}"  # 年费为 (the annual fee is)
    rf"|\b({_PERIOD_ADVERB}|annual) [a-z]{{2,14}} (?:is|of|was) )$"  # "monthly fee is "
)
_PERIOD_WINDOW = 30
# An abbreviated rate, whose last letter is the period: " rps", "qpm".
_ABBREVIATED_RATE = re.compile(r" ?[rqtf]p([smhd])(?![a-z\d])")
_PERIOD_INITIALS = {"s": "second", "m": "minute", "h": "hour", "d": "day"}
# Any other word that an amount is divided by: "/kg", " per litre".
_PER_WORD = re.compile(r"(?: ?/ ?| per )([a-z]{2,12})")


def find_unit_at(text: str, lowered: str, position: int) -> tuple[Unit, int] | None:
    """Return the unit that follows a number ending at `position`, and where the unit ends. None if there is none."""
    match = _UNIT.match(lowered, position)
    if not match:
        return None
    word, symbol, letter = match.groups()
    written = text[match.start(match.lastindex or 0) : match.end()]
    if letter and not _has_case_of_unit(written):
        return None
    spelling = _BIT_UNITS.get(written) or (word or symbol or letter).replace("-", " ")
    unit = UNITS.get(spelling)
    return (unit, match.end()) if unit else None


def _has_case_of_unit(letter: str) -> bool:
    """Return whether one letter is in the case that its unit takes: "5g" and "5W" are amounts, but "5G" is a name."""
    if letter in "lLxX":
        return True
    return letter.isupper() if letter in "wWvV" else not letter.isupper()


def find_currency_before(before: str) -> tuple[Unit, int] | None:
    """Return the currency at the end of the lower-case text before a number, and how many characters it takes."""
    if not before.rstrip(" -").endswith(_CURRENCY_ENDINGS):
        return None
    window = before[-_CURRENCY_WINDOW:]
    match = _CURRENCY_BEFORE.search(window)
    if not match:
        return None
    return UNITS[match[1] or match[2]], len(window) - match.start()


def is_unit_mentioned(unit: Unit, passage: str) -> bool:
    """Return whether a lower-case passage names the unit anywhere, as the heading of a table's column may."""
    words = _POSSIBLE_UNIT.findall(passage)
    return any(unit in (UNITS.get(word), UNITS.get(word.removesuffix("s"))) for word in words)


def find_rate_period(before: str, lowered: str, end: int) -> str:
    """Return what an amount is per, or an empty string if it is no rate.

    The amount follows the text `before`, and ends at `end`. "$20 per user per month" and 每月20元 give "month",
    "100 rps" gives "second", and "5 mg/kg" gives "kilogram".
    """
    # The second try is for an amount that has already taken in " rps" as the noun that it counts.
    abbreviated = _ABBREVIATED_RATE.match(lowered, end) or _ABBREVIATED_RATE.match(lowered, max(end - 4, 0), end + 1)
    if abbreviated:
        return _PERIOD_INITIALS[abbreviated[1]]
    period = _PERIOD_AFTER.match(lowered, end)
    if not period and (before.endswith((" is ", " of ", " was ")) or not before.isascii()):
        period = _PERIOD_BEFORE.search(before[-_PERIOD_WINDOW:])
    if period:
        word = period[period.lastindex or 0]
        return _PERIOD_NAMES.get(word) or UNITS[word].name
    divisor = _PER_WORD.match(lowered, end)
    if divisor and divisor[1] in UNITS:
        return UNITS[divisor[1]].name
    return ""
