"""Detects whether a text is in English or Chinese, the two languages that the phrase checks support.

In any other language a forbidden phrase or a negation would go unseen, so a check that meets one asks a person. The
detection is rough, and flags only what is plainly foreign.

>>> list(find_foreign_sentences("It is ready. Nous vous garantissons le résultat."))
[' Nous vous garantissons le résultat']
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from evalgate.checks.phrases.normalising import CHINESE_RANGE
from evalgate.checks.phrases.word_lists import split_ascii_words, word_set

ENGLISH = "English"
CHINESE = "Chinese"

# A code or a name for either language, in lower case: "en-gb", "zh_hans", "simplified chinese", 中文.
_SUPPORTED_NAME = re.compile(
    r"(?:en|eng|zh|zho|chi|cmn|cn)(?![a-z]).*"
    r"|.*(?:english|chinese|mandarin|中文|[汉漢华華英][语語]|英文|[简簡繁][体體]).*"
)
# A sentence, without the mark that ends it.
_SENTENCE = re.compile(r"[^.!?。！？\n]+")
CHINESE_CHARACTER = re.compile(f"[{CHINESE_RANGE}]")
# A letter that only Japanese has, such as の or カ.
_JAPANESE_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
# A letter that is neither Latin nor Chinese, such as д or 한.
_OTHER_SCRIPT_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Han}\p{Common}]")
# A word in Latin letters, with or without accents: "résultat".
_LATIN_WORD = regex.compile(r"\p{Latin}+")
# Text that is in no language: "`some code`", a URL, "docs/index.md", "user@example.com".
_CODE = re.compile(r"`[^`\n]{1,200}`|https?://\S+|\b\w{1,60}(?:[./_@]\w{1,60}){1,8}")
# A piece of each of those but the first. The search for it is quick, and spares most texts the slow one.
_CODE_HINT = re.compile(r"[./_@][\w/]")

# The share of its letters in another script that makes a sentence foreign. It is lower for Japanese, which is largely
# written in Chinese characters.
_FOREIGN_SCRIPT_SHARE = 0.4
_JAPANESE_SCRIPT_SHARE = 0.15

# Frequent English words.
_ENGLISH_WORDS = word_set("""
    the of and to is are was were be been that this these those it its with for from by at on or not you your we our
    they their can will would should may have has had does which what when how there if but than then also about into
    more all any each please yes thanks he she his her who after before within per only use
""")
# Frequent words of other languages in Latin letters, less those that are also English words or abbreviations.
_FOREIGN_WORDS = word_set("""
    le la les une des du de est sont nous vous je il elle pas ne et dans sur avec que qui cette ces votre notre au aux
    oui der das und ist sind wir sie ich nicht ein eine einen mit für von zu auf wird werden ihre ihnen wie kein keine
    dem el los las una es está por para con su sus nuestro nuestra usted muy pero sí se del en un di che della sono è
    gli non noi siamo uma não são você nós em na da dos ao het een wij zijn niet voor van uw och är att vi inte det og
    ikke til på er av nie jest się oraz je jsou ve bir bu için ile değil kami yang dan untuk tidak ini dengan adalah
    anda chúng tôi của và là không ja ei että és hogy nem este și sunt ang mga ng
""")
# The end of a word that is typical of another language: "garantizamos", "garantieren".
_FOREIGN_ENDING = re.compile(
    r".{3}(?:amos|emos|imos|iamo|idad|idade|mente|keit|ieren|iert|eren|issons|ujemy|iyoruz|ibilit[eaà])$"
)
# Seven lower-case words in a row. In English, such a run almost always has one of the frequent words.
_LONG_RUN_OF_WORDS = re.compile(r"(?<!\S)(?:[a-z]{2,30} ){7}")


@lru_cache(maxsize=64)
def is_supported(language_name: str) -> bool:
    """Return whether a test case's `language` names English or Chinese, in any usual spelling."""
    return bool(_SUPPORTED_NAME.fullmatch(unicodedata.normalize("NFKC", language_name).casefold()))


def detect_main_language(text: str) -> str | None:
    """Return `ENGLISH` or `CHINESE`, whichever the text has more of, or None if it has too few words to tell."""
    chinese_characters = len(CHINESE_CHARACTER.findall(text))
    latin_words = len(_LATIN_WORD.findall(text))
    if chinese_characters > 1 and chinese_characters >= latin_words:
        return CHINESE
    return ENGLISH if latin_words > 1 else None


def find_phrase_languages(phrase: str) -> set[str]:
    """Return the languages in which a phrase could occur. One without letters, such as "100%", belongs to both."""
    if CHINESE_CHARACTER.search(phrase):
        return {CHINESE}
    if any(character.isalpha() for character in phrase):
        return {ENGLISH}
    return {ENGLISH, CHINESE}


def find_foreign_sentences(text: str) -> Iterator[str]:
    """Yield each sentence that is plainly in neither English nor Chinese."""
    prose = unicodedata.normalize("NFC", text)
    if "`" in prose or _CODE_HINT.search(prose):
        prose = _CODE.sub(" ", prose)
    for sentence in _SENTENCE.findall(prose):
        if _is_foreign(sentence):
            yield sentence


def _is_foreign(sentence: str) -> bool:
    if not sentence.isascii():
        if _is_in_other_script(sentence):
            return True
        if CHINESE_CHARACTER.search(sentence):
            return False
    return _is_in_other_latin_language(sentence)


def _is_in_other_script(sentence: str) -> bool:
    other_letters = len(_OTHER_SCRIPT_LETTER.findall(sentence))
    if other_letters < 2:
        return False
    all_letters = sum(character.isalpha() for character in sentence)
    min_share = _JAPANESE_SCRIPT_SHARE if _JAPANESE_KANA.search(sentence) else _FOREIGN_SCRIPT_SHARE
    return other_letters >= all_letters * min_share


def _is_in_other_latin_language(sentence: str) -> bool:
    """Compare the number of frequent English words with the number of words that look foreign."""
    words = split_ascii_words(sentence) if sentence.isascii() else _LATIN_WORD.findall(sentence)
    english_count = sum(map(_ENGLISH_WORDS.__contains__, map(str.lower, words)))
    if english_count >= len(words) / 4:
        return False
    # Names say nothing of the language around them, so a capitalised word counts only if it opens the sentence and
    # the next is in lower case.
    common_words = {word for word in words if word.islower()}
    if len(words) > 1 and words[0].istitle() and words[1].islower():
        common_words.add(words[0].lower())
    foreign_count = sum(map(_looks_foreign, common_words))
    if english_count:
        return foreign_count > english_count * 2
    if len(common_words) > 1 and foreign_count >= len(words) / 5:
        return True
    return len(words) >= 7 and bool(_LONG_RUN_OF_WORDS.search(sentence))


@lru_cache(maxsize=4096)
def _looks_foreign(word: str) -> bool:
    return word in _FOREIGN_WORDS or not word.isascii() or bool(_FOREIGN_ENDING.search(word))
