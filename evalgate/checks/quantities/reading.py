"""Finds every quantity in a text."""

import re
from collections.abc import Iterator

from evalgate.checks.quantities import amounts, moments, units, wording
from evalgate.checks.quantities.cleaning import clean, lower
from evalgate.checks.quantities.numerals import CARDINALS, HAN, ORDINALS, SCALES, any_of
from evalgate.checks.quantities.quantity import Bound, Kind, Quantity

_WINDOW = 48
_WORDS = frozenset([*CARDINALS, *ORDINALS, *SCALES, *moments.MONTHS, *amounts.OPENERS, "noon", "midnight", "a", "an"])
_WORDS |= {"tens", *(f"{scale}s" for scale in SCALES), "several", "few", "couple"}
_TOKEN = re.compile(rf"[a-z]+|\d|(?<![\w.)])\.\d|[{HAN}半数几上]")
_VAGUE = re.compile(
    rf"(?:(?:tens|hundreds) of )?{any_of(SCALES)}s(?![a-z])|(?:several|few) {any_of(SCALES)}(?![a-z])"
    r"|(?:several|few|couple of) (?:business )?(?:second|minute|hour|day|week|month|year)s(?![a-z])"
    r"|[数几](?:个?小时|分钟|个月|个工作日|周)"
    r"|[数几][十百千万亿]{1,3}|上[百千万亿]{1,2}|[二三四五六七八九]?十几[万亿]?"
    r"|\d{1,3}(?:\.\d{3}){1,6},\d{1,4}|\d{1,9},\d\d?(?![\d,])|\d{1,9}(?:\^-?\d{1,4}|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]{1,4})"
)
_ROMAN = re.compile(
    r"[Ⅰ-ⅿ]+|\b(?i:chapter|section|article|part|annex|phase|stage|tier|level|class|grade|type) [IVX]{2,8}\b"
)
_NAME = re.compile(r"[a-z]{1,24}[-_]?\d[a-z\d]{0,200}(?:(?:[._]|-(?=[a-z]{0,8}\d))(?=[a-z]{0,8}\d)[a-z\d]{1,40}){0,12}")
_SERIAL = re.compile(
    r"\d{1,9}(?:\.\d{1,9}){2,8}|(?:\(\d{3}\) ?|\d{1,5}-)\d{2,5}(?:-\d{1,8}){1,5}|\d{1,3}:\d{1,3}(?![\d:])"
    r"|24 ?[/x] ?7(?!\d)|7[x×*]24|\d{25,}"
    r"|(?:19|20)?\d0'?s(?<=\d{3}s)(?![a-z])|\d{1,9}[a-z]{1,9}\d[a-z\d]{0,200}"
)
_AREA_CODE = re.compile(r"(?<=\()\d{3}\) ?\d{3}-\d{4}")
_SUFFIXED = re.compile(r"\d{1,24}[a-z]{1,24}")
_RUNS_INTO_NUMBER = re.compile(
    r"(?:usd|eur|gbp|cny|rmb|jpy|hkd|cad|aud|chf|inr)\d|(?:top|mid|pre|post|under|over|sub|to|and|or|of|a)-\d"
)
_VERSION = re.compile(r"(?:\b(?:version|release|ver\.|v\.?) |版本号?[为是:]? ?)$")
_POINTER = re.compile(
    r"(?:\b(?:step|passage|document|doc|source|reference|option|point|tip|method)s? #?|步骤|来源|文档)$"
)
_JOINT = re.compile(r" ?(?:(?P<range>-{1,2}|~|—|至|到|to |through |- ?to ?- ?)|(?P<list>and |or |或|、)) ?")
_CURRENCY_SIGN = re.compile(r"-?(?:[$€£¥₹] ?|(?:usd|eur|gbp|rmb|cny) ?)?")
_NEXT_PART = re.compile(r"(?:,? and |,? |零)?")


