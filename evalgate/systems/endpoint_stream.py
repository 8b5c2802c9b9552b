"""Finds the answer in the stream of an application's own endpoint, where a path applies to each event in turn."""

from contextlib import suppress
from typing import Any

from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.apis.streams import UNFINISHED_STREAM, join_call_fragments, join_model_events
from evalgate.systems.base import CallError, Refusal, UnusableReply
from evalgate.systems.finishing import require_whole_reply
from evalgate.systems.json_reply import get_nested, list_paths, select_path
from evalgate.systems.stream_events import END_MARK, Event, require_within_limit

_SIGNAL_NAMES = ("ping", "heartbeat", "keepalive", "keep-alive", "start", "open", "end", "done", "close", "complete")
"""The names of events whose text is no part of an answer."""
_SHORTEST_REPEAT = 12
"""A shorter piece may be a token that equals those before it by chance, as in `1`, `2`, `12`."""


class EndpointStream:
    """The events of one reply."""

    def __init__(self, events: list[Event]) -> None:
        """Raise CallError if the events show that the reply is not whole."""
        self._events = [event for event in events if not _is_end_mark(event)]
        self.documents = list(map(_to_document, self._events))
        """Each event as the JSON to which paths are applied."""
        self.first_token_ms: int | None = None
        """When the first piece of the answer arrived. It is known once the answer has been read."""
        self._require_whole(has_end_mark=len(self._events) < len(events))

    def read_answer(self, path: str | None) -> Any:
        """Return the pieces of text that a path finds, joined, or None if it finds nothing.

        JSON objects and lists cannot be joined. Of those the last counts, as each is the answer so far.
        """
        found = self._find(path) if path else self._find_without_path()
        if not found:
            return None
        self.first_token_ms = next((event.arrived_ms for event, piece in found if piece != ""), None)
        pieces = [piece for _, piece in found]
        if all(isinstance(piece, str) for piece in pieces):
            return require_within_limit(_join_pieces(pieces))
        if len(pieces) == 1 or all(isinstance(piece, dict | list) for piece in pieces):
            return pieces[-1]
        raise CallError(f"the `output` path `{path}` finds values that cannot be joined. {self.describe()}", final=True)

    def read_text(self, path: str | None) -> Any:
        """Return the pieces of text that a path finds, joined as an answer's are. Of other values, return the last."""
        pieces = [piece for _, piece in self._find(path)]
        if pieces and all(isinstance(piece, str) for piece in pieces):
            return require_within_limit(_join_pieces(pieces))
        return pieces[-1] if pieces else None

    def read_last(self, path: str | None) -> Any:
        """Return what a path finds in the last event in which it finds anything."""
        found = self._find(path)
        return found[-1][1] if found else None

    def read_list(self, path: str | None, may_repeat: bool = False) -> list[Any] | None:
        """Return the items that a path finds in all events, or None if it finds not even an empty list.

        Unless items `may_repeat`, a list that begins with all items so far is taken to replace them.
        """
        found = self._find(path)
        if not found:
            return None
        items: list[Any] = []
        for _, value in found:
            new_items = value if isinstance(value, list) else [value]
            if not may_repeat and new_items[: len(items)] == items:
                items = []
            items += new_items
        return items

    def read_calls(self, path: str | None) -> list[Any] | None:
        """Return the tool calls that a path finds. Fragments that are passed on from a chat model are joined."""
        calls = self.read_list(path, may_repeat=True)
        if calls and all(get_nested(call, "index") is not None and get_nested(call, "function") for call in calls):
            return join_call_fragments(calls)
        return calls

    def describe(self) -> str:
        """Return a sentence that lists the paths in the events, for someone who has to choose one of them."""
        merged: dict[str, Any] = {}
        for document in self.documents:
            merged |= {key: value for key, value in document.items() if not merged.get(key)}
        return f"Its events hold: {list_paths(merged)}" if merged else "The stream has no events"

    def _find(self, path: str | None) -> list[tuple[Event, Any]]:
        """Return the events in which a path finds a value, with that value. False is a filter's way to find none."""
        if not path:
            return []
        values = (select_path(path, document) for document in self.documents)
        pairs = zip(self._events, values, strict=True)
        return [(event, value) for event, value in pairs if value is not None and value is not False]

    def _find_without_path(self) -> list[tuple[Event, Any]]:
        """Return the pieces of a stream that is text alone. Raise CallError if there is a choice to be made."""
        events = [event for event in self._events if event.name not in _SIGNAL_NAMES or not isinstance(event.data, str)]
        events = [event for event in events if not event.is_aside]
        names = {event.name or "message" for event in events}
        if len(names) > 1 or not all(isinstance(event.data, str) for event in events):
            remedy = "Set `output` to the path of the text within each event"
            raise CallError(f"the reply is a stream of events. {remedy}. {self.describe()}", final=True)
        texts = [event.data for event in events]
        if all(len(text) > 1 and text[0] == text[-1] == '"' for text in texts):
            with suppress(ValueError):
                texts = list(map(parse_lenient_json, texts))
        return list(zip(events, texts, strict=True))

    def _require_whole(self, has_end_mark: bool) -> None:
        """Hold a model's stream that the application passes on to its API's ending, and any other to its `done`."""
        objects = [event.data for event in self._events if isinstance(event.data, dict) and not event.is_aside]
        damaged = [event.data for event in self._events if isinstance(event.data, str) and event.data.startswith('{"')]
        if objects and damaged:
            raise CallError(f"the stream has an event that is not valid JSON: {damaged[0]}")
        if has_end_mark and any("choices" in event for event in objects):
            # An application that imitates the chat API often ends with the mark alone.
            objects.append({"choices": [{"finish_reason": "stop"}]})
        model_reply = join_model_events(objects)
        if model_reply:
            require_whole_reply(model_reply)
            return
        for event in objects:
            try:
                require_whole_reply(event)
            except Refusal as refusal:  # The event alone does not show whether text came before it.
                raise UnusableReply(str(refusal)) from None
        if objects and objects[-1].get("done") is False and not has_end_mark:
            raise CallError(f"{UNFINISHED_STREAM}: `done` is false in its last event")
        is_from_gemini = any(get_nested(event, "candidates", 0, "content", "parts") for event in objects)
        if is_from_gemini and not any(get_nested(event, "candidates", 0, "finishReason") for event in objects):
            raise CallError(f"{UNFINISHED_STREAM}: it has no `finishReason`")


def _join_pieces(pieces: list[str]) -> str:
    """Return the text of a stream. Some end with the whole text once more, and some send the text so far each time."""
    *earlier, last = [piece for piece in pieces if piece] or [""]
    if len(last) >= _SHORTEST_REPEAT and any(piece != last for piece in earlier):
        repeats_all = "".join(earlier).strip() == last.strip()
        if repeats_all or all(map(last.startswith, earlier)):
            return last
    return "".join(pieces)


def _is_end_mark(event: Event) -> bool:
    return isinstance(event.data, str) and event.data.strip() == END_MARK


def _to_document(event: Event) -> dict[str, Any]:
    """Return an event's JSON object with its name under `event`. Any other data goes under `data`."""
    name = {"event": event.name} if event.name else {}
    return name | (event.data if isinstance(event.data, dict) else {"data": event.data})
