"""Reads the phrases that a person typed into one cell, such as that of a column "Must contain".

>>> split_phrases('4,99 €, March 5, 2026; "yes, please"')
['4,99 €', 'March 5, 2026', 'yes, please']
"""

import re

_QUOTATION_MARKS = {'"': '"”', "“": '”"', "„": '“”"', "'": "'’", "‘": "’'", "«": "»", "「": "」", "『": "』"}
"""Each opening mark, with the marks that can close it."""
_SPACE = r"[^\S\n]"  # Pasted text often has no-break spaces.
_SEPARATORS = "\n,;|，；、"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
# A value whose comma separates nothing.
_VALUE_WITH_COMMA = (
    rf"\b{_WEEKDAY}, (?={_MONTH} \d|{_DAY} {_MONTH})"  # The "Thursday, " of "Thursday, March 5"
    rf"|\b{_MONTH}(?: {_DAY}(?: ?[-–] ?{_DAY})?)?, ?[12]\d{{3}}\b"  # "March 5, 2026"
    r"|(?<![\d,])\d{1,3}(?:,\d\d){0,3}(?:,\d{3})+(?!\d)"  # "1,250,000", "12,50,000"
    r"|(?<!\d)(?<!\d,)\d+,\d{1,3}(?!,?\d)"  # "4,99", but not the list "10,20,30"
).replace(" ", _SPACE)
# A phrase in quotation marks that ends at a separator. A mark inside it, as in "don't", is text.
_QUOTED = "|".join(
    rf"{opening}(?:[^\n{closing}]|(?<=\w)[{closing}](?=\w))+[{closing}]"
    for opening, closing in _QUOTATION_MARKS.items()
)
_PHRASE = re.compile(
    rf"{_SPACE}*+(?:(?P<quoted>{_QUOTED})(?={_SPACE}*(?:[{_SEPARATORS}]|\Z))|(?:{_VALUE_WITH_COMMA}|[^{_SEPARATORS}])+)",
    re.IGNORECASE,
)
# A list as a program writes it: ["a", "b"].
_BRACKETED_LIST = re.compile(r"""\[\s*(["'].*["'])\s*\]""", re.DOTALL)


def split_phrases(cell: str) -> list[str]:
    """Return the phrases between a cell's commas, semicolons and line breaks, without quotation marks around them.

    The comma of a number, of a date or inside quotation marks separates nothing.
    """
    bracketed = _BRACKETED_LIST.fullmatch(cell)
    phrases = []
    for match in _PHRASE.finditer(bracketed[1] if bracketed else cell):
        phrases.append(match["quoted"][1:-1] if match["quoted"] else match[0].strip())
    return [phrase for phrase in phrases if phrase.strip()] or [cell]


def remove_quotes(phrase: str) -> str:
    """Return a phrase without one pair of quotation marks that encloses all of it."""
    phrase = phrase.strip()
    inside = phrase[1:-1]
    closing_marks = _QUOTATION_MARKS.get(phrase[:1], "")
    is_enclosed = inside.strip() and phrase[-1] in closing_marks
    is_two_quotations = is_enclosed and re.search(rf"[{closing_marks}](?!\w)", inside)  # As in `"a": "b"`.
    return inside if is_enclosed and not is_two_quotations else phrase