class Reading:
    def __init__(self, written: str) -> None:
        self.text = clean(written)
        self.low = lower(self.text)
        self.quantities = list(self._scan())

    def _scan(self) -> Iterator[Quantity]:
        at = 0
        while token := _TOKEN.search(self.low, at):
            found = self._at(token)
            for quantity in found:
                quantity.shown = self.text[quantity.start : quantity.end].strip()[:60]
                if quantity.kind is Kind.UNREAD:
                    quantity.spelling = self.low[quantity.start : quantity.end]
            yield from found
            at = max([token.end(), *(quantity.end for quantity in found)])
        for roman in _ROMAN.finditer(self.text):
            yield Quantity(Kind.UNREAD, *roman.span(), shown=roman[0][:60], spelling=lower(roman[0]))

    def _at(self, token: re.Match[str]) -> list[Quantity]:
        at, low = token.start(), self.low
        if token[0].isascii() and token[0].isalpha():
            if amounts.QUARTER.match(low, at):
                return self._amounts(at)
            if token[0] not in _WORDS or low[token.end() : token.end() + 1].isdecimal():
                name = _NAME.match(low, at) if low[token.end() : token.end() + 1] != " " else None
                return [_code(name)] if name and not _RUNS_INTO_NUMBER.match(low, at) else []
            if token[0] in ("a", "an"):
                return self._amounts(at) if amounts.ARTICLE.match(low, at) else []
        if found := moments.read(self.text, low, at):
            for moment in found:
                moment.trend = wording.side_in_time(self._before(at), low, moment.end)
            return found
        if vague := _VAGUE.match(low, at):
            return [Quantity(Kind.UNREAD, at, vague.end())]
        serial = _SERIAL.match(low, at) or _AREA_CODE.match(low, at)
        if serial and not amounts.EXPONENT.match(low, at):
            return [_code(serial)]
        return self._amounts(at)

    def _amounts(self, at: int) -> list[Quantity]:
        if not (first := self._amount(at)):
            return []
        before = self._before(first.start)
        if first.spelling and not first.unit and first.scale == 1 and first.kind is Kind.AMOUNT:
            digits_end = at + len(first.spelling)
            if _VERSION.search(before):
                return [Quantity(Kind.CODE, at, digits_end, spelling=first.spelling)]
            if first.spelling.isdecimal() and (suffixed := _SUFFIXED.match(self.low, at)):
                return [_code(suffixed)]
            first.weak = bool(_POINTER.search(before)) and first.value <= 20 and bool(first.label or not first.counted)
        found = [first, *filter(None, [self._second(first, before)])]
        self._qualify(found)
        return found

    def _amount(self, at: int) -> Quantity | None:
        """Falling units of one dimension add up, as in "1 hour 30 minutes"."""
        found = amounts.read(self.text, self.low, at)
        if found and found.unit and found.dimension in ("time", "length", "mass"):
            gap = _NEXT_PART.match(self.low, found.end)
            rest = amounts.read(self.text, self.low, gap.end()) if gap and "," not in gap[0] else None
            if rest and rest.unit and rest.dimension == found.dimension and 0 < rest.size < found.unit.size:
                found.value, found.end = found.value + rest.size / found.unit.size, rest.end
        return found

    def _second(self, first: Quantity, before: str) -> Quantity | None:
        """The other end of a range, or the other of a pair. It lends its unit and scale to the first."""
        if first.kind is not Kind.AMOUNT or not (joint := _JOINT.match(self.low, first.end)):
            return None
        sign = _CURRENCY_SIGN.match(self.low, joint.end())
        at = sign.end() if sign else joint.end()
        if moments.read(self.text, self.low, at):
            return None
        if not (second := self._amount(at)) or second.kind is not Kind.AMOUNT:
            return None
        if second.start < joint.end():
            second.value, second.start = abs(second.value), joint.end()
        if first.moments and not first.unit:
            return second
        is_range = bool(joint["range"]) or before.endswith("between ")
        _lend(first, second, is_range)
        if is_range and first.dimension == second.dimension and not first.moments:
            first.weak = False
            if before.endswith(("from ", "从", "由")):
                first.bound = second.bound = Bound.OPEN
            elif first.size < second.size or first.value < 0:
                first.bound, second.bound = Bound.LOWER, Bound.UPPER
                first.other_end, second.other_end = second.size, first.size
        return second

    def _qualify(self, found: list[Quantity]) -> None:
        """Reads the bound, the trend and the period, which stand around the whole of a range."""
        first, last = found[0], found[-1]
        if first.kind is not Kind.AMOUNT:
            return
        bound, length = wording.bound_before(self._before(first.start), first.dimension.endswith("time"))
        start, end = first.start - length, last.end
        before = self._before(start)
        period = units.period_of(before, self.low, end)
        if bound is Bound.EXACT:
            bound, end = wording.bound_after(self.low, end)
        trend, length = wording.trend(before, self.low, end)
        for quantity in found:
            quantity.per, quantity.trend = period, trend
            if quantity.bound is Bound.EXACT and (quantity.unit or not quantity.moments):
                quantity.bound = bound
            if quantity is first or first.other_end is not None:
                quantity.start = start - length
            if quantity is last or first.other_end is not None:
                quantity.end = end

    def _before(self, at: int) -> str:
        return self.low[max(0, at - _WINDOW) : at]


def _lend(first: Quantity, second: Quantity, is_range: bool) -> None:
    if is_range and first.scale == 1 < second.scale and abs(first.value) * second.scale < second.value:
        first.value, first.step, first.scale = first.value * second.scale, first.step * second.scale, second.scale
    if not first.unit and not first.noun:
        first.unit, first.noun, first.counted = second.unit, second.noun, second.counted
    elif is_range and first.unit and not second.unit and not second.moments:
        second.unit = first.unit


def _code(found: re.Match[str]) -> Quantity:
    spelling = re.sub(r"^v(?=\d)|[-_ ()']", "", found[0]).replace("24x7", "24/7")
    return Quantity(Kind.CODE, *found.span(), spelling=spelling)
