"""Defines `tool.used`, `tool.sequence` and `tool.f1`, which ask for some calls and leave the others alone.

`expect.calls` is for a case that lists every call. Each check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.calls.reporting import CALLS_UNSEEN, format_call, format_tool
from evalgate.model.messages import Call
from evalgate.model.record import ValidationProblem
from evalgate.model.values import Count, JsonObject, Name, OneOrMany, Share
from evalgate.model.verdict import format_count

_ToolNames = Annotated[OneOrMany[Name], Field(min_length=1)]


class ToolUsed(Check):
    """`tool` is called fewer than `min` times, or more than `max`. UNKNOWN where calls cannot be seen."""

    name = "tool.used"

    tool: Name
    """The tool's name, in any letter case. `*` stands for any characters, and `?` for one."""
    arguments: JsonObject | None = None
    """Count only the calls that have these arguments. They may have others too, at any depth."""
    exact: bool = False
    """Whether a call with further arguments does not count."""
    min: Count = 1
    """The fewest calls. Failed ones count too."""
    max: Count | None = None
    """The most calls."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if every number of calls would pass, or none."""
        minimum = written.get("min", 1)
        maximum = written.get("max")
        if minimum == 0 and maximum is None:
            yield (), "could never fail as it is. Give it `max`."
        elif isinstance(minimum, int) and isinstance(maximum, int) and minimum > maximum:
            yield ("max",), f"is under `min`, which is {minimum}, so nothing could pass. Lower `min`."

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Count the calls that fit, and compare with both limits."""
        calls = answer.transcript.calls
        if calls is None:
            return [CALLS_UNSEEN]
        fitting = [call for call in calls if _is_named(call, self.tool)]
        wanted = format_tool(self.tool)
        if self.arguments is not None:
            if any(call.arguments is None for call in fitting):
                return [unsure(f"the arguments of {wanted} cannot be seen. Report them as `arguments`")]
            fitting = [call for call in fitting if _includes(call.arguments, self.arguments, self.exact)]
            wanted = format_call(self.tool, self.arguments)
        made = f"the system made {format_count(len(fitting), 'call')} of {wanted}"
        if len(fitting) < self.min:
            return [failed(f"{made}, but must make at least {self.min}. {_describe_calls(calls)}", where="tool_calls")]
        if self.max is not None and len(fitting) > self.max:
            return [failed(f"{made}, over the limit of {self.max}", where="tool_calls")]
        return [PASSED]


class ToolSequence(Check):
    """The `tools` are not called in this order. UNKNOWN where calls cannot be seen."""

    name = "tool.sequence"

    tools: _ToolNames
    """The names, each written as for `tool.used`."""
    exact: bool = False
    """Whether no other call may come before, between or after them."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Look for each tool among the calls that follow the one before it."""
        calls = answer.transcript.calls
        if calls is None:
            return [CALLS_UNSEEN]
        remaining = iter(calls)
        is_in_order = all(any(_is_named(call, tool) for call in remaining) for tool in self.tools)
        if is_in_order and (not self.exact or len(calls) == len(self.tools)):
            return [PASSED]
        wanted = ", then ".join(map(format_tool, self.tools))
        if self.exact:
            wanted += ", and nothing else"
        return [failed(f"the system must call {wanted}. {_describe_calls(calls)}", where="tool_calls")]


class ToolF1(Check):
    """The F1 score of the set of tools called, against `tools`, is under `min`. UNKNOWN where calls cannot be seen."""

    name = "tool.f1"

    tools: _ToolNames
    """The exact names of the tools that should be called."""
    min: Share = 1
    """The lowest score that passes. At 1, these tools and no others must be called."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the two sets of names. Order, repeats and arguments do not count."""
        calls = answer.transcript.calls
        if calls is None:
            return [CALLS_UNSEEN]
        called = {call.name for call in calls}
        expected = set(self.tools)
        score = 2 * len(called & expected) / (len(called) + len(expected))
        if score >= self.min:
            return [PASSED]
        wanted = ", ".join(map(format_tool, self.tools))
        message = (
            f"the system should call {wanted}. {_describe_calls(calls)}. "
            f"The overlap (F1) is {score:.3g}, under the minimum of {self.min:g}"
        )
        return [failed(message, where="tool_calls")]


def _is_named(call: Call, pattern: str) -> bool:
    return fnmatchcase(call.name.lower(), pattern.lower().replace("[", "[[]"))


def _describe_calls(calls: list[Call]) -> str:
    if not calls:
        return "It called no tool"
    return "It called " + excerpt(", ".join(format_call(call.name, call.arguments) for call in calls), 200)


def _includes(found: Any, expected: Any, exact: bool) -> bool:
    """Return whether a JSON value is the expected one. Unless `exact` is set, its objects may have further keys."""
    if isinstance(expected, dict):
        if not isinstance(found, dict) or (exact and len(found) != len(expected)):
            return False
        return all(key in found and _includes(found[key], value, exact) for key, value in expected.items())
    if isinstance(expected, list):
        if not isinstance(found, list) or len(found) != len(expected):
            return False
        return all(_includes(item, value, exact) for item, value in zip(found, expected, strict=True))
    return bool(found == expected) and isinstance(found, bool) == isinstance(expected, bool)
