"""One amount: a number with its sign, currency, unit or noun."""

import re
from dataclasses import replace
from fractions import Fraction

from evalgate.checks.quantities import numerals, units
from evalgate.checks.quantities.moments import YEARS
from evalgate.checks.quantities.numerals import CARDINALS, HAN, ORDINALS, any_of
from evalgate.checks.quantities.quantity import Bound, Kind, Moment, Quantity

_HALF = Fraction(1, 2)
_PARTS = {word: n for word, n in ORDINALS.items() if 2 < n <= 10} | {"half": 2, "halve": 2, "quarter": 4}
_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "thrice": 3, "quadrupled": 4}
_SPANS = "second minute hour day week fortnight month year decade century"
OPENERS = [*_MULTIPLES, "half", "once"]
ARTICLE = re.compile(rf"an?(?= (?:{any_of([*_PARTS, *_SPANS.split()])}|business day|working day)\b)")
EXPONENT = re.compile(r"\d(?:e|x10\^)\d\d?(?![\da-z])")

QUARTER = re.compile(r"q([1-4])(?![a-z\d])|([一二三四1-4])季度")

_RANKED = re.compile(r"(?:\b(?:rank(?:s|ed)?|came|finished|placed) |(?:排名|名列|位[居列]|排在?)第)$")
_PRONOUN = re.compile(r"\b(?:no|any|which|this|that|the|each|every) one(?! [a-z-])|\bno one|\bone (?:of|another)\b")
_PREDICATE = re.compile(r"\b(?:is|was|are|to|of|only|exactly) (?:one|zero)(?:[.,;]|$)")
_TO_NEXT = re.compile(rf"[到至或~-][{HAN}\d]")
_SIGN = re.compile(r"(?:(?<![a-z\d%)+/-])-|\b(?<!or )(?:minus|negative) |(?<![胜正担])负|零下)$")
_LABEL = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]{0,15}) $")
_NTH_WORD = re.compile(rf"{any_of(ORDINALS)}(?![a-z])")
_NTH_DIGITS = re.compile(r"(\d{1,6})(?:st|nd|rd|th)(?![a-z])")
_MULTIPLE = re.compile(rf"{any_of(_MULTIPLES)}(?![a-z-])")
_ONCE = re.compile(rf"once(?= (?:(?:an?|per|each|every) {any_of(_SPANS.split())}|(?:dai|week|month|year)ly)\b)")
_REPEATED = re.compile(r" ?\((\d{1,9})\)")
_PART = re.compile(rf"(?:(an?|{any_of(CARDINALS)})[ -])?({any_of(_PARTS)})(s)?(?![a-z])(?: (?:of )?an?(?= ))?")
_SLASH = re.compile(r"(?:(\d{1,3}) )?(\d{1,3})/([1-9]\d{0,2})(?![\d/]|\.\d)")
_OUT_OF = re.compile(r" (?:out of|in)(?: every)? ")
_LEADS_TO_SPAN = re.compile(r"\b(?:for|within|after|in|takes?|lasts?|about|over|than|to|least|most|is|nearly) $")
_HAN_PART = re.compile(rf"([{HAN}]{{1,4}}|\d{{1,4}})分之(负)?")
_HAN_MORE = re.compile(r"[多余]|个多(?=月|小时|星期)")
_HAN_DISCOUNT = re.compile(r"([一二三四五六七八九][一二三四五六七八九]|[1-9][1-9])(?=折)")
_TAIL = re.compile(r"(?P<half>半| and a half)|(?<=成)[一二三四五六七八九](?![个年月])")
_ARTICLE_LIKE = re.compile(r"一(?:[度成日周天米分起]|年一)")
_WORD_BEFORE = re.compile(r"[统唯同每这那之逐单专万某另任新]$")


def read(text: str, low: str, at: int) -> Quantity | None:
    before = low[max(0, at - 12) : at]
    currency = units.currency_before(before)
    found = _ordinal(text, low, at) or _fraction(text, low, at) or _number(text, low, at, bool(currency))
    if not found:
        return None
    if found.kind is Kind.AMOUNT:
        _measure(found, text, low)
        negative = bool(currency) and before.endswith("-")
        if currency and (not found.unit or found.unit.dimension in (currency[0].dimension, "time", "length")):
            found.unit, found.start, before = currency[0], at - currency[1], before[: -currency[1]]
        elif currency:
            found.start, before = at - currency[1], before[: -currency[1]]
        if (sign := _SIGN.search(before)) or negative:
            found.value, found.start = -found.value, found.start - (len(sign[0]) if sign else 0)
    elif found.kind is Kind.UNREAD:
        _measure(found, text, low)
    if not found.unit and not found.noun:
        _count(found, text, low)
    return found if _counts(found, low, at) else None


