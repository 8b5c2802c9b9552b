"""Reads the rows of an application's own JSONL or CSV log, by their usual names or by the user's `--map`."""

import re
from collections.abc import Sequence
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.traces import shapes
from evalgate.features.importing.traces.span import Content, Kind, Span, as_amount, as_seconds, decode
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.messages import read_call, to_message_text
from evalgate.store.formats.table_file import column_key

_USUAL_NAMES = {
    "id": ("trace_id", "traceid", "request_id", "id"),
    "input": shapes.QUESTION_KEYS,
    "output": shapes.ANSWER_KEYS,
    "history": shapes.HISTORY_KEYS,
    "messages": ("messages",),
    "conversation": ("conversation_id", "thread_id", "session_id"),
    "retrieved": (*shapes.PASSAGE_KEYS, "chunks", "sources"),
    "tool_calls": ("tool_calls",),
    "error": ("error",),
    "time": ("timestamp", "time", "ts", "created_at", "date"),
    "latency_ms": ("latency_ms", "duration_ms"),
    "cost": ("cost",),
    "model": ("model",),
}
"""For each field that can be mapped, the names under which it is found without a mapping."""
_INDEX = re.compile(r"\[(-?[0-9]+)\]")
_NO_ERROR = ("", "false", "none", "null", "0", "[]", "{}")
_MAX_KEYS_REMEMBERED = 200


def look_up(fields: Any, path: str) -> Any:
    """Return the value under a key, or under a path such as `request.messages.-1.content`, or None.

    A key may itself hold dots, and a path may lead into a text of JSON.
    """
    fields = decode(fields)
    if isinstance(fields, list):
        head, _, rest = path.partition(".")
        if not head.removeprefix("-").isdecimal() or not -len(fields) <= int(head) < len(fields):
            return None
        return look_up(fields[int(head)], rest) if rest else fields[int(head)]
    if not isinstance(fields, dict):
        return None
    if path in fields:
        return fields[path]
    for key, value in fields.items():
        if path.startswith(f"{key}."):
            found = look_up(value, path[len(key) + 1 :])
            if found is not None:
                return found
    return None


