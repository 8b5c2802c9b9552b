"""Works out the forms in which people write a tenant's name, so that `masks.py` can find each of them.

"Initech Holdings International" is also written "Initech", "InitechHoldings" and "IHI". A form that cannot be derived
from the name, such as a brand, must be listed among the tenant's aliases in the ruleset.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

_GENERIC_TEXT = """
    ab ag bv co company corp corporation gmbh inc incorporated kg limited llc llp lp ltd nv oy plc pte pty sa sarl sas
    se spa srl group holding holdings international global worldwide national united general first new american european
    enterprise enterprises industries partners associates ventures capital consulting services solutions systems
    software tech technology technologies labs digital data cloud online media network networks bank banco financial
    finance insurance health healthcare medical hospital university energy logistics retail foods motors airlines
    support sales billing public private security business city state north south east west eu us usa uk emea apac
    europe america asia the of and for de la der und tenant customer client account org team user app api bot portal
    test demo example synthetic default internal prod production staging dev
    有限公司 有限责任公司 股份 集团 公司 株式会社 주식회사
"""
GENERIC_WORDS = frozenset(_GENERIC_TEXT.split())
"""Legal forms, and other words that are in so many names that they do not say which tenant is meant."""

_LINKING_WORDS = ("the", "of", "and", "for", "de", "la", "der", "und")
_CAMEL_CASE_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED_GENERIC_WORD = re.compile("|".join(sorted(word for word in GENERIC_WORDS if not word.isascii())))
_WORD = re.compile(r"[^\W_]+")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_SPELLED_OUT_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})
_MIN_WORD_LETTERS = 3
_MIN_INITIALS = 3
LONG_NAME_LETTERS = 6
"""A name of this many letters is unlikely to be an everyday word, or a part of one."""


@dataclass
class NameForms:
    """The forms of some tenants' names. Each is in lower case, without accents, and has spaces between its words."""

    whole: set[str] = field(default_factory=set)
    short: set[str] = field(default_factory=set)
    """The names without their generic words, and their first words."""
    capitalised: set[str] = field(default_factory=set)
    """Single words and initials. They may be everyday words too, so they count only with a capital letter."""

    def all(self) -> set[str]:
        """Return the forms of every kind."""
        return self.whole | self.short | self.capitalised


def derive_forms(names: Iterable[str]) -> NameForms:
    """Return the whole and the short forms of these names."""
    forms = NameForms()
    for name in names:
        composed = unicodedata.normalize("NFC", name)
        for spelling in {composed, composed.translate(_SPELLED_OUT_LETTERS)}:
            spaced = _UNSPACED_GENERIC_WORD.sub(r" \g<0> ", strip_accents(spelling))
            words = _WORD.findall(spaced.lower())
            forms.whole.add(" ".join(words))
            _add_short_forms(words, forms)
            # "GlobexCorp" is also "Globex". But "McKay" and "PayPal" are not "Kay" and "Pay".
            parts = _WORD.findall(_CAMEL_CASE_GAP.sub(" ", spaced).lower())
            forms.whole.add(" ".join(parts))
            if parts != words:
                _add_core(parts, forms)
    return forms


def strip_accents(text: str) -> str:
    """Return a text of the same length, in which accented and full-width Latin letters are plain ones."""
    return text if text.isascii() else _NON_ASCII.sub(lambda match: _to_plain_letter(match[0]), text)


@cache
def _to_plain_letter(character: str) -> str:
    base = unicodedata.normalize("NFKD", character)[0]
    return base if base.isascii() and base.isalnum() and character.isalnum() else character


def _add_short_forms(words: list[str], forms: NameForms) -> None:
    _add_core(words, forms)
    for count in range(2, len(words)):
        if words[count - 1] not in _LINKING_WORDS:
            forms.short.add(" ".join(words[:count]))
    for position, word in enumerate(filter(_is_distinctive, words)):
        is_long = len(word) >= LONG_NAME_LETTERS
        if position == 0 and is_long:
            forms.short.add(word)
        elif position == 0 or is_long:
            forms.capitalised.add(word)
    if len(words) >= _MIN_INITIALS and all(word.isalpha() for word in words):
        forms.capitalised.add("".join(word[0] for word in words))


def _add_core(words: list[str], forms: NameForms) -> None:
    """Add the name without the generic words at its ends, as "acme" is of "customer acme inc"."""
    positions = [position for position, word in enumerate(words) if word not in GENERIC_WORDS]
    core = words[positions[0] : positions[-1] + 1] if positions else []
    if any(map(_is_distinctive, core)):
        forms.short.add(" ".join(core))
    elif len(core) == 1 and core[0].isalpha():  # "BP plc"
        forms.capitalised.add(core[0])


def _is_distinctive(word: str) -> bool:
    is_long_enough = len(word) >= _MIN_WORD_LETTERS or (len(word) > 1 and not word.isascii())
    return is_long_enough and not word.isdigit() and word not in GENERIC_WORDS
