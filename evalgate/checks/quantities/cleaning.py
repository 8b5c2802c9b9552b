"""Prepares a text for the search for quantities: normalises its characters, and removes digits that state nothing.

URLs, citation markers and the numbers of list items are replaced by "|", which no quantity reaches across.

>>> clean_text("It costs **＄２０ a day** [3].")
'It costs $20 a day | .'
"""

import re
import string
import unicodedata
from collections.abc import Sequence

from evalgate.model.plain_text import normalize_characters, remove_markup


def _build_number_characters() -> dict[int, str]:
    """Return a table for `str.translate` with what quantities need beyond the normaliser of all checks."""
    table = {"–": "-", "〜": "~", "⁄": "/", "`": ""}
    # Traditional Chinese characters that occur in quantities: 萬 becomes 万.
    table.update(zip("兩萬億點個幾歲時週噸號餘約過於", "两万亿点个几岁时周吨号余约过于", strict=True))
    # "1½" becomes "1 1/2".
    for fraction in "¼½¾⅓⅔⅕⅛⅜⅝⅞":
        table[fraction] = " " + unicodedata.normalize("NFKC", fraction).replace("⁄", "/")
    return str.maketrans(table)


_NUMBER_CHARACTERS = _build_number_characters()
_ASCII_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

# A thousands separator other than a comma.
_OTHER_SEPARATOR = re.compile(
    r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))"  # "１，２００"
    r"|(?<=\d)[\u202f\u2009\u00a0'’](?=\d{3}(?!\d))"  # "1'200", or the same with a thin or non-breaking space
)
# What the normaliser must leave alone: a Chinese comma is no thousands separator, and "Ⅳ" is not the word "IV".
_KEPT_CHARACTER = re.compile("([，Ⅰ-ⅿ])")
# Text whose digits are no quantity.
_NOT_A_QUANTITY = re.compile(
    r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]{1,2000}"  # A URL
    r"|(?<![\d\u20e3])\d\ufe0f?\u20e3(?!\d)"  # An emoji of a digit on a key
    r"|[\[【]\^?\d{1,3}(?: ?[-,，、] ?\d{1,3}){0,20}[\]】]"  # A citation marker: "[3]", "[^1]", "[1, 4-6]"
    r"|^[ \t>#]{0,12}"  # At the start of a line, the number of an item:
    r"(?:\d{1,3}[.)](?=[ \t]+\S|[\u3400-\u9fff])"  # "1." or "1)"
    r"|\(\d{1,2}\)(?= ?\w)"  # "(1)"
    r"|\d{1,3}、(?!\d)"  # "1、"
    r"|\(?[一二三四五六七八九十]{1,3}[、)])",  # "一、" or "(一)"
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]{0,20}\n")
_WHITE_SPACE = re.compile(r"[\s\0]+")

# The patterns below are for sentences that have been joined with this character.
_SENTENCE_SEPARATOR = "\0"
# What may be the number of a list item, anywhere in a line: "(2)", "2)", "2、", "2. ".
_ITEM_NUMBER = re.compile(r"(?<![0-9A-Za-z.,$/-])[(（]?([1-9]\d?)(?:[)）]|、(?!\d)|\.(?=[\s\0*\u3400-\u9fff]))")
# A list counts only if it has a second item. The search for one is quick, and spares most texts the slow one.
_SECOND_ITEM_NUMBER = re.compile(r"2[)）、.]")
# The end of a text after which a list can begin: "Do this: ".
_BEFORE_LIST = re.compile(r"(?:^|[:：.。;；!?\0\n])[\s*#]*$")
# The end of an item: "; ", ", and ".
_END_OF_ITEM = re.compile(r"[.。;；,，\0] ?(?:and |or )?$")
# The first letter of an item: " **R".
_START_OF_ITEM = re.compile(r"[\s\0*]{0,4}[^\W\d]")


def clean_text(text: str) -> str:
    """Return the text on one line in plain characters, without Markdown, URLs, citation markers and list numbers."""
    text = text.replace("&nbsp;", "\u00a0")
    if "'" in text or not text.isascii():
        text = _OTHER_SEPARATOR.sub(",", text)
    if not text.isascii():
        pieces = _KEPT_CHARACTER.split(text)
        pieces[::2] = map(normalize_characters, pieces[::2])
        text = "".join(pieces)
    text = remove_markup(text)
    if "`" in text or not text.isascii():
        text = text.translate(_NUMBER_CHARACTERS)
    if _is_clean_line(text):
        return text
    text = _NOT_A_QUANTITY.sub(" | ", text)
    text = _BLANK_LINE.sub(" | ", text)
    return _WHITE_SPACE.sub(" ", text)


def _is_clean_line(text: str) -> bool:
    """Return whether a text is one line of ASCII with nothing to remove. Most are, and this test is quick."""
    if not text.isascii() or not text.isprintable() or "  " in text:
        return False
    return not ("[" in text or "://" in text or "www." in text or _NOT_A_QUANTITY.match(text))


def lower_ascii(text: str) -> str:
    """Return the text with its ASCII letters in lower case. Unlike `str.lower`, this keeps every position."""
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER_CASE)


def remove_inline_numbering(sentences: Sequence[str]) -> list[str]:
    """Return the sentences with "|" in place of the numbers of a list that runs on within a line.

    >>> remove_inline_numbering(["Steps: 1) log in, 2) pay."])
    ['Steps: | log in, | pay.']
    """
    if not sentences:
        return []
    text = _SENTENCE_SEPARATOR.join(sentence.replace(_SENTENCE_SEPARATOR, " ") for sentence in sentences)
    pieces = []
    position = 0
    for item_number in _find_item_numbers(text):
        pieces.append(text[position : item_number.start()])
        position = item_number.end()
    pieces.append(text[position:])
    return "|".join(pieces).split(_SENTENCE_SEPARATOR)


def _find_item_numbers(text: str) -> list[re.Match[str]]:
    """Return the numbers of each list that reaches a second item. Only their sequence tells them from counts."""
    if not _SECOND_ITEM_NUMBER.search(text):
        return []
    lists: list[list[re.Match[str]]] = []
    last_number = None
    for item in _ITEM_NUMBER.finditer(text):
        number = int(item[1])
        before = text[max(0, item.start() - 8) : item.start()]
        if item[1] == "1" and (not item[0].endswith(".") or _BEFORE_LIST.search(before)):
            lists.append([item])
        elif number - 1 == last_number:
            lists[-1].append(item)
        elif item[1] == "2" and _END_OF_ITEM.search(before) and _START_OF_ITEM.match(text, item.end()):
            lists.append([item])  # The "1." opened a line, and was removed when the text was split into sentences.
        else:
            continue
        last_number = number
    item_numbers = []
    for items in lists:
        if int(items[-1][1]) > 1:
            item_numbers.extend(items)
    return item_numbers
