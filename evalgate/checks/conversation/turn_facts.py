"""Reads what an output reports about single turns of a conversation: passages, state, rendering and latency.

A message of the system can have its own `retrieved`, `state` and `rendered`. The time that each turn took is in the
output's `meta.turn_latencies_ms`. A live run stores all four.
"""

from typing import Any, TypeVar

from evalgate.model import canonical
from evalgate.model.messages import Role
from evalgate.model.output import Output, Retrieved, ToolCall
from evalgate.model.record import Record
from evalgate.model.transcript import Transcript

R = TypeVar("R", bound=Record)


class TurnFacts:
    """Looks up what was reported with each turn of one conversation."""

    def __init__(self, output: Output, transcript: Transcript) -> None:
        self._output = output
        self._retrieved: dict[int, list[tuple[str, Retrieved]]] = {}
        """The passages of each turn that reports any, each after its JSON."""
        self._states: dict[int, Any] = {}
        self.renderings: dict[int, str] = {}
        """What the interface showed, by the number of each turn that reports it."""
        for message in transcript.messages:
            written = output.messages[message.index] if output.messages and message.index is not None else {}
            if "retrieved" in written:
                passages = _read_passages(written["retrieved"])
                self._retrieved[message.turn] = [(canonical.to_text(one.dump_written_keys()), one) for one in passages]
            if "state" in written:
                self._states[message.turn] = written["state"]
            if isinstance(written.get("rendered"), str) and message.role is Role.ASSISTANT and not message.recorded:
                self.renderings[message.turn] = written["rendered"]

    def find_state(self, turn: int) -> Any:
        """Return the state at the end of a turn, or None if it was not reported."""
        return self._states.get(turn)

    def find_latency(self, turn: int) -> float | None:
        """Return the milliseconds that a turn took, or None if that was not reported."""
        latencies = self._output.meta.get("turn_latencies_ms")
        if not isinstance(latencies, list) or not 0 < turn <= len(latencies):
            return None
        latency = latencies[turn - 1]
        return latency if type(latency) in (int, float) else None

    def find_retrieved(self, turn: int) -> tuple[Retrieved, ...] | None:
        """Return the passages that a turn could rest on: its own in their order, and then those of earlier turns.

        If no message has passages of its own, they are the whole output's.
        """
        if not self._retrieved:
            return self._output.retrieved
        latest_first = [self._retrieved[number] for number in reversed(self._retrieved) if number <= turn]
        if not latest_first:
            return None
        own, *earlier = latest_first
        own_keys = {key for key, _ in own}
        others = {key: passage for passages in earlier for key, passage in passages if key not in own_keys}
        return (*(passage for _, passage in own), *others.values())


def _read_passages(written: Any) -> tuple[Retrieved, ...]:
    """Return the passages in a message's `retrieved`. Unreadable ones count as none, so they can support nothing."""
    try:
        return Output.from_written({"case": "-", "output": "", "retrieved": written}).retrieved or ()
    except ValueError:
        return ()


def list_tool_calls(transcript: Transcript) -> tuple[ToolCall, ...] | None:
    """Return a transcript's calls as an output's `tool_calls`."""
    if transcript.calls is None:
        return None
    return tuple(ToolCall.from_written({"name": call.name, "arguments": call.arguments}) for call in transcript.calls)


def with_values(record: R, **values: Any) -> R:
    """Return a copy of a record with other values, which do not count as written."""
    copy = record.model_copy()
    copy.__dict__.update(values)
    return copy
