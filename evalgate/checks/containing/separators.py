"""Evens out how numbers are punctuated, so that "1.299,00 €" and "€1,299" reach the code for quantities as one value.

>>> to_scannable_text("Es kostet **1.299,00** €.")
'Es kostet 1299.00 €.'
"""

import re

from evalgate.checks.phrases.normalising import remove_accents
from evalgate.checks.phrases.presence import Presence
from evalgate.model.plain_text import to_plain_text

# A narrow or no-break space between thousands, which the normaliser would make an ordinary one.
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\u202f\u2009\u00a0](?=\d{3}(?!\d))")
# A Chinese comma between two numbers, which the normaliser would make a thousands separator.
_CHINESE_COMMA = re.compile(r"(?<=[0-9])，(?=[0-9])")
# A number with a decimal comma: "4,99", "1.299,00", "1 299,00".
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d{1,3}(?:[., ]\d{3}){1,6}|\d{1,12}),(\d\d?)(?![.,]?\d)")
# Thousands that an ordinary space or several points set apart: "1 200 €", "1.250.000".
_OTHER_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?: \d{3}){1,6}(?= ?[€£$₽])|(?:\.\d{3}){2}(?![.,]?\d))")
# A list of small numbers without spaces: "1,2,3".
_NUMBER_LIST = re.compile(r"(?<![\d.,])\d{1,9}(?:,\d\d?(?!\d)){2,50}(?!,?\d)")
# The bracket that opens a list in JSON, which is no citation marker.
_JSON_LIST = re.compile(r'(?:^|(?<=":)|(?<=": ))\[(?=\d)')
# A number that opens the text, and is no list's because no item follows: "42. That is the answer."
_OPENING_NUMBER = re.compile(r"\A\s*(?!1[.)])(\d{1,3})(?=[.)]\s)(?![\s\S]*\n[ \t]*\d{1,3}[.)])")
_LINE_BREAK = re.compile(r"\n(?![a-z])")

# These keep a match from being a part of a longer number.
_START = r"(?<![a-z\d])(?<!\d[.,])"
_END = r"(?![.,]?\d)"
_DIGIT_GROUPS = re.compile(r"\+?\(?\d[\d ().-]{5,22}\d")
_MIN_TELEPHONE_DIGITS = 7
_NATIONAL_DIGITS = 10
_GROUPED_THOUSANDS = re.compile(r"(\D{0,4}?)(\d{1,3})[., ]?(\d{3})(\D{0,12})")
# Each pattern matches the ways to write one thing.
_IDIOMS = (r"24 ?[/x] ?7|7 ?[x×*] ?24|24 hours (?:a|per) day,? (?:and )?(?:7|seven) days (?:a|per) week",)
# Opening hours, with or without the times of day: "9-5", "9 am to 5:00 pm".
_OPTIONAL_TIME = r"(?::00)?(?: ?[ap]\.?m\.?)?"
_HOURS = re.compile(rf"(\d\d?){_OPTIONAL_TIME} ?(?:-|to) ?(\d\d?){_OPTIONAL_TIME}")
_FISCAL_YEAR = r"(?:fy ?|fiscal (?:year )?|financial year )"


def to_scannable_text(text: str, *, keep_lines: bool = False) -> str:
    """Return a plain text without accents, in which a point marks decimals. `keep_lines` ends each line with "|"."""
    text = _CHINESE_COMMA.sub("， ", _THOUSANDS_SPACE.sub(",", text))
    text = remove_accents(to_plain_text(text))
    text = _NUMBER_LIST.sub(lambda numbers: numbers[0].replace(",", ", "), text)
    text = _DECIMAL_COMMA.sub(lambda number: f"{_keep_digits(number[1])}.{number[2]}", text)
    text = _OTHER_THOUSANDS.sub(lambda number: _keep_digits(number[0]), text)
    text = _JSON_LIST.sub("[ ", text)
    text = _OPENING_NUMBER.sub(r"\1 ", text)
    return _LINE_BREAK.sub(" |\n", text) if keep_lines else text


def list_other_spellings(folded: str) -> list[tuple[re.Pattern[str], Presence]]:
    """Return patterns for other spellings of a whole phrase, each with how surely a match is that phrase."""
    patterns = [(idiom, Presence.PRESENT) for idiom in _IDIOMS if re.fullmatch(idiom, folded)]
    fiscal_year = re.fullmatch(rf"{_FISCAL_YEAR}(?:20)?(\d\d)", folded)
    if fiscal_year:
        patterns.append((rf"{_FISCAL_YEAR}(?:20)?{fiscal_year[1]}", Presence.PRESENT))
    thousands = _GROUPED_THOUSANDS.fullmatch(folded)
    if thousands:  # "1.200" and "1 200" are 1200 in some countries.
        opening, first, last, closing = map(re.escape, thousands.groups())
        separator = "[, ]?" if "." in folded else "[. ]"
        patterns.append((f"{opening}{first}{separator}{last}(?:[.]00)?{closing}", Presence.UNSURE))
    hours = _HOURS.fullmatch(folded)
    if hours:
        patterns.append((f"{hours[1]}{_OPTIONAL_TIME} ?(?:-|to) ?{hours[2]}{_OPTIONAL_TIME}", Presence.UNSURE))
    patterns += _list_telephone_spellings(folded)
    return [(re.compile(f"{_START}(?:{pattern}){_END}"), presence) for pattern, presence in patterns]


def _list_telephone_spellings(folded: str) -> list[tuple[str, Presence]]:
    """Return patterns for a telephone number in any grouping, and without its country code."""
    digits = _keep_digits(folded)
    is_date_or_decimal = re.fullmatch(r"\d{4}-\d\d-\d\d|\d+\.\d+|\d\d?[.-]\d\d?[.-]\d{4}", folded)
    is_amount = folded.isdecimal() and len(digits) < _NATIONAL_DIGITS
    if not _DIGIT_GROUPS.fullmatch(folded) or len(digits) < _MIN_TELEPHONE_DIGITS or is_date_or_decimal or is_amount:
        return []
    return [
        ("[ ().-]{0,2}".join(digits), Presence.PRESENT),
        ("[ ().-]{0,2}".join(digits[-_NATIONAL_DIGITS:]), Presence.UNSURE),
    ]


def _keep_digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
