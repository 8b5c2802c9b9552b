"""Removes secrets, such as API keys and passwords, from what evalgate stores and prints."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

REDACTION_MARK = "<redacted>"
"""What stands in the place of a secret."""

_MIN_SECRET_LENGTH = 8
"""A shorter value, such as `true` or `none`, would be found all over ordinary text."""
_MIN_DECLARED_SECRET_LENGTH = 4
"""A value that is declared to be a secret is removed from messages even if it is this short."""
_MAX_MESSAGE_LENGTH = 500
_MAX_SEARCHED_LENGTH = 20 * _MAX_MESSAGE_LENGTH
"""How much of a long message is searched for text that looks like a secret. The rest is never shown."""

_SECRET_WORD = r"(?:api[-_]?key|key|token|secret|password|passwd|credentials?|authorization|cookie)"
# A name with a secret word as one of its parts: `OPENAI_API_KEY` or `accessToken`, but not `KEY_FILE` or `monkey`.
_SECRET_NAME = re.compile(
    rf"(?:^|[-_]|(?<=[a-z])(?=(?-i:[A-Z]))){_SECRET_WORD}(?:$|[-_](?!file|path|dir|env|name))", re.IGNORECASE
)
# A secret that is written out in a command, header or URL. Group 1 is the secret, and ends the match.
_INLINE_SECRET = re.compile(
    r"(?:\b(?:bearer|basic)\s+"  # Bearer SECRET
    rf"""|--[\w-]{{0,40}}?{_SECRET_WORD}[=\s]\s*["']?"""  # --api-key SECRET
    rf"""|(?<![a-z]){_SECRET_WORD}["']?\s*[=:]\s*["']?(?!bearer|basic)"""  # token=SECRET
    r"|://[^/\s:@]{0,200}:(?=[^/\s]{1,200}@)"  # https://user:SECRET@host
    r"|(?=\bsk-\w))"  # A key that begins with sk-
    r"""([^\s"'&@$<][^\s"'&@]{3,})""",  # The secret itself, which is neither a $VARIABLE nor <redacted>.
    re.IGNORECASE,
)
# How the keys of OpenAI, Anthropic, OpenRouter, AWS, Google, GitHub, Hugging Face and Slack begin.
_VENDOR_PREFIX = re.compile(r"sk-(?:proj-|ant-|or-)?|AKIA|AIza|gh[pousr]_|hf_|xox[abpr]-")


def is_secret_name(name: str) -> bool:
    """Return whether a variable, header or key is named like one that holds a secret."""
    last_part = name.lower().replace("-", "_").rpartition("_")[2]
    return bool(_SECRET_NAME.search(name)) or last_part in ("auth", "pat")


def _mask(secret: str) -> str:
    """Return the text that replaces a secret.

    A vendor's key keeps its prefix and length. Otherwise, removing it would let a check for leaked keys pass.
    """
    prefix = _VENDOR_PREFIX.match(secret)
    if not prefix:
        return REDACTION_MARK
    return prefix[0].ljust(len(secret), "X") + REDACTION_MARK


def _encodings(secret: str) -> tuple[str, ...]:
    """Return the forms that a secret can take: as it is, in a URL, in a JSON string, and with escaped slashes."""
    return secret, quote(secret, safe=""), json.dumps(secret)[1:-1], secret.replace("/", "\\/")


class Redactor:
    """Replaces the secrets that it knows with a mark."""

    def __init__(self, environment: Mapping[str, str], typed: str = "", secrets: Iterable[str] = ()) -> None:
        """Collect the secrets to remove.

        They are the values of the `environment` variables that are named like secrets (unless the value is a path),
        the secrets that are written out in `typed`, a command or URL that the user gave, and the declared `secrets`.
        """
        self._declared = [secret.strip() for secret in secrets if len(secret.strip()) >= _MIN_DECLARED_SECRET_LENGTH]
        from_environment = [
            value for name, value in environment.items() if is_secret_name(name) and not value.startswith("/")
        ]
        forms: set[str] = set()
        for candidate in (*from_environment, *self._declared, *_INLINE_SECRET.findall(typed)):
            secret = candidate.strip()
            if len(secret) >= _MIN_SECRET_LENGTH:
                forms.update(_encodings(secret))
        # The longest goes first, in case one secret contains another.
        self._masks = {form: _mask(form) for form in sorted(forms, key=len, reverse=True)}

    def redact_value(self, value: Any) -> Any:
        """Return any JSON value with the known secrets removed from its keys and texts."""
        if isinstance(value, dict):
            return {self.redact_value(key): self.redact_value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.redact_value(item) for item in value]
        if isinstance(value, str):
            for secret, mask in self._masks.items():
                value = value.replace(secret, mask)
        return value

    def redact_message(self, text: str) -> str:
        """Return a message without the known secrets, and without anything that merely looks like a secret.

        Do not use it on an answer, where a guess could remove ordinary words.
        """
        text = self.redact_value(text)
        for secret in self._declared:
            text = text.replace(secret, REDACTION_MARK)
        return _INLINE_SECRET.sub(lambda match: match[0].removesuffix(match[1]) + REDACTION_MARK, text)

    def redact_and_shorten(self, text: str) -> str:
        """Return a redacted message as one short line.

        The text is cut only after the secrets are removed, so that no half of one is left.
        """
        beginning = self.redact_value(text)[:_MAX_SEARCHED_LENGTH]
        line = " ".join(self.redact_message(beginning).split())
        if len(line) <= _MAX_MESSAGE_LENGTH:
            return line
        return line[: _MAX_MESSAGE_LENGTH - 1] + "…"
