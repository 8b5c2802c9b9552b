"""The value of a number in digits, in English words or in Chinese characters."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NTH = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | {w: n * 10 for n, w in enumerate(_TENS.split(), 2)}
ORDINALS = {word: n for n, word in enumerate(_NTH.split(), 1)}
ORDINALS |= {f"{word[:-1]}ieth": CARDINALS[word] for word in _TENS.split()}
ORDINALS |= {
    f"{ten}{joint}{word}": CARDINALS[ten] + ORDINALS[word]
    for ten in _TENS.split()
    for word in _NTH.split()[:9]
    for joint in ("-" if word == "second" else "- ")
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mln": 10**6, "b": 10**9, "bn": 10**9}
_SHORT_SCALES |= {"bln": 10**9, "t": 10**12, "tn": 10**12}

_HAN_DIGITS = {c: n for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖") for n, c in enumerate(row)} | {"两": 2}
_HAN_SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
HAN = "".join([*_HAN_DIGITS, *_HAN_SCALES])


def any_of(words: Iterable[str]) -> str:
    """A pattern that prefers the longest."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


_DIGITS = re.compile(
    r"(?:\d{1,3}(?:,\d{3}){1,8}|\d{1,2}(?:,\d\d){1,3},\d{3}|[1-9]\d{0,2}(?: \d{3}){0,4} 000|\d{1,24})(?!\d)"
    r"(?:\.\d{1,24})?|\.\d{1,24}"
)
_EXPONENT = re.compile(r"(?:e| ?[x×] ?10\^)([-+]?\d\d?)(?![\da-z])")
_SCALE = re.compile(rf"[ -]?({any_of(SCALES)})s?(?![a-z])")
_SHORT_SCALE = re.compile(rf" ?({any_of(_SHORT_SCALES)})(?![a-z\d²])")
_WORD = re.compile(rf"(?:[ -](and )?)?({any_of([*CARDINALS, *SCALES])})(?![a-z])")
_POINT = re.compile(rf" point((?: {any_of(_SMALL.split()[:10])}(?![a-z])){{1,8}})")
_CROWD = re.compile(r" (?:people|(?:user|customer|resident|visitor|subscriber|view|download|dollar|euro|pound)s)\b")
_AND_A_HALF = re.compile(r"[ -]and[ -]a[ -]half")
_SCALE_AHEAD = r"(?:[十拾百佰万亿]|[千仟](?![克米瓦卡焦帕伏]))(?!分[之点比])"
_HAN_SCALE = re.compile(rf" ?([多余])?({_SCALE_AHEAD})")
_HAN_DIGIT = re.compile(rf"[{''.join(_HAN_DIGITS)}]|\d{{1,4}}(?![\d.])")
_HAN_DECIMALS = re.compile(r"点([零〇一二三四五六七八九]{1,8})(?![十刻]|分(?!钟))")


class Numeral(NamedTuple):
    value: Fraction
    end: int
    scale: int = 1
    step: Fraction = Fraction(1)
    spelling: str = ""
    """Empty for words."""
    more: bool = False
    """As in 3000多万."""
    readable: bool = True


def read(text: str, low: str, at: int, money: bool = False) -> Numeral | None:
    """The number that starts at `at`. After a currency, `m` is a million and not a metre."""
    if digits := _DIGITS.match(low, at):
        return _in_digits(text, low, digits, money)
    if low[at : at + 1].isascii():
        return _in_english(low, at)
    return _in_chinese(low, at, None) if low[at] in HAN else None


def whole(written: str) -> int:
    """A part of a date: 12, 十二, 二〇二六 or twelfth."""
    if written[0].isdecimal():
        return int(written.rstrip("stndrh"))
    if written.isascii():
        return (CARDINALS | ORDINALS)[written]
    if all(character in _HAN_DIGITS for character in written):
        return int("".join(str(_HAN_DIGITS[character]) for character in written))
    return int(_in_chinese(written, 0, None).value)


