"""Normalises a text, so that checks compare what a reader sees and not how it was typed or marked up.

Every check that compares text reads it through this module. Each function does what the one before it does, and more:

>>> text = "It’s “**３**\u00a0Days”"
>>> normalize_characters(text)
"It's “**3** Days”"
>>> to_plain_text(text)
'It\\'s "3 Days"'
>>> to_comparable_text(text)
'it\\'s "3 days"'

Accents stay, and so do superscripts and fractions, since "10²" is not "102".
"""

import re
import unicodedata
from functools import cache

# The characters without width that Unicode does not class as formatting, such as the selectors of an emoji's style.
_OTHER_INVISIBLE_CODES = (
    (0x034F, 0x034F),
    (0x115F, 0x1160),
    (0x17B4, 0x17B5),
    (0x180B, 0x180F),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),
    (0xFFA0, 0xFFA0),
    (0xE0000, 0xE0FFF),
)
_APOSTROPHES = "‘’‛ʼ´′"
_HYPHENS = "‐‑‒−﹣"
_FORMS_WITH_OWN_MEANING = ("<super>", "<sub>", "<fraction>", "<circle>")
_QUOTES_AND_DASHES = str.maketrans("“”„‟–—―", '""""---')

# The patterns are compiled on first use, because most texts need none of them.
_HTML_ENTITY = r"&#?\w{1,10};"
_HTML_LINE_BREAK = r"</?(?:br|p|li|div|td|tr|h\d) ?/?>"
_HTML_INLINE_TAG = r"</?(?:b|i|u|em|strong|span|mark|code|a|wbr)\b[^<>]{0,200}>"
# A Markdown link, whose group is the text that shows: "[our terms](terms.html)".
_MARKDOWN_LINK = r"\[([^\[\]\n]{1,200})\]\([^()\s]{0,500}\)"
_ESCAPING_BACKSLASH = r"\\(?=[^\w\s])"
# Asterisks, other than that of "2*3".
_ASTERISKS = r"\*(?:(?<!\d\*)|(?!\d))"
# The underscores of "_this_", but not of "snake_case".
_UNDERSCORES = r"(?<![^\W_])_++|_++(?![^\W_])"
_SPACE_BESIDE_CHINESE = r" (?=[\u3001-\u9fff])|(?<=[\u3001-\u9fff]) "

_compile = cache(re.compile)


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate`, which works out each character's plain form when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = _find_plain_form(chr(code))
        return self[code]


def _find_plain_form(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or any(first <= ord(character) <= last for first, last in _OTHER_INVISIBLE_CODES):
        return ""
    if category == "Zs":
        return " "
    if category == "Nd":
        return str(int(character))
    if character in _APOSTROPHES:
        return "'"
    if character in _HYPHENS:
        return "-"
    if unicodedata.decomposition(character).startswith(_FORMS_WITH_OWN_MEANING):
        return character
    return unicodedata.normalize("NFKC", character)


_PLAIN_CHARACTERS = _PlainCharacters()


def normalize_characters(text: str) -> str:
    """Return the text without invisible characters, and with one form for each letter, digit, space and hyphen.

    Apostrophes become straight. Double quotation marks and dashes stay, because they tell how a sentence is built.
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.translate(_PLAIN_CHARACTERS))


def remove_markup(text: str) -> str:
    """Return the text as Markdown or HTML would show it. Backticks stay, because they quote what is between them."""
    if "&" in text:
        from html import unescape

        text = _compile(_HTML_ENTITY).sub(lambda entity: normalize_characters(unescape(entity[0])), text)
    if "<" in text:
        text = _compile(_HTML_LINE_BREAK).sub("\n", text)
        text = _compile(_HTML_INLINE_TAG).sub("", text)
    if "(" in text and "](" in text:
        text = _compile(_MARKDOWN_LINK).sub(r"\1", text)
    if "\\" in text:
        text = _compile(_ESCAPING_BACKSLASH).sub("", text)
    if "*" in text:
        text = _compile(_ASTERISKS).sub("", text)
    if "_" in text:
        text = _compile(_UNDERSCORES).sub("", text)
    return text.replace("~~", "") if "~" in text else text


def to_plain_text(text: str, *, keep_markup: bool = False) -> str:
    """Return the text in plain characters, with straight quotation marks, hyphens for dashes, and no markup."""
    text = normalize_characters(text)
    if not keep_markup:
        text = remove_markup(text)
        if "`" in text:
            text = text.replace("`", "")
    return text if text.isascii() else text.translate(_QUOTES_AND_DASHES)


def to_comparable_text(text: str, *, keep_markup: bool = False) -> str:
    """Return the plain text in lower case and on one line, with single spaces."""
    return " ".join(to_plain_text(text, keep_markup=keep_markup).casefold().split())


def remove_spaces_beside_chinese(text: str) -> str:
    """Return the text without the spaces that some writers put between Chinese and a number or a Latin word."""
    return text if text.isascii() else _compile(_SPACE_BESIDE_CHINESE).sub("", text)
