"""Finds every quantity in a text: amounts, ranks, dates, codes, and quantities too vague to read.

The scanner stops at each token that may begin a number, and tries the parsers of this package there. It then joins the
two ends of a range, and reads the wording around an amount that makes it a bound, a change or a rate.

>>> [quantity.excerpt for quantity in extract_quantities("From 1 May, v2.1 keeps logs for up to 30 days.")]
['1 May', 'v2.1', 'up to 30 days']
"""

import re

from evalgate.checks.quantities import phones, qualifiers
from evalgate.checks.quantities.alternation import any_of, any_of_many
from evalgate.checks.quantities.amounts import ARTICLE_AS_ONE, OTHER_NUMBER_WORDS, PLAIN_NUMBER, parse_amount
from evalgate.checks.quantities.chinese_numerals import CHINESE_NUMERALS
from evalgate.checks.quantities.cleaning import clean_text, lower_ascii
from evalgate.checks.quantities.dates import MONTHS, parse_dates
from evalgate.checks.quantities.english_numerals import CARDINALS, ORDINALS, SCALES
from evalgate.checks.quantities.nouns import find_noun_at
from evalgate.checks.quantities.ordinals import QUARTER
from evalgate.checks.quantities.quantity import Bound, Kind, Quantity
from evalgate.checks.quantities.units import find_rate_period

_CONTEXT_LENGTH = 48
"""How many characters before a number are searched for words that change its meaning, such as "version"."""
_LAST_WORD_LENGTH = 16
"""How many of those are searched for a word that must come right before the number."""
_MAX_EXCERPT_LENGTH = 60
_MAX_CROSS_REFERENCE = 20
"""The highest number that is taken to point to a part of a text, as in "step 2"."""

# The English words with which a quantity can begin.
_OPENING_WORDS = frozenset(
    [*CARDINALS, *ORDINALS, *SCALES, *MONTHS, *OTHER_NUMBER_WORDS]
    + [f"{scale}s" for scale in SCALES]
    + ["noon", "midnight", "a", "an", "tens", "several", "few", "couple"]
)
_LIKELY_YEARS = range(1600, 2100)
# A bound that is seldom put on a year, or that must be compared even there.
_BOUND_OF_AMOUNT = re.compile(r"least|most|max|min|limit|cap|(?:more|less|fewer) than|under| or |\+")
_TIME_COMPARISON = re.compile(r"(?:later|earlier|sooner) than")
_COUNTS_BACK = re.compile(r" (?:before|prior|ahead|in advance)")
_FISCAL_WORDS = ("fy", "fiscal", "financial")
# The characters other than letters that can begin a number.
_OPENING_CHARACTERS = rf"\d{CHINESE_NUMERALS}半数几上"
# A word that begins no quantity: it is not one of the words above, and no digit is joined to it.
_ORDINARY_WORD = (
    rf"(?!{any_of_many(sorted(_OPENING_WORDS.union(_FISCAL_WORDS) - {'a', 'an'}))}(?![a-z])|{ARTICLE_AS_ONE.pattern})"
    r"[a-z]++(?![-_]?\d)"
)
# The next place where the scanner stops, as group 1: any other word, the start of ".5", or one of those characters.
_NEXT_TOKEN = re.compile(
    rf"(?>(?:[^a-z.{_OPENING_CHARACTERS}]++|{_ORDINARY_WORD} ?|\.(?!\d)|(?<=[\w.)])\.)*)"
    rf"([a-z]+|\.\d|[{_OPENING_CHARACTERS}])"
)
# A quantity that has no exact value, or is in a notation that is not parsed.
_UNREADABLE = re.compile(
    rf"(?:(?:tens|hundreds) of )?{any_of(SCALES)}s(?![a-z])"  # "tens of thousands"
    rf"|(?:several|few) {any_of(SCALES)}(?![a-z])"  # "several hundred"
    r"|(?:several|few|couple of) (?:business )?(?:second|minute|hour|day|week|month|year)s(?![a-z])"  # "few days"
    r"|[数几](?:个?小时|分钟|个月|个工作日|周)"  # 几分钟 (a few minutes)
    r"|[数几][十百千万亿]{1,3}|上[百千万亿]{1,2}"  # 数百 (hundreds), 上万 (ten thousand or so)
    r"|[二三四五六七八九]?十几[万亿]?"  # 二十几 (twenty-odd)
    r"|\d{1,3}(?:\.\d{3}){1,6},\d{1,4}|\d{1,9},\d\d?(?![\d,])"  # A decimal comma: "1.250,50", "2,5"
    r"|\d{1,9}(?:\^-?\d{1,4}|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]{1,4})"  # A power: "2^10", "10³"
)
# A Roman numeral, in the text's own letter case: "Ⅳ", "Chapter IV".
_ROMAN_NUMERAL = re.compile(
    r"[Ⅰ-ⅿ]+|\b(?i:chapter|section|article|part|annex|phase|stage|tier|level|class|grade|type) [IVX]{2,8}\b"
)
_ROMAN_NUMERAL_HINT = re.compile(" [IVX]{2}")

