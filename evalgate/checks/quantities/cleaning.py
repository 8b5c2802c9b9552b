"""Brings a text to one spelling, and takes out the digits that claim nothing."""

import re
import unicodedata
from collections.abc import Sequence

_PLAIN: dict[int, int | str | None] = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide) != "，"}
_PLAIN |= {ord(a): b for a, b in zip("−–‑‐‒﹣〜’￥￡﹪µ", "------~'¥£%μ", strict=True)}
_PLAIN |= {ord(a): b for a, b in zip("兩萬億點個幾歲時週噸號餘約過於", "两万亿点个几岁时周吨号余约过于", strict=True)}
_PLAIN |= dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))
_PLAIN |= {ord(c): " " + unicodedata.normalize("NFKC", c).replace("⁄", "/") for c in "¼½¾⅓⅔⅕⅛⅜⅝⅞"}
_PLAIN |= {ord("⁄"): "/", ord("℃"): "°C", ord("℉"): "°F", ord("㎡"): "m²"}
_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}

_GROUP_MARK = re.compile(r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))|(?<=\d)[\u202f\u2009\u00a0'’](?=\d{3}(?!\d))")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_MARKUP = re.compile(r"(?<!\d)\*|\*(?![\d*])|`|\\(?=[$%])")
_NO_CLAIM = re.compile(
    r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]{1,2000}"
    r"|(?<![\d\u20e3])\d\ufe0f?\u20e3(?!\d)"
    r"|[\[【]\^?\d{1,3}(?: ?[-,，、] ?\d{1,3}){0,20}[\]】]"
    r"|^[ \t>#]{0,12}(?:\d{1,3}[.)](?=[ \t]+\S|[\u3400-\u9fff])|\(\d{1,2}\)(?= ?\w)|\d{1,3}、(?!\d)"
    r"|\(?[一二三四五六七八九十]{1,3}[、)])",
    re.MULTILINE,
)
_PARAGRAPH = re.compile(r"\n[ \t\r]{0,20}\n")
_SPACE = re.compile(r"[\s\0]+")
_ITEM = re.compile(r"(?<![0-9A-Za-z.,$/-])[(（]?([1-9]\d?)(?:[)）]|、(?!\d)|\.(?=[\s\0*\u3400-\u9fff]))")
_OPENS_LIST = re.compile(r"(?:^|[:：.。;；!?\0\n])[\s*#]*$")
_ENDS_ITEM = re.compile(r"[.。;；,，\0] ?(?:and |or )?$")
_WORD_AHEAD = re.compile(r"[\s\0*]{0,4}[^\W\d]")


def clean(text: str) -> str:
    text = _GROUP_MARK.sub(",", text).translate(_PLAIN)
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    text = _NO_CLAIM.sub(" | ", _MARKUP.sub("", text))
    return _SPACE.sub(" ", _PARAGRAPH.sub(" | ", text))


def lower(text: str) -> str:
    """Unlike `str.lower`, this keeps every position."""
    return text.translate(_LOWER)


def without_numbering(sentences: Sequence[str]) -> list[str]:
    """Takes out the numbers of a list that runs on within a line. Only their sequence tells them from counts."""
    text = "\0".join(sentence.replace("\0", " ") for sentence in sentences)
    lists: list[list[re.Match[str] | None]] = []
    for item in _ITEM.finditer(text):
        before = text[max(0, item.start() - 8) : item.start()]
        if item[1] == "1" and (not item[0].endswith(".") or _OPENS_LIST.search(before)):
            lists.append([item])
        elif lists and int(item[1]) == len(lists[-1]) + 1:
            lists[-1].append(item)
        elif item[1] == "2" and _ENDS_ITEM.search(before) and _WORD_AHEAD.match(text, item.end()):
            lists.append([None, item])  # The number that opens a line is gone already.
    kept, at = [], 0
    for item in (item for items in lists if len(items) > 1 for item in items if item):
        kept.append(text[at : item.start()])
        at = item.end()
    return "|".join([*kept, text[at:]]).split("\0") if sentences else []
