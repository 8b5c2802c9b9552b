"""Defines the settings that every chat model has, be it the system under test, a judge or a simulated user.

The docstrings of the classes are published in the JSON Schemas that editors show, so remarks for developers are
comments.
"""

import re
from collections.abc import Iterable
from typing import Any

from evalgate.model.record import Record, ValidationProblem
from evalgate.model.redaction import is_secret_name
from evalgate.model.values import Amount, Choice

_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]+\d?")
"""A name such as `OPENAI_API_KEY` or `my_key2`. It does not match a key, which mixes small letters and digits."""
_LOGIN_IN_URL = re.compile(r"://[^/$]*@")
"""The `://user:password@` of a URL, unless it comes from a `${VARIABLE}`."""
_CREDENTIAL = re.compile(r"\s*(bearer |basic |sk-)", re.IGNORECASE)
_RESERVED_PARAMS = {"model", "messages", "n"}


# The API through which a model is called.
class Api(Choice):
    CHAT = "chat"
    ANTHROPIC = "anthropic"
    RESPONSES = "responses"


# What a model charges for the tokens of its prompts (`input`) and of its replies (`output`).
class Price(Record):
    """The price of a million input tokens, and of a million output tokens."""

    input: Amount
    output: Amount

    def cost_of(self, input_tokens: int, output_tokens: int) -> float:
        """Return the cost of a call that used these tokens."""
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


def find_stored_model_problems(written: dict[str, Any]) -> Iterable[ValidationProblem]:
    """Yield the problems of a model that a ruleset names: a secret, which every run would store, and reserved keys."""
    if not _VARIABLE_NAME.fullmatch(str(written.get("api_key_env", "KEY")).strip()):
        yield ("api_key_env",), "must be the name of a variable, such as OPENAI_API_KEY, and never the key."
    if _LOGIN_IN_URL.search(str(written.get("base_url"))):
        yield ("base_url",), "holds a login, which would be stored with every run. Write it as ${VARIABLE}."
    params = written["params"] if isinstance(written.get("params"), dict) else {}
    for key in sorted(params.keys() & {*_RESERVED_PARAMS, *list_keys_of_api(written)}):
        yield ("params", key), "is set by evalgate. Remove it."
    headers = written["headers"] if isinstance(written.get("headers"), dict) else {}
    for name, value in headers.items():
        if "{{" in str(value):
            yield ("headers", name), "cannot hold a field of the case. Only a system file's headers can."
        elif "${" not in str(value) and (is_secret_name(str(name)) or _CREDENTIAL.match(str(value))):
            yield ("headers", name), "holds a secret, which would be stored with every run. Write it as ${VARIABLE}."


def list_keys_of_api(written: dict[str, Any]) -> tuple[str, ...]:
    """Return the keys of a request that evalgate sets only for the API that is named."""
    return ("input",) if str(written.get("api")).strip().casefold() == Api.RESPONSES else ()
