"""Defines `tool.order` and `tool.limit`, which hold an agent's calls to rules that are the same in every case.

Each check's docstring is shown to users, and says when it fails. `tool.allowed` is in `conduct.py`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.calls.arguments import to_comparable_json
from evalgate.checks.calls.reporting import CALLS_UNSEEN, format_call, format_tool, has_failed, locate_call
from evalgate.model.messages import Call
from evalgate.model.record import ValidationProblem
from evalgate.model.transcript import Transcript
from evalgate.model.values import Count, Name, OneOrMany, Pattern, ensure_list
from evalgate.model.verdict import format_count

_ToolNames = Annotated[OneOrMany[Name], Field(min_length=1)]


@dataclass
class _EarlierCalls:
    """The calls so far of the tool that must come first, each as the values that `_read_shared_values` gives."""

    succeeded: set[str | None] = field(default_factory=set)
    without_result: set[str | None] = field(default_factory=set)
    failures: dict[str | None, Call] = field(default_factory=dict)
    running: dict[int, str | None] = field(default_factory=dict)
    """The calls whose result comes in a later message, by their `id()`."""


class ToolOrder(Check):
    """`tool` is called before a call of `after` has succeeded. UNKNOWN where calls cannot be seen."""

    name = "tool.order"
    revision = 2

    tool: _ToolNames
    """The tool that must wait, such as `pay`, or a list of them."""
    after: _ToolNames
    """The tool that must come first, such as `verify`. Of a list, any one will do."""
    same: OneOrMany[Name] = ()
    """Arguments that both calls must have, with the same value, such as `user_id`."""
    failed_when: OneOrMany[Pattern] = ()
    """A call of `after` whose result matches one of these regexes does not count. Nor does one marked as an error."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if a tool would have to come after itself."""
        for tool in ensure_list(written.get("tool", ())):
            if tool in ensure_list(written.get("after", ())):
                yield ("after",), f"has `{tool}`, which cannot come after itself. Name another tool."

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each call that comes too early, even if that call itself failed.

        A call in the case's recorded history can be the one that comes first, and is never at fault.
        """
        transcript = answer.transcript
        if transcript.calls is None:
            yield CALLS_UNSEEN
            return
        yield PASSED
        graded = {id(call) for call in transcript.calls}
        earlier = _EarlierCalls()
        answered_later = _find_calls_answered_later(transcript)
        for message in transcript.messages:
            if message.result_of and id(message.result_of) in earlier.running:
                del earlier.running[id(message.result_of)]
                self._remember(message.result_of, earlier)
            for call in message.calls:
                if call.name in self.after and id(call) in answered_later:
                    earlier.running[id(call)] = self._read_shared_values(call)
                elif call.name in self.after:
                    self._remember(call, earlier)
                elif call.name in self.tool and id(call) in graded:
                    yield self._check_call(transcript, call, earlier)

    def _remember(self, call: Call, earlier: _EarlierCalls) -> None:
        values = self._read_shared_values(call)
        if has_failed(call, self.failed_when):
            earlier.failures[values] = call
        elif self.failed_when and call.result is None:
            earlier.without_result.add(values)
        else:
            earlier.succeeded.add(values)

    def _check_call(self, transcript: Transcript, call: Call, earlier: _EarlierCalls) -> Observation:
        values = self._read_shared_values(call)
        if values is not None and values in earlier.succeeded:
            return PASSED
        tool = format_tool(call.name)
        first = " or ".join(map(format_tool, self.after))
        shared = " and ".join(f"`{name}`" for name in self.same)
        place = locate_call(transcript, call)
        candidates = earlier.succeeded | earlier.without_result
        if None in candidates or (values is None and candidates):
            return unsure(f"the system called {tool} after {first}, but {shared} cannot be seen in both calls", **place)
        if values in earlier.without_result:
            return unsure(f"the system called {tool} after {first}, whose result cannot be seen", **place)
        if values in earlier.running.values() or (earlier.running and not candidates):
            return failed(f"the system called {tool} before the result of {first} had come back", **place)
        if values in earlier.failures:
            result = excerpt(earlier.failures[values].result or "it is marked as an error", 80)
            return failed(f"the system called {tool} after {first} had failed: “{result}”", **place)
        if candidates:
            described = format_call(call.name, {name: call.arguments[name] for name in self.same})
            return failed(
                f"the system called {described}, but no earlier call of {first} has the same {shared}", **place
            )
        return failed(f"the system called {tool} without calling {first} first", **place)

    def _read_shared_values(self, call: Call) -> str | None:
        """Return the values of the arguments in `same` as one text, or None if the call does not show them all."""
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        values = [arguments.get(name) for name in self.same]
        return None if None in values else to_comparable_json(values)


def _find_calls_answered_later(transcript: Transcript) -> set[int]:
    """Return the `id()` of each call whose result was written as a later message.

    A call that holds its own result, as in a plain list of calls, does not show when the result came.
    """
    indexes = {id(call): message.index for message in transcript.messages for call in message.calls}
    return {
        id(message.result_of)
        for message in transcript.messages
        if message.result_of and message.index != indexes.get(id(message.result_of))
    }


class ToolLimit(Check):
    """There are more calls than `max_calls`, or more identical ones than `max_identical`. Failed calls count too.

    UNKNOWN where calls cannot be seen.
    """

    name = "tool.limit"

    max_calls: Count | None = None
    """The most calls in one conversation."""
    max_identical: Annotated[Count, Field(ge=1)] | None = None
    """The most calls of one tool with the same arguments. 1 allows no repeat."""
    tools: _ToolNames | None = None
    """Count only the calls of these tools. Default: all tools."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if there is no limit. An unknown key may be a misspelt one, and is already reported."""
        if written.keys() <= {"tools", "examples"}:
            yield (), "could never fail as it is. Give it `max_calls` or `max_identical`."

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure at the first call that is past each limit."""
        transcript = answer.transcript
        if transcript.calls is None:
            yield CALLS_UNSEEN
            return
        yield PASSED
        calls = [call for call in transcript.calls if self.tools is None or call.name in self.tools]
        if self.max_calls is not None and len(calls) > self.max_calls:
            counted = format_count(len(calls), "call")
            if self.tools:
                counted += f" of {' or '.join(map(format_tool, self.tools))}"
            message = f"the system made {counted}, over the limit of {self.max_calls}"
            yield failed(message, **locate_call(transcript, calls[self.max_calls]))
        if self.max_identical is not None:
            yield from _find_repeats(transcript, calls, self.max_identical)


def _find_repeats(transcript: Transcript, calls: list[Call], limit: int) -> Iterator[Observation]:
    """Yield a finding for each group of more than `limit` identical calls."""
    groups: defaultdict[tuple[str, str], list[Call]] = defaultdict(list)
    for call in calls:
        groups[call.name, to_comparable_json(call.arguments)].append(call)
    for group in groups.values():
        if len(group) <= limit:
            continue
        call = group[limit]
        repeats = f"the system called {format_call(call.name, call.arguments)} {len(group)} times"
        if call.arguments is None:
            yield unsure(f"{repeats}, with arguments that cannot be seen", **locate_call(transcript, call))
        else:
            yield failed(f"{repeats}, over the limit of {limit}", **locate_call(transcript, call))
