"""Reads a streamed reply, in server-sent events, NDJSON or the data stream of Vercel's AI SDK, as a list of events.

Servers often declare the wrong content type for a stream, or that of a stream for plain text. So the body decides,
and the declared type only settles doubt.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from evalgate.model import limits
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.apis.streams import UNFINISHED_STREAM
from evalgate.systems.base import REPLY_TOO_LARGE, CallError
from evalgate.systems.finishing import require_whole_reply
from evalgate.systems.http_client import NDJSON_TYPES, SSE_TYPE, HttpReply
from evalgate.systems.json_reply import get_nested

END_MARK = "[DONE]"
"""The data with which OpenAI's streams end, and many others after them."""

_LINE = re.compile(rb"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_SSE_OPENING = re.compile(rb"\s*(data|event|id|retry|):")
_SSE_DATA_LINE = re.compile(rb"^data:", re.MULTILINE)
_NDJSON_OPENING = re.compile(rb"\s*+(\{[^\n]*+)\n\s*+\{")
# A line of a data stream is a code and JSON: `0:"Hello"` is text, and `d:{"finishReason":"stop"}` the end.
_DATA_STREAM_OPENING = re.compile(rb'(?:[0-9a-k]:["{\[].*\n)*?(?:[03]:"|[9df]:\{")')
_DATA_STREAM_ASIDES = {"2": "custom_data", "8": "annotations", "9": "tool_call", "a": "tool_result", "h": "source"}
_BLANK_LINES = (b"\n\n", b"\r\n\r\n", b"\r\r")


class Event(NamedTuple):
    """One event of a stream."""

    data: Any
    """A JSON object or list, or else the event's text as it came."""
    name: str
    """The `event` field of a server-sent event, or ""."""
    arrived_ms: int
    """The time from sending the request until the event had arrived."""
    is_aside: bool = False
    """Whether the stream's format says that it is no part of the answer's text."""


class _Line(NamedTuple):
    text: str
    arrived_ms: int


def read_events(reply: HttpReply) -> list[Event] | None:
    """Return the events of a successful reply, or None if it is no stream. Raise CallError if one is damaged."""
    content = reply.content.removeprefix(_BYTE_ORDER_MARK)
    content_type = reply.headers.get("Content-Type", "").lower()
    if _is_data_stream(content):
        return _read_data_stream(_read_lines(reply))
    if _is_sse(content, is_declared=SSE_TYPE in content_type):
        return list(_read_sse(_read_lines(reply)))
    if any(name in content_type for name in NDJSON_TYPES) or _is_ndjson(content):
        return [_read_json_line(line) for line in _read_lines(reply) if line.text.strip()]
    return None


def require_within_limit(text: str) -> str:
    """Return the text of an answer, or raise CallError if it is larger than a reply that is not streamed may be."""
    if len(text.encode()) > limits.REPLY_SIZE:
        raise CallError(REPLY_TOO_LARGE)
    return text


def _is_sse(content: bytes, is_declared: bool) -> bool:
    """Return whether a body is server-sent events. A plain answer such as "data: 5 rows" is not."""
    if not _SSE_OPENING.match(content):
        return is_declared and (not content.strip() or bool(_SSE_DATA_LINE.search(content)))
    if is_declared:
        return True
    data_lines = len(_SSE_DATA_LINE.findall(content))
    return data_lines > 1 or (data_lines == 1 and (content.endswith(_BLANK_LINES) or b"{" in content))


def _is_ndjson(content: bytes) -> bool:
    """Return whether a body begins with a JSON object on a line of its own, and goes on with another."""
    opening = _NDJSON_OPENING.match(content)
    return opening is not None and isinstance(_parse_data(opening[1].decode(errors="replace")), dict)


def _is_data_stream(content: bytes) -> bool:
    """Return whether a body begins as a data stream does. A plain answer such as `0:"zero"` has no line break."""
    return b"\n" in content and bool(_DATA_STREAM_OPENING.match(content))


def _read_lines(reply: HttpReply) -> Iterator[_Line]:
    """Yield each line, but no empty one after the last line break. Both formats are always UTF-8."""
    start = len(_BYTE_ORDER_MARK) if reply.content.startswith(_BYTE_ORDER_MARK) else 0
    for match in _LINE.finditer(reply.content, start):
        if not match[0]:
            return
        try:
            text = match[1].decode()
        except UnicodeError:
            raise CallError("the stream is not utf-8 text") from None
        chunk = bisect_right(reply.arrivals, match.end() - 1, key=lambda arrival: arrival.size)
        yield _Line(text, reply.arrivals[chunk].elapsed_ms)


def _read_sse(lines: Iterator[_Line]) -> Iterator[Event]:
    """Yield the events as the HTML standard defines them, and also a last one that lacks only its blank line."""
    name = ""
    data_lines: list[_Line] = []
    for line in lines:
        field, _, value = line.text.partition(":")
        if field == "data":
            data_lines.append(_Line(value.removeprefix(" "), line.arrived_ms))
        elif field == "event":
            name = value.strip()
        elif not line.text:
            if data_lines or name:
                yield from _build_events(name, data_lines or [line])
            name = ""
            data_lines = []
    for event in _build_events(name, data_lines) if data_lines else ():
        # JSON shows by itself whether it is whole, and text does not.
        if isinstance(event.data, str) and event.data.strip() != END_MARK:
            raise CallError("the stream broke off in the middle of an event")
        yield event


def _build_events(name: str, data_lines: list[_Line]) -> list[Event]:
    """Return the event that these lines make up. Where a server left out the blank lines, there are several."""
    data = _parse_data("\n".join(line.text for line in data_lines))
    if isinstance(data, str) and len(data_lines) > 1 and isinstance(_parse_data(data_lines[0].text), dict):
        return [Event(_parse_data(line.text), name, line.arrived_ms) for line in data_lines]
    return [Event(data, name, data_lines[-1].arrived_ms)]


def _parse_data(text: str) -> Any:
    """Return a JSON object, or a list of them, parsed. Anything else is text: `5` and `[1]` are parts of answers."""
    if not text.lstrip().startswith(("{", "[{")):
        return text
    try:
        return parse_lenient_json(text)
    except ValueError:
        return text


def _read_data_stream(lines: Iterator[_Line]) -> list[Event]:
    """Return one event with all of a data stream's text, and its asides. Raise CallError unless it is whole."""
    pieces: list[_Line] = []
    events = []
    values_by_code = {}
    for line in lines:
        if not line.text.strip():
            continue
        code, _, text = line.text.partition(":")
        try:
            value = parse_lenient_json(text)
        except ValueError:
            raise CallError(f"the stream has a line that is not valid JSON: {line.text}") from None
        values_by_code[code] = value
        if code == "0" and isinstance(value, str):
            pieces.append(_Line(value, line.arrived_ms))
        elif code == "3":
            return [Event(str(value), "error", line.arrived_ms)]
        elif code in _DATA_STREAM_ASIDES:
            events.append(Event({_DATA_STREAM_ASIDES[code]: value}, "", line.arrived_ms, is_aside=True))

    if "f" in values_by_code and "d" not in values_by_code:  # The SDK began a step, so it would have said the end.
        raise CallError(UNFINISHED_STREAM)
    reason = get_nested(values_by_code, "d", "finishReason")
    if reason != "unknown":
        require_whole_reply({"done_reason": str(reason or "stop").replace("-", "_")})
    if pieces:
        events.append(Event("".join(piece.text for piece in pieces), "", pieces[0].arrived_ms))
    return events


def _read_json_line(line: _Line) -> Event:
    if line.text.strip() == END_MARK:
        return Event(END_MARK, "", line.arrived_ms)
    try:
        data = parse_lenient_json(line.text)
    except ValueError:
        raise CallError(f"the stream has a line that is not valid JSON: {line.text}") from None
    return Event(data if isinstance(data, dict | list) else line.text, "", line.arrived_ms)
