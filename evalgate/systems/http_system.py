"""What the two adapters over HTTP share: the exchange, and what each kind of refusal means for the run."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import CallError, Description, FatalError, SpoiltReply, System, stop_if_hopeless
from evalgate.systems.template import Filler, in_header, in_url
from evalgate.systems.wire import Reply, Wire

_WORTH_ANOTHER_TRY = (408, 409, 425, 429)
_UNSUPPORTED = ("unsupported_parameter", "unsupported_value")
_CUT = {
    "length": "the reply was cut off at its length limit. Raise the limit",
    "content_filter": "the reply was withheld by a content filter",
}


class Remote(System):
    def __init__(
        self, description: Description, timeout: float, url: str, headers: dict[str, str], variables: Mapping[str, str]
    ) -> None:
        """`url` and `headers` are templates."""
        super().__init__(description, timeout)
        self.variables = variables
        self._url, self._headers = url, headers
        self._wire: Wire | None = None

    def open(self) -> None:
        try:
            self._wire = Wire(urlsplit(Filler(self.variables).text(self._url)).hostname or "")
        except (ImportError, ValueError, OSError) as error:
            cause = type(error).__name__  # Its text may hold the password of a proxy.
            raise InputError(f"no HTTP client could be made ({cause}). Check HTTPS_PROXY and SSL_CERT_FILE.") from None

    def close(self) -> None:
        super().close()
        if self._wire:
            self._wire.close()

    def exchange(self, method: str, filler: Filler, body: Any) -> Any:
        """The reply as JSON, or else as text. Raises unless it is a whole answer."""
        assert self._wire
        headers = {name: filler.text(value, in_header).strip() for name, value in self._headers.items()}
        try:
            reply = self._wire.send(method, self.address(filler.text(self._url, in_url)), headers, body, self.timeout)
        except TimeoutError:
            raise self.timed_out() from None
        data = _read(reply)
        if reply.status >= 300 or (isinstance(data, dict) and data.get("error")):
            raise _refusal(reply, data)
        if (reason := str(dig(data, "choices", 0, "finish_reason"))) in _CUT or reason == "error":
            raise SpoiltReply(_CUT[reason]) if reason in _CUT else CallError("the reply broke off with an error")
        return data

    def address(self, url: str) -> str:
        return url


def dig(value: Any, *steps: str | int) -> Any:
    try:
        for step in steps:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def outline(data: Any) -> str:
    """What a reply holds, for someone who has to write a path into it."""
    if isinstance(data, str):
        return f"The reply is not a JSON object: {data.strip() or 'it is empty'}"
    paths = _paths(data, "", 4)
    return f"The reply holds: {', '.join(paths[:20])}{', …' * (len(paths) > 20)}" if paths else "The reply has no keys"


def tool_calls(found: Any) -> Any:
    """Takes bare names and OpenAI's shape too. Any other shape is left for the output's record to refuse."""
    return [_tool_call(call) for call in found] if isinstance(found, list) else found


def _tool_call(call: Any) -> Any:
    if not isinstance(function := dig(call, "function"), dict):
        return {"name": call} if isinstance(call, str) else call
    if isinstance(arguments := function.get("arguments"), str):
        with suppress(ValueError):
            arguments = parse_lenient_json(arguments)
    return {"name": function.get("name"), "arguments": arguments}


def _paths(value: Any, path: str, depth: int) -> list[str]:
    if isinstance(value, list) and value and depth:
        return _paths(value[0], f"{path}[0]", depth - 1)
    if isinstance(value, dict) and value and depth:
        steps = {key: key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else f'"{key}"' for key in list(value)[:21]}
        return [found for key, step in steps.items() for found in _paths(value[key], f"{path}.{step}", depth - 1)]
    return [path.removeprefix(".")] if path else []


def _read(reply: Reply) -> Any:
    try:
        text = reply.content.decode(reply.encoding, "strict" if reply.status < 300 else "replace").lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise CallError(f"the reply is not {reply.encoding} text") from None
    try:
        return parse_lenient_json(text)
    except ValueError as error:
        if reply.status < 300 and "json" in reply.headers.get("Content-Type", ""):
            raise CallError(f"the reply is not the JSON that it claims to be: {error}") from None
        return text


def _refusal(reply: Reply, data: Any) -> Exception:
    """Some gateways send status 200, and the real status as the error's code."""
    error = dig(data, "error") or data
    code, words = dig(error, "code"), dig(error, "message") or error
    status = code if reply.status < 300 and isinstance(code, int) and 400 <= code < 600 else reply.status
    said = words if isinstance(words, str) else json.dumps(words, ensure_ascii=False)
    message = (f"HTTP {status}: {said.strip()}" if status >= 300 else f"the reply is an error: {said}").rstrip(": ")
    stop_if_hopeless(message, status, code, dig(error, "type"))
    if code in _UNSUPPORTED and (param := dig(error, "param")):
        return FatalError(message, f"Change or remove `{param}` in the system's file.")
    if 300 <= status < 400:
        target = reply.headers.get("Location", "").partition("?")[0]
        message = f"HTTP {status}, a redirect, which is never followed. If you trust it, set the URL to {target}"
    if status in (404, 405):
        message = f"{message.rstrip('.')}. Check the URL{' and `method`' * (status == 405)}"
    final = 300 <= status < 500 and status not in _WORTH_ANOTHER_TRY
    return CallError(message, None if final else retry_after(reply.headers), final=final, forbidden=status == 403)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait. A date is held against the server's own clock, where the reply shows it."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    then, now = _moment(value), _moment(headers.get("Date", "")) or datetime.now(UTC)
    return max((then - now).total_seconds(), 0) if then else None


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)