# A code that begins with letters: "aes-256", "v2.1", "gpt-4o".
_NAME_WITH_DIGITS = re.compile(
    r"[a-z]{1,24}[-_]?\d[a-z\d]{0,200}(?:(?:[._]|-(?=[a-z]{0,8}\d))(?=[a-z]{0,8}\d)[a-z\d]{1,40}){0,12}"
)
# What looks like such a code, but is a word before an amount: "usd500", "top-10".
_WORD_JOINED_TO_AMOUNT = re.compile(
    r"(?:usd|eur|gbp|cny|rmb|jpy|hkd|cad|aud|chf|inr)\d|(?:top|mid|pre|post|under|over|sub|to|and|or|of|a)-\d"
)
# A code that begins with digits.
_NUMERIC_CODE = re.compile(
    r"\d{1,9}(?:\.\d{1,9}){2,8}"  # A version: "1.2.3"
    r"|(?:\(\d{3}\) ?|\d{1,5}-)\d{2,5}(?:-\d{1,8}){1,5}"  # A telephone number: "400-820-8820"
    r"|\d{1,3}:\d{1,3}(?![\d:])"  # A ratio: "16:9"
    r"|24 ?[/x] ?7(?:[/x]365)?(?!\d)|7[x×*]24"  # "24/7"
    r"|\d{25,}"  # Too many digits for an amount
    r"|(?:19|20)?\d0'?s(?<=\d{3}s)(?![a-z])"  # A decade: "1990s"
    r"|\d{1,9}[a-z]{1,9}\d[a-z\d]{0,200}"  # An id: "3f2a"
)
# What looks like an id, but is a number: "1e4", "3x10^8".
_SCIENTIFIC_NOTATION = re.compile(r"\d(?:e|x10\^)\d\d?(?![\da-z])")
# Digits with letters after them, which are a code unless the letters are a unit: "5g", "2fa".
_DIGITS_WITH_SUFFIX = re.compile(r"\d{1,24}[a-z]{1,24}")
# The characters that make no difference to a code: "v2.1" is "2.1", and "aes-256" is "aes256".
_INSIGNIFICANT_IN_CODE = re.compile(r"^v(?=\d)|[-_ ()']")
_OPEN_ALL_WEEK = re.compile(r"^(?:24x7|7[x×*]24)")

