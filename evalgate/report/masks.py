"""Finds and masks names, email addresses and secret keys in the text of a report that is to leave the team."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix

from evalgate.model.redaction import REDACTION_MARK, Redactor
from evalgate.report.tenant_names import GENERIC_WORDS, LONG_NAME_LETTERS, derive_forms, strip_accents

_SEPARATORS = re.compile(r"[\s._-]+")
# A name such as "a" or "12" is in every text, and says nothing of whose it is.
_TRIVIAL_NAME = re.compile(r"[a-z]?|\d{1,3}")

_EMAIL_ADDRESS = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
# A key with the prefix of AWS, Google, GitHub, Hugging Face or Slack, or a JSON web token: "ghp_0123456789abcdef".
_KNOWN_KEY = r"(?:AKIA|AIza|gh[pousr]_|github_pat_|hf_|xox[abpr]-|eyJ)[\w.-]{16,}"
_ADDRESS_OR_KEY = re.compile(f"{_EMAIL_ADDRESS}|{_KNOWN_KEY}")
_REDACTOR = Redactor({})

# A name may not begin or end inside a run of ASCII letters and digits. Chinese names, which have no spaces around them,
# match anywhere. In JSON text a name may also follow an escape, as in "first line\nAcme".
_NAME_START = r"(?:(?<![a-z0-9])|(?<=\\[nrt])|(?![a-z0-9]))"
_NAME_END = r"(?:(?![a-z0-9])|(?<![a-z0-9]))"
_BETWEEN_WORDS = r"(?:[\s._-]|\\[nrt])+"

# A tenant's name may also be joined to another word: at a capital letter ("GlobexCorp"), at a digit ("globex2"), or to
# a generic word ("globexcorp"). Any punctuation, or none, may stand between its own words.
_JOINT = r"(?-i:(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))|(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])"
_GENERIC_WORD = "|".join(sorted(word for word in GENERIC_WORDS if len(word) > 2))
_TENANT_START = rf"(?:{_NAME_START}|{_JOINT}|(?<=\bmy))"
_TENANT_END = rf"(?:{_NAME_END}|{_JOINT}|(?=(?:{_GENERIC_WORD})(?![a-z])))"
_NOT_INSIDE_NUMBER = r"(?!(?<=[0-9])[0-9])"
_CAPITAL_FOLLOWS = r"(?-i:(?![a-z]))"
_BETWEEN_TENANT_WORDS = r"(?:\\[nrt]|[\W_])*"


class NameMatcher:
    """Finds names in any letter case, with or without accents, and however their words are joined."""

    def __init__(self, names: Iterable[str], own_names: Iterable[str] = (), *, tenants: Iterable[str] = ()) -> None:
        """`names` are found as whole words. `tenants` are also found in their short forms, and inside other words.

        `own_names` are never reported. Nor is a name where it is only a part of one, as `acme` is of `acme-eu`.
        """
        tenants = list(tenants)
        own_names = list(own_names)
        own = derive_forms(own_names)
        foreign = derive_forms(tenants)
        exact_names = {_normalise(name) for name in (*names, *tenants)} - {_normalise(name) for name in own_names}
        # A short form that the reader shares with another tenant, as "acme-eu" does with "acme-us", is their own.
        forms = (foreign.whole - own.whole) | (foreign.short - own.all())
        long_forms = {form for form in forms if sum(map(str.isalpha, form)) >= LONG_NAME_LETTERS}
        self._patterns = [
            *_compile(exact_names, _NAME_START, _BETWEEN_WORDS, _NAME_END),
            *_compile(long_forms, "", _BETWEEN_TENANT_WORDS, _NOT_INSIDE_NUMBER),
            *_compile(forms - long_forms, _TENANT_START, _BETWEEN_TENANT_WORDS, _TENANT_END),
            *_compile(foreign.capitalised - own.all(), _CAPITAL_FOLLOWS + _TENANT_START, "", _TENANT_END),
        ]
        own_forms = own.whole | (own.short - foreign.whole - exact_names)
        self._own_patterns = _compile(own_forms, _TENANT_START, _BETWEEN_TENANT_WORDS, _TENANT_END)

    def is_in(self, text: str) -> bool:
        """Return whether any of the names is in the text."""
        return bool(self._find_spans(unicodedata.normalize("NFC", text)))

    def mask(self, text: str) -> str:
        """Return the text with a marker in place of each of the names."""
        composed = unicodedata.normalize("NFC", text)
        pieces = []
        position = 0
        for start, end in self._find_spans(composed):
            if start >= position:
                pieces += [composed[position:start], REDACTION_MARK]
            position = max(position, end)
        return "".join([*pieces, composed[position:]]) if pieces else text

    def _find_spans(self, text: str) -> list[tuple[int, int]]:
        """Return where each name starts and ends, in order. The spans may overlap."""
        plain = strip_accents(text)
        spans = [match.span() for pattern in self._patterns for match in pattern.finditer(plain)]
        if not spans:
            return []
        own_positions: set[int] = set()
        for pattern in self._own_patterns:
            for match in pattern.finditer(plain):
                own_positions.update(range(*match.span()))
        return sorted(span for span in spans if not own_positions.issuperset(range(*span)))


def mask_secrets(text: str) -> str:
    """Return the text with a marker in place of each email address, and of all that looks like a key or a token."""
    return _ADDRESS_OR_KEY.sub(REDACTION_MARK, _REDACTOR.redact_message(text))


def _normalise(name: str) -> str:
    """Return a name in lower case, without accents, and with single spaces between its parts."""
    return _SEPARATORS.sub(" ", strip_accents(unicodedata.normalize("NFC", name)).lower()).strip()


def _compile(names: Iterable[str], start: str, between_words: str, end: str) -> list[re.Pattern[str]]:
    """Return a list with one pattern for all of the normalised names, or an empty list if none is worth finding."""
    wanted = sorted(name for name in names if not _TRIVIAL_NAME.fullmatch(name))
    return [re.compile(start + _prefix_tree_pattern(wanted, between_words) + end, re.IGNORECASE)] if wanted else []


def _prefix_tree_pattern(sorted_names: list[str], between_words: str) -> str:
    """Return a regular expression for any of the names, which tries the longest first.

    Shared beginnings are matched once, so that many names are no slower to find than a few. For "ab", "abc" and "abd"
    it is `ab(?:c|d)?`.
    """
    prefix = commonprefix(sorted_names)  # noqa: RUF071
    pattern = between_words.join(re.escape(word) for word in prefix.split(" "))
    endings = [name[len(prefix) :] for name in sorted_names if name != prefix]
    if not endings:
        return pattern
    groups = groupby(endings, key=lambda ending: ending[0])
    branches = [_prefix_tree_pattern(list(group), between_words) for _, group in groups]
    optional = "?" if prefix in sorted_names else ""
    return f"{pattern}(?:{'|'.join(branches)}){optional}"