def _ordinal(text: str, low: str, at: int) -> Quantity | None:
    """The first three, in words, mostly order an argument. They are weak unless they rank something."""
    found, before = Quantity(Kind.ORDINAL, at, at), low[max(0, at - 12) : at]
    if quarter := QUARTER.match(low, at):
        return replace(
            found, end=quarter.end(), value=Fraction(numerals.whole(quarter[1] or quarter[2])), noun="quarter"
        )
    if digits := _NTH_DIGITS.match(low, at):
        return replace(found, end=digits.end(), value=Fraction(digits[1]))
    if word := _NTH_WORD.match(low, at):
        found = replace(found, end=word.end(), value=Fraction(ORDINALS[word[0]]), in_words=True)
    elif before.rstrip().endswith("第") and (number := numerals.read(text, low, at)):
        start = low.rindex("第", 0, at)
        found = replace(found, start=start, end=number.end, value=number.value, in_words=not number.spelling)
    else:
        return None
    found.weak = found.in_words and found.value <= 3 and not _RANKED.search(before)
    found.weak &= not low.startswith((" quarter", "-quarter"), found.end)
    return found


def _fraction(text: str, low: str, at: int) -> Quantity | None:
    found = Quantity(Kind.AMOUNT, at, at, unit=units.SHARE, step=Fraction(1, 20))
    if slash := _SLASH.match(low, at):
        value = int(slash[1] or 0) + Fraction(int(slash[2]), int(slash[3]))
        return replace(found, end=slash.end(), value=value, unit=None if slash[1] else units.SHARE)
    if (part := _PART.match(low, at)) and _is_part(part, low):
        value = Fraction(CARDINALS.get(part[1], 1), _PARTS[part[2]])
        if (scale := numerals.read(text, low, part.end() + 1)) and scale.value == scale.scale > 1:
            return Quantity(Kind.AMOUNT, at, scale.end, value=value * scale.value, scale=scale.scale)
        return replace(found, end=part.end(), value=value, in_words=True)
    if (han := _HAN_PART.match(low, at)) and (above := numerals.read(text, low, han.end())):
        below = numerals.read(han[1], han[1], 0)
        if below and below.value:
            unit = {100: units.PERCENT, 1000: units.PERMILLE}.get(int(below.value), units.SHARE)
            kind = Kind.AMOUNT if above.readable else Kind.UNREAD
            value = above.value / below.value / unit.size
            return replace(found, kind=kind, end=above.end, value=-value if han[2] else value, unit=unit)
    if low.startswith("一半", at):
        return replace(found, end=at + 2, value=_HALF, in_words=True)
    if low.startswith("半", at) and low[at - 1 : at] not in ("上", "下") and units.unit_at(text, low, at + 1):
        return replace(found, end=at + 1, value=_HALF)
    return None


def _is_part(part: re.Match[str], low: str) -> bool:
    """A third party, the second half and three quarters of growth in a row are no fractions."""
    if part[2] == "half":
        return not re.search(r"(?:first|second|latter|other|1st|2nd) $", low[max(0, part.start() - 7) : part.start()])
    if part[1] in ("a", "an"):
        return bool(re.match(r" of\b| ?[.,;]|$", low[part.end(2) : part.end(2) + 4]))
    return bool(part[1]) and bool(part[3] or part[1] == "one" or "-" in part[0])


def _number(text: str, low: str, at: int, money: bool) -> Quantity | None:
    if multiple := _MULTIPLE.match(low, at):
        value, weak = Fraction(_MULTIPLES[multiple[0]]), multiple[0] in ("double", "triple")
        return Quantity(Kind.AMOUNT, at, multiple.end(), value=value, unit=units.TIMES, in_words=True, weak=weak)
    if once := _ONCE.match(low, at):
        return Quantity(Kind.AMOUNT, at, once.end(), value=Fraction(1), unit=units.TIMES, in_words=True)
    if article := ARTICLE.match(low, at):
        span = _LEADS_TO_SPAN.search(low[max(0, at - 8) : at]) and not low.startswith(" second", article.end())
        return Quantity(Kind.AMOUNT, at, article.end(), value=Fraction(1)) if span else None
    if discount := _HAN_DISCOUNT.match(low, at):
        return Quantity(Kind.AMOUNT, at, discount.end(), value=Fraction(numerals.whole(discount[0]), 10))
    if not (number := numerals.read(text, low, at, money)) or number.end == at:
        return None
    found = Quantity(Kind.AMOUNT if number.readable else Kind.UNREAD, at, number.end, value=number.value)
    found.scale, found.step, found.spelling = number.scale, number.step, number.spelling
    found.in_words, found.bound = not number.spelling, Bound.LOWER if number.more else Bound.EXACT
    if found.in_words and (again := _REPEATED.match(low, found.end)) and int(again[1]) == found.value:
        found.end = again.end()  # Contracts write "thirty (30) days".
    return _out_of(found, text, low) or found


