"""Reads the errors of model vendors and gateways: whether any call can still succeed, and how long to wait.

Each vendor has its own shape. Some give no code for a bad key or an unknown model, so their own words are matched.
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

from evalgate.systems.base import ADD_CREDIT, CHECK_THE_KEY, CHECK_THE_MODEL, FatalError, raise_if_fatal
from evalgate.systems.json_reply import get_nested

RESPONSE_FORMAT = "response_format"

# These match only at the start of a message, so that an error which quotes a case does not stop the run.
_REMEDIES_BY_OPENING = {
    r"API key (not valid|expired)|Please pass a valid API key|Incorrect API key": CHECK_THE_KEY,  # Gemini, xAI
    r"Your credit balance is too low": ADD_CREDIT,  # Anthropic
}
_UNKNOWN_MODEL = (
    r"model: \S+$"  # Anthropic
    r"|models/\S+ is not found"  # Gemini
    r"""|model ["']\S+["'] not found"""  # Ollama
    r"|The model `\S+` does not exist"  # vLLM
)
_UNSUPPORTED_PARAMETER_CODES = ("unsupported_parameter", "unsupported_value")
_DEPRECATED_PARAMETER = r"`(\w+)` is deprecated for this model"  # Anthropic
_NAMES_A_FORMAT = r"\b(response_format|text\.format|output_config\.format|output[ _]format|json_object|json_schema)\b"
"""What each API calls `response_format`, and its values."""
_NUMBER = r"[0-9]+(\.[0-9]+)?"


class UnsupportedParameter(FatalError):
    """The server does not take one of the request's parameters, or its value."""

    def __init__(self, cause: str, parameter: str) -> None:
        super().__init__(cause, f"Change or remove `{parameter}` in the system's file.")
        self.parameter = parameter


def unwrap_error(body: Any) -> Any:
    """Return the error in the body of a reply, or else the whole body. Gemini wraps its error in a list."""
    return get_nested(body, "error") or get_nested(body, 0, "error") or body


def raise_if_hopeless(message: str, status: int, error: Any) -> None:
    """Raise FatalError with the message if a server's error shows that no call can succeed."""
    reasons = [get_nested(detail, "reason") for detail in _list_details(error)]
    raise_if_fatal(message, status, get_nested(error, "code"), get_nested(error, "type"), *reasons)
    words = _read_words(error)
    for opening, remedy in _REMEDIES_BY_OPENING.items():
        if status == HTTPStatus.BAD_REQUEST and re.match(opening, words):
            raise FatalError(message, remedy)
    if status == HTTPStatus.NOT_FOUND and re.match(_UNKNOWN_MODEL, words):
        raise FatalError(message, CHECK_THE_MODEL)
    parameter = _find_refused_parameter(status, error)
    if parameter:
        raise UnsupportedParameter(message, parameter)


def _find_refused_parameter(status: int, error: Any) -> str | None:
    """Return the name of the request's parameter that the server refused, if the error is about one."""
    named = get_nested(error, "param")
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
        words = _read_words(error)
        location = get_nested(error, "detail", 0, "loc")  # FastAPI names the field here.
        if re.search(_NAMES_A_FORMAT, f"{named} {location} {words}"):
            return RESPONSE_FORMAT
        deprecated = re.match(_DEPRECATED_PARAMETER, words)
        if deprecated:
            return deprecated[1]
    if named and get_nested(error, "code") in _UNSUPPORTED_PARAMETER_CODES:
        return str(named)
    return None


def _read_words(error: Any) -> str:
    """Return the sentence in an error, or "" if it has none."""
    candidates = (error, get_nested(error, "message"), get_nested(error, "detail"))
    return next((candidate.strip() for candidate in candidates if isinstance(candidate, str)), "")


def _list_details(error: Any) -> list[Any]:
    """Return the typed details that Google adds to an error."""
    details = get_nested(error, "details")
    return details if isinstance(details, list) else []


def read_wait(headers: Mapping[str, str], error: Any) -> float | None:
    """Return the seconds for which the server asks its callers to wait, or None if it names no time.

    The most precise form comes first: `retry-after-ms`, then `Retry-After`, then Gemini's `retryDelay` in the error.
    """
    milliseconds = headers.get("retry-after-ms", "").strip()
    if re.fullmatch(_NUMBER, milliseconds):
        return float(milliseconds) / 1000
    seconds = _parse_retry_after(headers)
    if seconds is not None:
        return seconds
    for detail in _list_details(error):
        delay = str(get_nested(detail, "retryDelay"))
        if re.fullmatch(f"{_NUMBER}s", delay):
            return float(delay.removesuffix("s"))
    return None


def _parse_retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that the Retry-After header asks for, or None if it is absent or malformed.

    If the header is a date, it is compared with the server's own clock, where the Date header shows that.
    """
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(_NUMBER, value):
        return float(value)
    retry_at = _parse_http_date(value)
    if not retry_at:
        return None
    now = _parse_http_date(headers.get("Date", "")) or datetime.now(UTC)
    return max((retry_at - now).total_seconds(), 0)


def _parse_http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)