class LogReader:
    """Turns rows into spans, and remembers where it found each field."""

    def __init__(self, mappings: Sequence[str]) -> None:
        """Take the user's `FIELD=PATH` pairs. Raises InputError for one that is not such a pair."""
        self.paths: dict[str, str] = {}
        self.found: dict[str, str] = {}
        """For each field that some row had, its key or path."""
        self.unreadable: dict[str, int] = {}
        """For each field of a time or an amount, the first line on which its value was not understood."""
        self._normalised_keys: dict[str, str] = {}
        for mapping in mappings:
            field, _, path = (part.strip() for part in mapping.partition("="))
            if not path:
                raise InputError(f"--map {mapping}: write FIELD=PATH, such as input=request.question.")
            if field not in _USUAL_NAMES:
                hint = suggest_known_word(field, _USUAL_NAMES)
                raise InputError(f"--map {mapping}: there is no field `{field}`. {hint}")
            self.paths[field] = _INDEX.sub(r".\1", path)

    @property
    def header_names(self) -> list[str]:
        """Return the names by which a sheet's header row is found."""
        mapped = [column_key(path).partition(".")[0].partition("_(")[0] for path in self.paths.values()]
        return [*mapped, *shapes.QUESTION_KEYS, *shapes.ANSWER_KEYS, "messages"]

    def read_row(self, row: Node, number: int) -> Span:
        """Return a row as a trace of one span. `number` counts the rows, and so tells apart those that share an id."""
        values = self._find_values(row.value)
        content = Content(
            prompt=self._read_chat(row, values, "history") + self._read_chat(row, values, "messages"),
            passages=shapes.read_passages(values.get("retrieved")),
            calls=self._read_calls(row, values.get("tool_calls")),
            model=to_message_text(values.get("model")),
        )
        asked = shapes.read_chat(values.get("input"))
        if "messages" not in values:
            content.prompt += asked
        if not asked:
            content.question = values.get("input")
        content.replies = shapes.read_chat(values.get("output"))
        if not content.replies:
            content.answer = values.get("output")
        error = to_message_text(values.get("error"))
        content.error = "" if error.lower() in _NO_ERROR else error
        numbers = {
            "time": as_seconds(values.get("time")),
            "latency_ms": as_amount(values.get("latency_ms")),
            "cost": as_amount(values.get("cost")),
        }
        for field in values.keys() & numbers.keys():
            if numbers[field] is None:
                self.unreadable.setdefault(field, row.entry.line)
        return Span(
            trace_id=to_message_text(values.get("id")),
            id=str(number),
            kind=Kind.STEP,
            content=content,
            start=numbers["time"],
            latency_ms=numbers["latency_ms"],
            cost=numbers["cost"],
            is_cut_off=bool(content.replies) and shapes.says_cut_off(values.get("output")),
            is_whole_conversation="messages" in values and not values.keys() & {"input", "output", "history"},
            conversation_id=to_message_text(values.get("conversation")),
        )

    def find_problem(self) -> str | None:
        """Return what is wrong with the mapping, once all rows are read, or None."""
        known = ", ".join(list(self._normalised_keys)[:20])
        for field, path in self.paths.items():
            if field not in self.found and field != "error":
                return f"no row has `{path}`, which --map names for `{field}`. The rows have: {known}."
        for field, meaning in (("input", "question"), ("output", "answer")):
            if field not in self.found and "messages" not in self.found:
                return (
                    f"evalgate cannot tell which field holds the {meaning}. "
                    f"Name it with --map {field}=PATH. The rows have: {known}."
                )
        return None

    def _find_values(self, row: dict[str, Any]) -> dict[str, Any]:
        keys = {self._normalise(key): key for key in row}
        values = {}
        for field in _USUAL_NAMES:
            path = self.paths.get(field) or self._find_usual_key(field, keys)
            if path and path not in row:
                path = keys.get(column_key(path), path)
            value = look_up(row, path) if path else None
            if path and value not in (None, ""):
                values[field] = value
                self.found[field] = path
        return values

    def _find_usual_key(self, field: str, keys: dict[str, str]) -> str | None:
        """Return the row's key with the likeliest name for a field.

        A name that is less likely than one in an earlier row is not tried. Otherwise a row without its `answer` would
        be given its `result: timeout`.
        """
        earlier_name = self._normalise(self.found[field]) if field in self.found else None
        for name in _USUAL_NAMES[field]:
            if name in keys and keys[name] not in self.paths.values():
                return keys[name]
            if name == earlier_name:
                break
        return None

    def _normalise(self, key: str) -> str:
        normalised = self._normalised_keys.get(key) or column_key(key)
        if len(self._normalised_keys) < _MAX_KEYS_REMEMBERED:
            self._normalised_keys[key] = normalised
        return normalised

    def _read_chat(self, row: Node, values: dict[str, Any], field: str) -> list[dict[str, Any]]:
        written = decode(values.get(field))
        messages = shapes.read_chat(written)
        is_only_system = isinstance(written, list) and all(look_up(item, "role") == "system" for item in written)
        if written and not messages and not is_only_system:
            fix = f"Write them as `{{role, content}}`, or name another key with --map {field}=PATH."
            raise row.error(f"`{self.found[field]}` is not a list of chat messages. {fix}")
        return messages

    def _read_calls(self, row: Node, written: Any) -> list[dict[str, Any]] | None:
        written = decode(written)
        if written is None:
            return None
        items = written if isinstance(written, list) else [written]
        try:
            return [shapes.dump_call(read_call({"name": item} if isinstance(item, str) else item)) for item in items]
        except ValueError as error:
            raise row.error(f"`{self.found['tool_calls']}` {error}") from None