def _in_digits(text: str, low: str, digits: re.Match[str], money: bool) -> Numeral:
    spelling, end, scale = digits[0].replace(",", "").replace(" ", ""), digits.end(), 1
    places = len(spelling.partition(".")[2])
    step = Fraction(1, 10**places)
    value = Fraction(int(spelling.replace(".", "")), 10**places)
    if power := _EXPONENT.match(low, end):
        return Numeral(value * Fraction(10) ** int(power[1]), power.end(), spelling=spelling + power[0])
    if _HAN_SCALE.match(low, end):
        found = _in_chinese(low, end, value)
        return found._replace(spelling=spelling, step=step * found.scale)
    if half := _AND_A_HALF.match(low, end):
        value, end = value + Fraction(1, 2), half.end()
    if (short := _SHORT_SCALE.match(low, end)) and (money or _is_scale(text[end : short.end()], low, short.end())):
        scale, end = _SHORT_SCALES[short[1]], short.end()
    while scale < 10**12 and (word := _SCALE.match(low, end)):
        scale, end = scale * SCALES[word[1]], word.end()
    return Numeral(value * scale, end, scale, step * scale, spelling)


def _is_scale(written: str, low: str, end: int) -> bool:
    """5m is a length, but 5m users are five million."""
    if written in ("k", "K", "M", "B") or written.strip().lower() in ("mn", "mln", "bn", "bln", "tn"):
        return True
    return written in ("m", " k") and bool(_CROWD.match(low, end))


def _in_english(low: str, at: int) -> Numeral | None:
    total, group, end, scale, room, ceiling = 0, Fraction(0), at, 1, 100, 10**15
    while word := _WORD.match(low, end):
        if word[2] in SCALES and not word[1] and SCALES[word[2]] < ceiling and (SCALES[word[2]] > 100 or group < 100):
            scale = SCALES[word[2]]
            group, room = (group or Fraction(not total)) * scale, 100
            if scale > 100:
                total, group, ceiling = total + int(group), Fraction(0), scale
        elif CARDINALS.get(word[2], room) < room and (
            not word[1] or (scale > 1 and not _starts_anew(low, word, scale))
        ):
            group, scale = group + CARDINALS[word[2]], 1
            room = 10 if CARDINALS[word[2]] >= 20 else 0
        else:
            break
        end = word.end()
        if not room and (rest := _english_fraction(low, end)):
            group, end = group + rest[0], rest[1]
    return Numeral(total + group, end, scale, Fraction(scale)) if end > at else None


def _starts_anew(low: str, word: re.Match[str], scale: int) -> bool:
    """As the two does in "between one hundred and two hundred"."""
    return bool((following := _SCALE.match(low, word.end())) and SCALES[following[1]] == scale)


def _english_fraction(low: str, at: int) -> tuple[Fraction, int] | None:
    if point := _POINT.match(low, at):
        return Fraction("0." + "".join(str(CARDINALS[word]) for word in point[1].split())), point.end()
    return (Fraction(1, 2), half.end()) if (half := _AND_A_HALF.match(low, at)) else None


def _in_chinese(low: str, at: int, pending: Fraction | None) -> Numeral:
    """`pending` is a number in digits that the scale at `at` multiplies."""
    terms: list[tuple[Fraction, int]] = []
    start, scale, more, readable, after_zero, last = at, 1, False, True, False, ""
    while at - start < 40:
        if (found := _HAN_SCALE.match(low, at)) and (terms or pending is not None or not found[1]):
            scale, value = _HAN_SCALES[found[2]], pending or Fraction(0)
            factor = scale * (terms[-1][1] if terms and pending is None and terms[-1][1] < scale else 1)
            while terms and terms[-1][1] < scale:
                value += terms.pop()[0]
            readable &= not terms or terms[-1][1] > scale
            terms.append(((value or Fraction(pending is None)) * scale, scale))
            pending, more, after_zero, scale = None, more or bool(found[1]), False, factor
        elif (found := _HAN_DIGIT.match(low, at)) and (found[0] in _HAN_DIGITS or (terms and pending is None)):
            last = found[0]
            digit = _HAN_DIGITS[last] if last in _HAN_DIGITS else int(last)
            readable &= not pending  # 三四 is "three or four".
            pending, after_zero = Fraction(digit), after_zero or not digit
        elif (found := _HAN_DECIMALS.match(low, at)) and (pending is not None or scale == 10):
            decimals = Fraction(whole(found[1]), 10 ** len(found[1]))
            pending, after_zero = (pending or 0) + decimals, True
        else:
            break
        at = found.end()
    if pending and terms and not after_zero and len(last) == 1:
        pending *= terms[-1][1] // 10  # 两万五 is 25,000.
    value = sum((term for term, _ in terms), pending or Fraction(0))
    scale = 1 if pending else scale
    return Numeral(value, at, scale, Fraction(scale), more=more, readable=readable)
