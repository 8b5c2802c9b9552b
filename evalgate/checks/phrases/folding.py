"""Reduces a text to the words that a reader sees, however they were typed or marked up."""

import html
import re
import unicodedata

import regex

HAN = "\u3400-\u9fff"

_ENTITY = re.compile(r"&#?\w{1,10};")
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u0300-\u036f\x00-\x08\x0e-\x1f]+")
_INLINE_MARKUP = re.compile(r"\*+|~~|</?(?:b|i|u|em|strong|span|mark|a|wbr)\b[^<>]{0,200}>|\\(?=[^\w\s])")
_BLOCK_MARKUP = re.compile(r"</?(?:br|p|li|div|td|tr|h\d) ?/?>|\r\n?|[\v\f\x85\u2028\u2029]")
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{0,500}\)")
_ADDRESS = re.compile(r"https?://[A-Za-z0-9./?=&%#_~+:-]*[A-Za-z0-9/]")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_WRAPPED = re.compile(r"(?<!: )\b(not|cannot|never|no|to|a|any|be|or|\w{2,6}n't) ?\n ?(?=[a-z])")
_PUNCTUATION = str.maketrans("‘’ʼ´‐‑−_", "''''--- ")
_LOOKALIKES = ("аеорсухіѕοα", "aeopcyxisoa")
_TRADITIONAL = (
    "證諾擔確絕對無沒會難並從給構屬於視為們這個種項辦義務書問說稱寫詞語戶僅單論過斷條償來別還題許應該計覺認準則現經審核"
    "檔約規標體與誰麼嗎雖卻當險風賺賠穩錢費遠級價療癒異權談著據環醫質額員數資負責錯誤劃預觀測實際時間網統產將啟臺優獨國",
    "证诺担确绝对无没会难并从给构属于视为们这个种项办义务书问说称写词语户仅单论过断条偿来别还题许应该计觉认准则现经审核"
    "档约规标体与谁么吗虽却当险风赚赔稳钱费远级价疗愈异权谈着据环医质额员数资负责错误划预观测实际时间网统产将启台优独国",
)
_LETTERS = str.maketrans(*_LOOKALIKES) | str.maketrans(*_TRADITIONAL)


def visible(text: str) -> str:
    """Without markup, accents and invisible characters, and with full-width forms narrowed."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _ADDRESS.sub(" ", _LINK.sub(r"\1", _BLOCK_MARKUP.sub("\n", text)))
    text = unicodedata.normalize("NFKD", text.translate(_PUNCTUATION))
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    text = _SPACES.sub(" ", _INLINE_MARKUP.sub("", text))
    return _WRAPPED.sub(r"\1 ", _BROKEN_WORD.sub("", text))


def comparable(seen: str) -> str:
    """A `visible` text in lower case and common simplified characters. Each character keeps its position."""
    return seen.lower() if seen.isascii() else seen.lower().translate(_LETTERS)


def expanded(words: str) -> str:
    """Lower-case English with each negative contraction written out."""
    words = re.sub(r"\bcan(?:'?t|not)\b", "can not", words.replace("won't", "will not").replace("shan't", "shall not"))
    return re.sub(
        r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ai)n'?t\b", r"\1 not", words
    )


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def either(listing: str) -> str:
    """A pattern for any one of these patterns, which white space separates."""
    return f"(?:{'|'.join(listing.split())})"
