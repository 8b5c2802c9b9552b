"""Finds and masks names, email addresses and secret keys in the text of a report that is to leave the team."""

import re
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix

from evalgate.model.redaction import REDACTION_MARK, Redactor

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
_NEVER_MATCHES = "(?!)"


class NameMatcher:
    """Finds names as whole words, in any case, and whether their parts are joined by spaces, dots or dashes."""

    def __init__(self, names: Iterable[str], own_names: Iterable[str] = ()) -> None:
        """`own_names` are never reported. Nor is a name where it is only a part of one, as `acme` is of `acme-eu`."""
        self._own_names = {_normalise(name) for name in own_names}
        all_names = {_normalise(name) for name in names} | self._own_names
        wanted = sorted(name for name in all_names if not _TRIVIAL_NAME.fullmatch(name))
        pattern = _NAME_START + _prefix_tree_pattern(wanted) + _NAME_END if wanted else _NEVER_MATCHES
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def is_in(self, text: str) -> bool:
        """Return whether any of the names is in the text."""
        return any(not self._is_own(match) for match in self._pattern.finditer(text))

    def mask(self, text: str) -> str:
        """Return the text with a marker in place of each of the names."""
        return self._pattern.sub(lambda match: match[0] if self._is_own(match) else REDACTION_MARK, text)

    def _is_own(self, match: re.Match[str]) -> bool:
        return _normalise(match[0]) in self._own_names


def mask_secrets(text: str) -> str:
    """Return the text with a marker in place of each email address, and of all that looks like a key or a token."""
    return _ADDRESS_OR_KEY.sub(REDACTION_MARK, _REDACTOR.redact_message(text))


def _normalise(name: str) -> str:
    """Return a name in lower case, with single spaces between its parts."""
    # `lower` would turn the Turkish "İ" into two characters.
    return _SEPARATORS.sub(" ", name.replace("İ", "i").lower()).strip()


def _prefix_tree_pattern(sorted_names: list[str]) -> str:
    """Return a regular expression for any of the names, which tries the longest first.

    Shared beginnings are matched once, so that many names are no slower to find than a few. For "ab", "abc" and "abd"
    it is `ab(?:c|d)?`.
    """
    prefix = commonprefix(sorted_names)  # noqa: RUF071
    pattern = _BETWEEN_WORDS.join(re.escape(word) for word in prefix.split(" "))
    endings = [name[len(prefix) :] for name in sorted_names if name != prefix]
    if not endings:
        return pattern
    branches = [_prefix_tree_pattern(list(group)) for _, group in groupby(endings, key=lambda ending: ending[0])]
    optional = "?" if prefix in sorted_names else ""
    return f"{pattern}(?:{'|'.join(branches)}){optional}"