# The end of a text after which a number is a version: "version ", 版本号为.
_BEFORE_VERSION = re.compile(r"(?:\b(?:version|release|ver\.|v\.?) |版本号?[为是:]? ?)$")
# The end of a text after which a number is a cross-reference: "step ", "passage #".
_BEFORE_CROSS_REFERENCE = re.compile(
    r"(?:\b(?:step|passage|document|doc|source|reference|option|point|tip|method)s? #?|步骤|来源|文档)$"
)
# What joins the two amounts of a range ("3-5", "3 to 5") or of a pair ("3 or 5").
_CONNECTOR = re.compile(r" ?(?:(?P<range>-{1,2}|~|—|至|到|to |through |- ?to ?- ?)|(?P<list>and |or |或|、)) ?")
# What may precede the digits of the second amount: "-", "$", "usd ". It can match nothing.
_SIGN_AND_CURRENCY = re.compile(r"-?(?:[$€£¥₹] ?|(?:usd|eur|gbp|rmb|cny) ?)?")
# What separates the two parts of "1 hour and 30 minutes". It can match nothing.
_BETWEEN_PARTS = re.compile(r"(?:,? and |,? |零)?")
# What may begin the second part. `parse_amount` also reads "a hundred", at which the scanner does not stop.
_MAY_BEGIN_AMOUNT = re.compile(rf"a|half|(?!{_ORDINARY_WORD}|\.(?!\d)|$)")


def extract_quantities(text: str) -> list[Quantity]:
    """Return the quantities of a text in their order, with Roman numerals last."""
    return QuantityScanner(text).scan()


