"""Prepares a text for the search for phrases, beyond what `model/plain_text.py` does for every check.

There are two steps. `to_visible_text` keeps what a reader would see, and messages quote its result. `fold_text` then
evens out letter case and look-alike characters, and patterns are matched against its result, the "folded" text.

>>> visible = to_visible_text("We **Guar**antee&nbsp;it")
>>> visible, fold_text(visible)
('We Guarantee it', 'we guarantee it')
"""

import re
import unicodedata

from evalgate.model.plain_text import normalize_characters, remove_markup

CHINESE_RANGE = "\u3400-\u9fff"
"""The Chinese characters, as a range for use inside a pattern's square brackets."""

# Control characters, and accents that have been split from their letters.
_ACCENTS_AND_CONTROLS = re.compile(r"[\u0300-\u036f\x00-\x08\x0e-\x1f]+")
# Whatever else shows as a new line, such as a carriage return.
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# "https://example.com/guarantee", without any punctuation after it.
_URL = re.compile(r"https?://[A-Za-z0-9./?=&%#_~+:-]*[A-Za-z0-9/]")
# White space within a line, other than a single space: a tab, or two spaces.
_IRREGULAR_SPACE = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
# The hyphen and line break of a word that is split over two lines: "guar-\nantee".
_HYPHENATION = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
# A line break that is plainly inside a sentence, and would part a negation from its verb: "cannot\nguarantee".
_WRAPPED_LINE = re.compile(r"(?<!: )\b(not|cannot|never|no|to|a|any|be|or|\w{2,6}n't) ?\n ?(?=[a-z])")

# Cyrillic and Greek letters, and the Latin ones that they look like.
_LOOKALIKES = ("аеорсухіѕοα", "aeopcyxisoa")
# Common traditional Chinese characters, and their simplified forms in the same order: 證 becomes 证.
_TRADITIONAL = (
    "證諾擔確絕對無沒會難並從給構屬於視為們這個種項辦義務書問說稱寫詞語戶僅單論過斷條償來別還題許應該計覺認準則現經審核"
    "檔約規標體與誰麼嗎雖卻當險風賺賠穩錢費遠級價療癒異權談著據環醫質額員數資負責錯誤劃預觀測實際時間網統產將啟臺優獨國",
    "证诺担确绝对无没会难并从给构属于视为们这个种项办义务书问说称写词语户仅单论过断条偿来别还题许应该计觉认准则现经审核"
    "档约规标体与谁么吗虽却当险风赚赔稳钱费远级价疗愈异权谈着据环医质额员数资负责错误划预观测实际时间网统产将启台优独国",
)
_FOLDED_LETTERS = str.maketrans(*_LOOKALIKES) | str.maketrans(*_TRADITIONAL)

# "can't", "cant", "cannot"
_CANNOT = re.compile(r"\bcan(?:'?t|not)\b")
# "doesn't", or "doesnt". The group is the verb.
_CONTRACTION = re.compile(r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ai)n'?t\b")


def to_visible_text(text: str) -> str:
    """Return the text without markup, URLs, accents and invisible characters, and with full-width forms narrowed."""
    text = remove_markup(normalize_characters(text))
    is_plain_line = text.isascii() and text.isprintable() and "  " not in text
    if is_plain_line and "://" not in text and "_" not in text:
        return text
    text = _LINE_BREAK.sub("\n", text)
    text = _URL.sub(" ", text).replace("_", " ")
    text = remove_accents(unicodedata.normalize("NFKC", text))
    text = _IRREGULAR_SPACE.sub(" ", text)
    text = _HYPHENATION.sub("", text)
    return _WRAPPED_LINE.sub(r"\1 ", text)


def remove_accents(text: str) -> str:
    """Return the text without accents and control characters."""
    return unicodedata.normalize("NFC", _ACCENTS_AND_CONTROLS.sub("", unicodedata.normalize("NFD", text)))


def fold_text(visible_text: str) -> str:
    """Return the text in lower case, with Latin for look-alike letters and simplified for traditional Chinese.

    In a result of `to_visible_text`, each character keeps its position.
    """
    lowered = visible_text.lower()
    return lowered if visible_text.isascii() else lowered.translate(_FOLDED_LETTERS)


def expand_contractions(folded: str) -> str:
    """Return lower-case English with each negative contraction written out: "won't" becomes "will not"."""
    folded = folded.replace("won't", "will not").replace("shan't", "shall not")
    folded = _CANNOT.sub("can not", folded)
    return _CONTRACTION.sub(r"\1 not", folded)
