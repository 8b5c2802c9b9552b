"""Turns a phrase into a pattern for each way of writing it: inflected, hyphenated, joined or contracted."""

import re
from functools import lru_cache
from itertools import pairwise

from evalgate.checks.phrases.folding import HAN, comparable, expanded, visible, words

# Chinese, Japanese and Thai put no space between words, so their letters end a word of another script.
_UNSPACED = f"{HAN}\u3040-\u30ff\u0e00-\u0e7f"
_LETTER = rf"[^\W\d{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}+|\d+(?:[.,]\d+)*|[^\s\-–]")
_GAP = r"[\s\-–]"
_VERBS = """
    be,am,is,are,was,were,been,being have,has,had,having do,does,did,done,doing go,goes,went,gone,going
    beat,beaten begin,began,begun bind,bound break,broke,broken bring,brought build,built buy,bought catch,caught
    choose,chose,chosen come,came deal,dealt fall,fell,fallen feel,felt find,found forget,forgot,forgotten
    get,got,gotten give,gave,given grow,grew,grown hide,hid,hidden hold,held keep,kept know,knew,known lead,led
    leave,left lend,lent lose,lost make,made mean,meant meet,met pay,paid prove,proven rise,rose,risen run,ran say,said
    see,saw,seen sell,sold send,sent show,shown speak,spoke,spoken spend,spent stand,stood steal,stole,stolen
    swear,swore,sworn take,took,taken teach,taught tell,told think,thought undertake,undertook,undertaken win,won
    write,wrote,written child,children life,lives person,people
"""
_IRREGULAR = {form: row.split(",") for row in _VERBS.split() for form in row.split(",")}
_FIXED = words("the and for not but you our any all can may will shall must might never always news its his her this")
_CONTRACTED = {"can": "can'?t", "will": "won't", "shall": "shan't"}
_DOUBLES = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")


@lru_cache(maxsize=4096)
def pattern(phrase: str) -> str:
    """For `comparable` text. Empty where the phrase holds nothing that a reader would see."""
    tokens = _TOKEN.findall(expanded(comparable(visible(phrase))))
    if not tokens:
        return ""
    parts = [_inflected(tokens[0])]
    for last, token in pairwise(tokens):
        if token == "not":
            parts[-1] = f"(?:{parts[-1]}{_GAP}{{0,3}}not|{_CONTRACTED.get(last, re.escape(last) + 'n.?t')})"
            continue
        # "risk free" is also "riskfree", but "may be" is not "maybe".
        apart = _is_word(last) and _is_word(token) and min(len(last), len(token)) < 3
        parts.append(f"{_GAP}{{{int(apart)},3}}{_inflected(token)}")
    start = r"(?<!\d)(?<!\d[.,])" if tokens[0][0].isdigit() else f"(?<!{_LETTER})" * _is_word(tokens[0])
    if tokens[0] == "not" and len(parts) > 1 and parts[0] == "not":
        start, parts[0] = "", f"(?:{start}not|(?<=can)not|n't)"  # "not refundable" is in "isn't refundable".
    end = r"(?![.,]?\d)" if tokens[-1][0].isdigit() else f"(?!{_LETTER})" * _is_word(tokens[-1])
    return start + "".join(parts) + end


@lru_cache(maxsize=256)
def compiled(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Any of the phrases, the longest first."""
    found = filter(None, map(pattern, sorted(phrases, key=len, reverse=True)))
    return re.compile("|".join(found) or "(?!)")


def _is_word(token: str) -> bool:
    return bool(re.match(_LETTER, token))


def _inflected(word: str) -> str:
    forms = {word, *_IRREGULAR.get(word, ())}
    if word.isascii() and word.isalpha() and len(word) > 2 and word not in _FIXED and not forms & {"be", "do", "go"}:
        forms.update(form for base in _bases(word) for form in (*_regular(base), *_IRREGULAR.get(base, ())))
    return re.escape(word) if len(forms) == 1 else f"(?:{'|'.join(sorted(forms))})"


def _bases(word: str) -> set[str]:
    """The word, and what it may be a form of. A guess that is no word matches nothing, so it does no harm."""
    if word in _IRREGULAR:
        return {_IRREGULAR[word][0]}
    guesses = set()
    if word.endswith(("ies", "ied")):
        guesses = {word[:-3] + "y"}
    elif ending := re.search(r"(?:ed|ing)$", word):
        stem = word[: ending.start()]
        guesses = {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem)}
    elif re.search(r"[^siu]s$", word):
        guesses = {word[:-1], re.sub(r"(?<=[sxh])es$", "", word)}
    return {word, *(guess for guess in guesses if len(guess) > 3)}


def _regular(base: str) -> set[str]:
    if re.search(r"[^aeiou]y$", base):
        return {base, base[:-1] + "ies", base[:-1] + "ied", base + "ing"}
    if base.endswith("e"):
        return {base, base + "s", base + "d", (base if base.endswith("ee") else base[:-1]) + "ing"}
    stems = {base}
    if _DOUBLES.search(base):
        # One syllable always doubles its last letter. With more, it depends on the stress.
        stems = {base + base[-1]} | (stems if len(re.findall("[aeiou]+", base)) > 1 else set())
    plural = base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return {base, plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))}