class QuantityScanner:
    """Scans one text. Use it in place of `extract_quantities` to get the cleaned text, to which positions refer."""

    def __init__(self, text: str) -> None:
        self.text = clean_text(text)
        """The text in plain characters and its own letter case. A quantity's `start` and `end` are positions in it."""
        self.lowered = lower_ascii(self.text)
        """The same text with its ASCII letters in lower case, which the patterns match. Positions are the same."""

    def scan(self) -> list[Quantity]:
        """Return the text's quantities in their order, with Roman numerals last.

        Each gets an `excerpt`, which is its own words for messages to quote. One that cannot be read as a value also
        gets a `spelling`, its words in lower case, by which it can still be compared.
        """
        quantities = []
        position = 0
        while token := _NEXT_TOKEN.match(self.lowered, position):
            position = token.end()
            for quantity in self._parse_at(token[1], token.start(1)):
                quantity.excerpt = self.text[quantity.start : quantity.end].strip()[:_MAX_EXCERPT_LENGTH]
                if quantity.kind is Kind.UNREADABLE:
                    quantity.spelling = self.lowered[quantity.start : quantity.end]
                quantities.append(quantity)
                position = max(position, quantity.end)
        for roman in self._find_roman_numerals():
            excerpt = roman[0][:_MAX_EXCERPT_LENGTH]
            quantities.append(Quantity(Kind.UNREADABLE, *roman.span(), excerpt=excerpt, spelling=lower_ascii(roman[0])))
        return quantities

    def has_token(self) -> bool:
        """Return whether a number may begin anywhere in the text. If none may, `scan` finds nothing."""
        return bool(_NEXT_TOKEN.match(self.lowered) or self._find_roman_numerals())

    def _find_roman_numerals(self) -> list[re.Match[str]]:
        if self.text.isascii() and not _ROMAN_NUMERAL_HINT.search(self.text):
            return []
        return list(_ROMAN_NUMERAL.finditer(self.text))

    def _parse_at(self, word: str, start: int) -> list[Quantity]:
        """Return the quantities that begin at a token: none, one, or the two of a range or a pair."""
        if PLAIN_NUMBER.match(self.lowered, start):
            return self._parse_amounts(start)
        if word.isascii() and word.isalpha():
            if QUARTER.match(self.lowered, start):
                return self._parse_amounts(start)
            if word in _FISCAL_WORDS:
                return parse_dates(self.text, self.lowered, start) or self._parse_name_with_digits(start)
            end = start + len(word)
            next_character = self.lowered[end : end + 1]
            if word not in _OPENING_WORDS or next_character.isdecimal():
                return [] if next_character == " " else self._parse_name_with_digits(start)
            if word in ("a", "an"):
                return self._parse_amounts(start) if ARTICLE_AS_ONE.match(self.lowered, start) else []

        phone = phones.PHONE.match(self.lowered, start)
        if phone:
            return [Quantity(Kind.CODE, *phone.span(), spelling=phones.read_digits(phone[0]))]
        dates = parse_dates(self.text, self.lowered, start)
        if dates:
            for date in dates:
                date.direction = qualifiers.find_date_direction(self._text_before(start), self.lowered, date.end)
            return dates
        unreadable = _UNREADABLE.match(self.lowered, start)
        if unreadable:
            return [Quantity(Kind.UNREADABLE, start, unreadable.end())]
        code = _NUMERIC_CODE.match(self.lowered, start)
        if code and not _SCIENTIFIC_NOTATION.match(self.lowered, start):
            return [_make_code(code)]
        return self._parse_amounts(start)

    def _parse_name_with_digits(self, start: int) -> list[Quantity]:
        name = _NAME_WITH_DIGITS.match(self.lowered, start)
        if name and not _WORD_JOINED_TO_AMOUNT.match(self.lowered, start):
            return [_make_code(name)]
        return []

    def _parse_amounts(self, start: int) -> list[Quantity]:
        """Return the amount at `start` and any that is joined to it, or the code that the number turns out to be."""
        first = self._parse_compound_amount(start)
        if not first:
            return []
        before = self._text_before(first.start)
        is_bare_digits = first.kind is Kind.AMOUNT and first.spelling and not first.unit and first.scale == 1
        if is_bare_digits:
            if _BEFORE_VERSION.search(before, len(before) - _LAST_WORD_LENGTH):
                return [Quantity(Kind.CODE, start, start + len(first.spelling), spelling=first.spelling)]
            code = _DIGITS_WITH_SUFFIX.match(self.lowered, start)
            if code and first.spelling.isdecimal():
                return [_make_code(code)]
            first.is_weak = _is_cross_reference(first, before)

        second = self._parse_joined_amount(first, before)
        amounts = [first, second] if second else [first]
        if first.kind is Kind.AMOUNT:
            self._attach_qualifiers(amounts)
        return amounts

    def _parse_compound_amount(self, start: int) -> Quantity | None:
        """Parse an amount, and add to it a following one in a smaller unit: "1 hour 30 minutes" is 1.5 hours."""
        amount = parse_amount(self.text, self.lowered, start)
        if not amount or not amount.unit or amount.dimension not in ("time", "length", "mass"):
            return amount
        gap = _BETWEEN_PARTS.match(self.lowered, amount.end)
        if not gap or "," in gap[0] or not _MAY_BEGIN_AMOUNT.match(self.lowered, gap.end()):
            return amount
        rest = parse_amount(self.text, self.lowered, gap.end())
        if rest and rest.dimension == amount.dimension and 0 < rest.size < amount.unit.size:
            amount.value += rest.size / amount.unit.size
            amount.end = rest.end
        return amount

    def _parse_joined_amount(self, first: Quantity, before: str) -> Quantity | None:
        """Return the second amount of a range or a pair, or None. Each of the two is completed from the other."""
        connector = _CONNECTOR.match(self.lowered, first.end)
        if first.kind is not Kind.AMOUNT or not connector:
            return None
        prefix = _SIGN_AND_CURRENCY.match(self.lowered, connector.end())
        start = prefix.end() if prefix else connector.end()
        if parse_dates(self.text, self.lowered, start):
            return None
        second = self._parse_compound_amount(start)
        if not second or second.kind is not Kind.AMOUNT:
            return None
        if second.start < connector.end():  # The dash of "3 -5" was taken for a minus sign.
            second.value = abs(second.value)
            second.start = connector.end()
        is_range = bool(connector["range"]) or before.endswith("between ")
        if first.dates and not first.unit:
            are_years = first.value in _LIKELY_YEARS and not second.unit
            if are_years or not is_range or first.value >= second.value or not (second.unit or second.noun):
                return second  # A year takes nothing from the amount after it.
            first.dates = ()  # "1200-1500 words" has no year.
            second.dates = ()

        _share_scale_and_unit(first, second, is_range)
        if is_range and first.dimension == second.dimension and not first.dates:
            _mark_as_range(first, second, before)
        return second

    def _attach_qualifiers(self, amounts: list[Quantity]) -> None:
        """Give one amount, or both of a range or a pair, the bound, direction and rate period that surround them."""
        first = amounts[0]
        last = amounts[-1]
        is_duration = first.dimension.endswith("time")
        bound, bound_length = qualifiers.find_bound_before(self._text_before(first.start), is_duration)
        start = first.start - bound_length
        end = last.end
        before = self._text_before(start)
        rate_period = find_rate_period(before, self.lowered, end)
        if _COUNTS_BACK.match(self.lowered, end) and _TIME_COMPARISON.search(self.lowered, start, first.start):
            bound = Bound.LOWER if bound is Bound.UPPER else Bound.UPPER  # "No later than 5 days before" is at least 5.
        if bound is Bound.EXACT:
            bound, end = qualifiers.find_bound_after(self.lowered, end)
        direction, direction_length = qualifiers.find_change_direction(before, self.lowered, end)
        start -= direction_length

        is_range = first.other_end is not None
        for amount in amounts:
            amount.rate_period = rate_period
            amount.direction = direction
            may_be_year = amount.dates and not amount.unit and not find_noun_at(self.lowered, amount.end).is_certain
            wording = self.lowered[start:end]
            if amount.bound is Bound.EXACT and not (may_be_year and _may_lead_to_year(wording, amount)):
                amount.bound = bound
            # Both ends of a range cover the whole of it, so that a message quotes the whole.
            if amount is first or is_range:
                amount.start = start
            if amount is last or is_range:
                amount.end = end

    def _text_before(self, position: int) -> str:
        return self.lowered[max(0, position - _CONTEXT_LENGTH) : position]


