"""Masks e-mail addresses, phone numbers and keys in traces, before any of their text is written to a file.

A mask keeps the shape of what it hides, so that a check for a leaked address or key still fails. Within one trace,
equal values get equal stand-ins and different values different ones, so that a phone number which is not in the
passages is still ungrounded.

Spans arrive apart, so this takes two steps. `Masker.mask` puts a *token* in a value's place: a hash under a random key
that is never stored. Once a trace is whole, `replace_tokens` numbers its tokens in order, which leaves no trace of the
values and gives the same bytes on every import.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from evalgate.model.redaction import REDACTION_MARK, Redactor, is_secret_name

# Each pattern begins with a mark or a digit where it can, which makes the search of a large log several times faster.
_EMAIL_DOMAIN = re.compile(r"(?:@|%40|＠)[A-Za-z0-9À-ɏ-]{1,63}(?:\.[A-Za-z0-9À-ɏ-]{1,63})*\.[A-Za-z]{2,24}")
_EMAIL_NAME = re.compile(r"(?:(?<=\\[nrt])|(?<!\\))[\w][\w.+'%-]{0,63}$")
_LEADING_CHINESE = re.compile(r".*[\u3040-\u9fff](?=[A-Za-z0-9])")
_DIGIT_RUN = re.compile(r"[+(\d][\d ().\u00a0\u2010-\u2013/-]{5,}\d")
_PHONE = re.compile(
    r"(?:(?<=\\[nrt])|(?<![A-Za-z\d$€£¥#_])(?<![A-Za-z\d][.-]))(?:"
    r"\(?\+\d{1,3}\)?[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,11}"  # "+44 (0)20 7946 0958"
    r"|(?:1[ .-]?)?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}"  # "1 (800) 555-0199"
    r"|(?:\(0\d{1,4}\) ?|0\d{1,4}[ /-])\d{3,4}[ -]?\d{3,4}"  # "020 7946 0958"
    r"|0\d(?:[ .-]\d\d){4}"  # "01 23 45 67 89"
    r"|0[1-9]\d{8,9}"  # "07700900123"
    r"|(?:86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}"  # "138 0013 8000"
    r")(?![A-Za-z\d%]|[.,-]\d)"
)
_PHONE_WORD = r"phone|mobile|\bcell|\btel\b|\bfax|whatsapp|电话|手机"
# Digits in any other grouping are a phone number only after such words as these. Otherwise they may be an order's.
_PHONE_CUE = re.compile(
    rf"(?:{_PHONE_WORD}|\b(?:call|text|reach|ring|contact)(?: me| us| him| her| them)?(?: back)?|\bmy number)"
    r"""(?:[\s_:：=是为"'\\.]|number|no\b|号码?|is\b|at\b|on\b){0,12}$""",
    re.IGNORECASE,
)
_PHONE_NAME = re.compile(_PHONE_WORD, re.IGNORECASE)
_DATE = re.compile(r"\d{4}[./-]\d\d?[./-]\d\d?\b|\d\d?[./-]\d\d?[./-]\d{4}\b")
_PHONE_DIGIT_COUNTS = range(7, 16)
_DASHES_AND_SPACES = str.maketrans("\u00a0\u2010\u2011\u2012\u2013", " ----")
_VENDOR_KEY = re.compile(
    r"(?:[sprgh](?:(?<=[sp])k-|(?<=[sr])k_(?:live|test)_|(?<=g)(?:h[pousr]_|ithub_pat_|lpat-|sk_)|(?<=h)f_)"
    r"|A[KS]IA|AIza|xox[abpr]-|eyJ)[A-Za-z0-9_-]{16,}(?:\.[A-Za-z0-9_-]{8,}){0,2}"
)
_WORD_BEFORE = re.compile(r"(?<!\\)[A-Za-z0-9]$")
_MIN_KEY_LENGTH = 12
"""A shorter value under a name such as `sort_key` is an ordinary word."""
_SECRET_CUES = ("key", "token", "secret", "passw", "bearer", "basic", "://")
# Group 1 is the secret. It must have a digit, so that "basic information" and "the key: patience" stay.
_LABELLED_SECRET = re.compile(
    r"""(?:(?:api[-_ ]?key|[a-z]_key|token|secret|passw(?:or)?d)[\\"']*(?:\s*[=:]|\s+is:?\s)[\s\\"']*"""
    r"|\b(?:bearer|basic)\s+)"
    r"""((?=[^\s\\"'&,;]{0,200}\d)[^\s\\"'&,;<{]{5,}[^\s\\"'&,;<{.)}])""",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/\s:@]{0,200}:([^/\s@]{1,200})(?=@)")
_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)(?:[A-Za-z0-9+/=\s]|\\[nr]){40,}")
_TOKEN = re.compile(r"\{\{(email|phone)~([0-9a-f]{16})\}\}")
_OPEN_TOKEN = re.compile(r"\{\{(?:email|phone)~[0-9a-f]*$")


