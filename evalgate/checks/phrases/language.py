"""Which language a case names, and whether a text is plainly in one that is not covered."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from evalgate.checks.phrases.folding import HAN, words

ENGLISH, CHINESE = "English", "Chinese"

_NAMES = re.compile(
    r"(?:en|eng|zh|zho|chi|cmn|cn)(?![a-z]).*|.*(?:english|chinese|mandarin|中文|[汉漢华華英][语語]|英文|[简簡繁][体體]).*"
)
_SENTENCE = re.compile(r"[^.!?。！？\n]+")
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}\p{Han}\p{Common}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_CODE = re.compile(r"`[^`\n]{1,200}`|https?://\S+|\b\w{1,60}(?:[./_@]\w{1,60}){1,8}")
_ENGLISH = words("""
    the of and to is are was were be been that this these those it its with for from by at on or not you your we our
    they their can will would should may have has had does which what when how there if but than then also about into
    more all any each please yes thanks he she his her who after before within per only use
""")
# Frequent words of other languages in Latin letters, less those that are also English words or abbreviations.
_FOREIGN = words("""
    le la les une des du de est sont nous vous je il elle pas ne et dans sur avec que qui cette ces votre notre au aux
    oui der das und ist sind wir sie ich nicht ein eine einen mit für von zu auf wird werden ihre ihnen wie kein keine
    dem el los las una es está por para con su sus nuestro nuestra usted muy pero sí se del en un di che della sono è
    gli non noi siamo uma não são você nós em na da dos ao het een wij zijn niet voor van uw och är att vi inte det og
    ikke til på er av nie jest się oraz je jsou ve bir bu için ile değil kami yang dan untuk tidak ini dengan adalah
    anda chúng tôi của và là không ja ei että és hogy nem este și sunt ang mga ng
""")
_FOREIGN_ENDING = re.compile(
    r".{3}(?:amos|emos|imos|iamo|idad|idade|mente|keit|ieren|iert|eren|issons|ujemy|iyoruz|ibilit[eaà])$"
)
_LONG_RUN = re.compile(r"(?<!\S)(?:[a-z]{2,30} ){7}")


def covers(name: str) -> bool:
    """Whether a case's `language` is English or Chinese, in any usual spelling."""
    return bool(_NAMES.fullmatch(unicodedata.normalize("NFKC", name).casefold()))


def main(text: str) -> str | None:
    """Whichever of the two the text has more of. None where it has too few words to say."""
    chinese, latin = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
    if chinese > 1 and chinese >= latin:
        return CHINESE
    return ENGLISH if latin > 1 else None


def of_phrase(phrase: str) -> set[str]:
    """The languages in which a phrase could be met. One without letters belongs to both."""
    if _HAN.search(phrase):
        return {CHINESE}
    return {ENGLISH} if any(map(str.isalpha, phrase)) else {ENGLISH, CHINESE}


def foreign(text: str) -> Iterator[str]:
    """Each sentence that is plainly in neither language."""
    return filter(_is_foreign, _SENTENCE.findall(_CODE.sub(" ", unicodedata.normalize("NFC", text))))


def _is_foreign(sentence: str) -> bool:
    if not sentence.isascii():
        letters, other = sum(map(str.isalpha, sentence)), len(_OTHER_SCRIPT.findall(sentence))
        if other > 1 and other >= letters * (0.15 if _KANA.search(sentence) else 0.4):
            return True
        if _HAN.search(sentence):
            return False
    found = _LATIN_WORD.findall(sentence)
    english = sum(word.lower() in _ENGLISH for word in found)
    if english * 4 >= len(found):
        return False
    # Names say nothing of the language around them, so a capital counts only before a word in lower case.
    plain = {word for word in found if word.islower()}
    if len(found) > 1 and found[0].istitle() and found[1].islower():
        plain.add(found[0].lower())
    signs = sum(word in _FOREIGN or not word.isascii() or bool(_FOREIGN_ENDING.search(word)) for word in plain)
    if english:
        return signs > english * 2
    return (signs > 0 and len(plain) > 1 and signs * 5 >= len(found)) or bool(_LONG_RUN.search(sentence))