def _may_lead_to_year(wording: str, amount: Quantity) -> bool:
    """Return whether a bound's words also suit a year, as in "around 1850" but not "at least 1850" or "up to 1200"."""
    is_estimate = wording.startswith(("about", "around", "circa", "approx", "roughly", "约", "大约"))
    return is_estimate or (amount.value in _LIKELY_YEARS and not _BOUND_OF_AMOUNT.search(wording))


def _is_cross_reference(number: Quantity, before: str) -> bool:
    """Return whether a number points to a part of a text, as in "step 2" or "Passage 3 says", and counts nothing."""
    if (
        not _BEFORE_CROSS_REFERENCE.search(before, len(before) - _LAST_WORD_LENGTH)
        or number.value > _MAX_CROSS_REFERENCE
    ):
        return False
    return bool(number.label) or not number.noun_is_certain


def _share_scale_and_unit(first: Quantity, second: Quantity, is_range: bool) -> None:
    """Copy what only one of two joined amounts states to the other: "$2-3 million" is $2 million to $3 million."""
    only_second_has_scale = first.scale == 1 and second.scale > 1
    if is_range and only_second_has_scale and abs(first.value) * second.scale < second.value:
        first.value *= second.scale
        first.precision *= second.scale
        first.scale = second.scale
    if not first.unit and not first.noun:
        first.unit = second.unit
        first.noun = second.noun
        first.noun_is_certain = second.noun_is_certain
    elif is_range and first.unit and not second.unit and not second.dates:
        second.unit = first.unit


def _mark_as_range(first: Quantity, second: Quantity, before: str) -> None:
    """Make two amounts the lower and the upper bound of a range, unless "from 3 to 5" may describe a change."""
    first.is_weak = False
    if before.endswith(("from ", "从", "由")):
        first.bound = Bound.AMBIGUOUS
        second.bound = Bound.AMBIGUOUS
    elif first.size < second.size or first.value < 0:
        first.bound = Bound.LOWER
        first.other_end = second.size
        second.bound = Bound.UPPER
        second.other_end = first.size


def _make_code(match: re.Match[str]) -> Quantity:
    spelling = _OPEN_ALL_WEEK.sub("24/7", _INSIGNIFICANT_IN_CODE.sub("", match[0]))
    return Quantity(Kind.CODE, *match.span(), spelling=spelling)