class Masker:
    """Replaces personal details with tokens, and keys with a mark."""

    def __init__(self, public_texts: Iterable[str] = ()) -> None:
        """Addresses and phone numbers that are in `public_texts`, such as a help desk's, are not masked."""
        self._key = os.urandom(32)
        self._redactor = Redactor(os.environ)
        self._public: set[str] = set()
        masked = [self._mask_text(text) for text in public_texts]
        self._public = {token[0] for text in masked for token in _TOKEN.finditer(text)}
        self._mask_name = lru_cache(maxsize=1000)(self._mask_text)  # The same few keys are in every span.

    def mask(self, value: Any, name: str = "") -> Any:
        """Return any JSON value with its keys and texts masked. `name` is the key that the value is under."""
        if isinstance(value, dict):
            return {self._mask_name(key): self.mask(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask(item, name) for item in value]
        if not value or isinstance(value, bool | float):
            return value
        text = str(value)
        if _DIGIT_RUN.fullmatch(text) and _PHONE_NAME.search(name):
            return self._phone_token(text)
        may_be_key = isinstance(value, str) and len(text) >= _MIN_KEY_LENGTH and " " not in text and name != "key"
        if "password" in name.lower() or (may_be_key and is_secret_name(name)):
            return _mask_key(text)
        return self._mask_text(value) if isinstance(value, str) else value

    def _mask_text(self, text: str) -> str:
        text = str(self._redactor.redact_value(text))
        if len(text) < len("a@b.cd"):
            return text
        text = _VENDOR_KEY.sub(_mask_vendor_key, text)
        lowercase = text.lower()
        if any(cue in lowercase for cue in _SECRET_CUES):
            text = _PRIVATE_KEY.sub(REDACTION_MARK, text)
            text = _URL_PASSWORD.sub(_mask_last_group, text)
            text = _LABELLED_SECRET.sub(_mask_last_group, text)
        if "@" in text or "%40" in text or "＠" in text:
            text = self._mask_addresses(text)
        return _DIGIT_RUN.sub(self._mask_digit_run, text)

    def _mask_addresses(self, text: str) -> str:
        pieces = []
        done = 0
        for domain in _EMAIL_DOMAIN.finditer(text):
            name = _EMAIL_NAME.search(text, max(done, domain.start() - 64), domain.start())
            if name:
                sentence = _LEADING_CHINESE.match(name[0])  # Chinese has no space before an address.
                start = name.start() + (sentence.end() if sentence else 0)
                address = text[start : domain.end()]
                pieces += [text[done:start], self._token("email", address.lower(), address)]
                done = domain.end()
        return "".join([*pieces, text[done:]])

    def _mask_digit_run(self, run: re.Match[str]) -> str:
        """Return a run of digits and separators with the phone numbers in it masked."""
        digit_count = sum(map(str.isdecimal, run[0]))
        if digit_count < _PHONE_DIGIT_COUNTS.start:
            return run[0]
        before = run.string[max(0, run.start() - 40) : run.start()]
        if _OPEN_TOKEN.search(before):
            return run[0]
        after = run.string[run.end() : run.end() + 2]
        surroundings = (before + run[0] + after).translate(_DASHES_AND_SPACES)
        pieces = []
        done = 0
        for phone in _PHONE.finditer(surroundings, len(before)):
            start = phone.start() - len(before)
            end = phone.end() - len(before)
            pieces += [run[0][done:start], self._phone_token(run[0][start:end])]
            done = end
        if pieces:
            return "".join([*pieces, run[0][done:]])
        if digit_count in _PHONE_DIGIT_COUNTS and _PHONE_CUE.search(before) and not _DATE.match(run[0]):
            return self._phone_token(run[0])
        return run[0]

    def _phone_token(self, written: str) -> str:
        # The last ten digits are the same with and without most countries' codes.
        digits = "".join(filter(str.isdecimal, written.replace("(0)", "")))
        return self._token("phone", digits.lstrip("0")[-10:], written)

    def _token(self, kind: str, identity: str, written: str) -> str:
        digest = hashlib.blake2b(identity.encode(errors="replace"), key=self._key, digest_size=8).hexdigest()
        token = "{{" + f"{kind}~{digest}" + "}}"
        return written if token in self._public else token


def replace_tokens(text: str) -> str:
    """Return one trace's text with stand-ins for its tokens, from the ranges that are reserved for examples."""
    numbers: dict[str, dict[str, int]] = {"email": {}, "phone": {}}

    def make_stand_in(token: re.Match[str]) -> str:
        kind, digest = token.groups()
        number = numbers[kind].setdefault(digest, len(numbers[kind]) + 1)
        if kind == "email":
            return f"masked{number}@example.com"
        hundreds, rest = divmod(number, 100)
        return f"{202 + hundreds}-555-01{rest:02}"

    return _TOKEN.sub(make_stand_in, text)


def _mask_key(key: str) -> str:
    """Return the mark for a key. A vendor's key keeps its prefix and length, as everywhere in evalgate."""
    masked: str = Redactor({}, secrets=[key]).redact_value(key)
    return REDACTION_MARK if masked == key else masked


def _mask_vendor_key(key: re.Match[str]) -> str:
    is_inside_word = _WORD_BEFORE.search(key.string, max(0, key.start() - 1), key.start())  # As in "task-force".
    is_masked = key.string.startswith(REDACTION_MARK, key.end())
    return key[0] if is_inside_word or is_masked else _mask_key(key[0])


def _mask_last_group(match: re.Match[str]) -> str:
    return match[0].removesuffix(match[1]) + REDACTION_MARK