def _out_of(part: Quantity, text: str, low: str) -> Quantity | None:
    """As in "1 in 4", but not in "5 in 2026" or "3 in 10 days"."""
    if not (joint := _OUT_OF.match(low, part.end)) or not (total := numerals.read(text, low, joint.end())):
        return None
    if not 0 < part.value <= total.value or int(total.value) in YEARS[1:] or units.unit_at(text, low, total.end):
        return None
    parts = part, Quantity(Kind.AMOUNT, joint.end(), total.end, value=total.value)
    return Quantity(Kind.AMOUNT, part.start, total.end, value=part.value / total.value, unit=units.SHARE, parts=parts)


def _measure(found: Quantity, text: str, low: str) -> None:
    """Reads the unit, and what Chinese puts around it: 30多天, 一个半月, 一年半, 三成五."""
    if more := _HAN_MORE.match(low, found.end):
        found.bound, found.end = Bound.LOWER, more.end()
    elif low.startswith("个半", found.end):
        found.value, found.end = found.value + _HALF, found.end + 2
    if low.startswith(("个多月", "个半月"), found.end - 2):
        found.unit, found.end = units.MONTH, found.end + 1
    elif found.unit in (None, units.SHARE) and (unit := units.unit_at(text, low, found.end)):
        found.unit, found.end = unit
        if found.unit.dimension in ("time", "share") and (tail := _TAIL.match(low, found.end)):
            found.value += _HALF if tail["half"] else Fraction(numerals.whole(tail[0]), 10)
            found.end = tail.end()
        if low[found.end - 1] == "日" and found.value.denominator == 1 and 0 < found.value < 32:
            found.moments = (Moment(day=int(found.value)),)


def _count(found: Quantity, text: str, low: str) -> None:
    if found.spelling and (label := _LABEL.search(text[max(0, found.start - 17) : found.start])):
        found.label = label[1].lower()
    found.noun, found.counted, end = units.noun_at(low, found.end)
    if found.kind is Kind.ORDINAL or low.startswith("号", found.end):
        found.moments = (Moment(day=int(found.value)),) if 0 < found.value < 32 else ()
    if len(found.spelling) == found.end - found.start == 4 and found.spelling.isdecimal() and int(found.value) in YEARS:
        found.moments, found.counted = (Moment(int(found.value)),), False
    else:
        found.end = end


def _counts(found: Quantity, low: str, at: int) -> bool:
    """Tells numbers from the words that are spelled with them: "no one", 一些, 十分, 万一, 三星."""
    if not found.in_words or found.kind is Kind.ORDINAL:
        return True
    if low[at].isascii():
        around = low[max(0, at - 8) : at + 12]
        found.weak |= found.value in (0, 1) and not found.unit and not _PREDICATE.search(around)
        return not (found.weak and _PRONOUN.search(around))
    written = low[at : found.end]
    if low[at - 1 : at] in ("是", "为", "达", "过") and low[found.end : found.end + 1] in "。，;":
        return True
    if found.value == 1 and (_ARTICLE_LIKE.match(low, at) or not found.unit):
        found.weak = not (written in ("一天", "一周", "一成") and not _WORD_BEFORE.search(low[at - 1 : at]))
    elif found.value == 1 and _WORD_BEFORE.search(low[at - 1 : at]):
        return False
    if written in ("十分", "百度", "万分", "百家", "千万", "万一") or low[max(0, at - 2) : at].endswith(("周", "星期")):
        return False
    if _TO_NEXT.match(low, found.end) or len(written) > 8:
        return True
    return bool(found.unit or found.noun or (found.kind is Kind.AMOUNT and len(written) > 1 and found.value > 9))
