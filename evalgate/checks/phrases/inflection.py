"""Lists the inflected forms of an English word, so that a rule on "promise" also finds "promised" and "promises".

There is no dictionary, so some of the forms are not real words. They match nothing, and so do no harm.

>>> sorted(list_word_forms("promise"))
['promise', 'promised', 'promises', 'promising']
"""

import re

from evalgate.checks.phrases.word_lists import word_set

# Irregular verbs and nouns. Commas separate the forms of one word, of which the first is the base form.
_IRREGULAR_WORDS = """
    be,am,is,are,was,were,been,being have,has,had,having do,does,did,done,doing go,goes,went,gone,going
    beat,beaten begin,began,begun bind,bound break,broke,broken bring,brought build,built buy,bought catch,caught
    choose,chose,chosen come,came deal,dealt fall,fell,fallen feel,felt find,found forget,forgot,forgotten
    get,got,gotten give,gave,given grow,grew,grown hide,hid,hidden hold,held keep,kept know,knew,known lead,led
    leave,left lend,lent lose,lost make,made mean,meant meet,met pay,paid prove,proven rise,rose,risen run,ran say,said
    see,saw,seen sell,sold send,sent show,shown speak,spoke,spoken spend,spent stand,stood steal,stole,stolen
    swear,swore,sworn take,took,taken teach,taught tell,told think,thought undertake,undertook,undertaken win,won
    write,wrote,written child,children life,lives person,people
"""
# These words are not inflected: "news" is no form of "new".
_INVARIABLE_WORDS = word_set(
    "the and for not but you our any all can may will shall must might never always news its his her this"
)
# These verbs get no regular endings, which would make other words of them, such as "bed".
_FULLY_IRREGULAR_VERBS = word_set("be do go")
_MIN_GUESSED_BASE_LENGTH = 4
"""A shorter guess at a base form is dropped, since it is often another word."""

# The "ed" of "promised", or the "ing" of "promising".
_VERB_ENDING = re.compile(r"(?:ed|ing)$")
# The "pp" of "shipp(ed)".
_DOUBLED_LAST_LETTER = re.compile(r"(.)\1$")
# The end of "refunds", but not of "process", "basis" or "bonus".
_PLURAL_ENDING = re.compile(r"[^siu]s$")
# The "es" of "taxes" or "patches".
_ES_ENDING = re.compile(r"(?<=[sxh])es$")
# The end of "apply", but not of "pay".
_CONSONANT_AND_Y = re.compile(r"[^aeiou]y$")
# An end whose last letter may be doubled: the "hip" of "ship".
_SHORT_LAST_SYLLABLE = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
_VOWELS = re.compile("[aeiou]+")


def _index_irregular_words() -> dict[str, list[str]]:
    forms_by_word = {}
    for row in _IRREGULAR_WORDS.split():
        forms = row.split(",")
        for form in forms:
            forms_by_word[form] = forms
    return forms_by_word


_IRREGULAR_FORMS = _index_irregular_words()


def find_irregular_base(word: str) -> str:
    """Return the base form of an irregular word, as "pay" for "paid", and any other word as it is."""
    return _IRREGULAR_FORMS[word][0] if word in _IRREGULAR_FORMS else word


def list_word_forms(word: str) -> set[str]:
    """Return a lower-case word together with its other forms. A word that is not English is returned alone."""
    forms = {word, *_IRREGULAR_FORMS.get(word, ())}
    may_take_endings = word.isascii() and word.isalpha() and len(word) > 2 and word not in _INVARIABLE_WORDS
    if may_take_endings and not forms & _FULLY_IRREGULAR_VERBS:
        for base in _guess_base_forms(word):
            forms.update(_inflect_regularly(base))
            forms.update(_IRREGULAR_FORMS.get(base, ()))
    return forms


def _guess_base_forms(word: str) -> set[str]:
    """Return the words of which this one may be a form, itself included: "promised" gives "promis" and "promise"."""
    if word in _IRREGULAR_FORMS:
        return {_IRREGULAR_FORMS[word][0]}
    guesses = set()
    if word.endswith(("ies", "ied")):
        guesses = {word[:-3] + "y"}
    elif word.endswith(("ed", "ing")):
        stem = _VERB_ENDING.sub("", word)
        guesses = {stem, stem + "e", _DOUBLED_LAST_LETTER.sub(r"\1", stem)}
    elif _PLURAL_ENDING.search(word):
        guesses = {word[:-1], _ES_ENDING.sub("", word)}
    return {word} | {guess for guess in guesses if len(guess) >= _MIN_GUESSED_BASE_LENGTH}


def _inflect_regularly(base: str) -> set[str]:
    """Return a base form together with its forms in "s", "ed" and "ing"."""
    if _CONSONANT_AND_Y.search(base):
        return {base, base[:-1] + "ies", base[:-1] + "ied", base + "ing"}
    if base.endswith("e"):
        stem = base if base.endswith("ee") else base[:-1]
        return {base, base + "s", base + "d", stem + "ing"}

    doubled = base + base[-1]
    if not _SHORT_LAST_SYLLABLE.search(base):
        stems = [base]
    elif len(_VOWELS.findall(base)) == 1:
        stems = [doubled]  # One syllable always doubles its last letter: "shipped".
    else:
        stems = [base, doubled]  # With more, it depends on the stress: "limited", but "committed".
    plural_ending = "es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s"
    forms = {base, base + plural_ending}
    for stem in stems:
        forms.update([stem + "ed", stem + "ing"])
    return forms
