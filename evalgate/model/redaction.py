"""Keeps secrets out of evidence and messages."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

MARK = "<redacted>"
_SHORTEST = 8
"""A shorter value, such as `true` or `none`, would be found all over ordinary text."""
_SHORTEST_IN_MESSAGES, _LONGEST_MESSAGE = 4, 500
_WORDS = r"(?:api[-_]?key|key|token|secret|password|passwd|credentials?|authorization|cookie)"
_SECRET_NAME = re.compile(rf"(?:^|[-_]|(?<=[a-z])(?=(?-i:[A-Z]))){_WORDS}(?:$|[-_](?!file|path|dir|env|name))", re.I)
_TYPED = re.compile(
    rf"""(?:\b(?:bearer|basic)\s+|--[\w-]{{0,40}}?{_WORDS}[=\s]\s*["']?|(?<![a-z]){_WORDS}["']?\s*[=:]\s*["']?"""
    rf"""(?!bearer|basic)|://[^/\s:@]{{0,200}}:(?=[^/\s]{{1,200}}@)|(?=\bsk-\w))([^\s"'&@$<][^\s"'&@]{{3,}})""",
    re.IGNORECASE,
)
_VENDOR_PREFIX = re.compile(r"sk-(?:proj-|ant-|or-)?|AKIA|AIza|gh[pousr]_|hf_|xox[abpr]-")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) or name.lower().replace("-", "_").rpartition("_")[2] in ("auth", "pat")


def _mask(secret: str) -> str:
    """A vendor's key keeps its shape, or else removing it would let a check for leaked keys pass."""
    prefix = _VENDOR_PREFIX.match(secret)
    return f"{prefix[0].ljust(len(secret), 'X')}{MARK}" if prefix else MARK


class Redactor:
    """Knows the values of variables that are named like secrets, and of secrets typed into a command or URL."""

    def __init__(self, environment: Mapping[str, str], typed: str = "", secrets: Iterable[str] = ()) -> None:
        self._declared = [secret.strip() for secret in secrets if len(secret.strip()) >= _SHORTEST_IN_MESSAGES]
        values = {value for name, value in environment.items() if is_secret_name(name) and not value.startswith("/")}
        values = {value.strip() for value in (*values, *self._declared, *_TYPED.findall(typed))}
        forms = {
            form
            for value in values
            if len(value) >= _SHORTEST
            for form in (value, quote(value, safe=""), json.dumps(value)[1:-1], value.replace("/", "\\/"))
        }
        self._masks = {secret: _mask(secret) for secret in sorted(forms, key=len, reverse=True)}

    def value(self, value: Any) -> Any:
        """Any JSON value without the known secrets."""
        if isinstance(value, dict):
            return {self.value(key): self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        if isinstance(value, str):
            for secret, mask in self._masks.items():
                value = value.replace(secret, mask)
        return value

    def message(self, text: str) -> str:
        """Also removes what merely looks like a secret, which would be too bold in an answer."""
        text = self.value(text)
        for secret in self._declared:
            text = text.replace(secret, MARK)
        return _TYPED.sub(lambda found: found[0].removesuffix(found[1]) + MARK, text)

    def brief(self, text: str) -> str:
        """A message on one short line. It is cut only once the secrets are gone, so that no half of one is left."""
        line = " ".join(self.message(self.value(text)[: 20 * _LONGEST_MESSAGE]).split())
        return line if len(line) <= _LONGEST_MESSAGE else line[: _LONGEST_MESSAGE - 1] + "…"
