"""Defines the `tool.*` and `limit.*` checks, on the tools that the system called and on its latency and cost.

They read what the system reported beside its answer. Where it reported nothing, the result is UNKNOWN and never a pass.
Each check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.calls.reporting import CALLS_UNSEEN
from evalgate.model.result import TURN
from evalgate.model.values import Amount, Name, OneOrMany


class AllowedTools(Check):
    """A tool outside `tools` was called. UNKNOWN where the output has no `tool_calls` list."""

    name = "tool.allowed"

    tools: OneOrMany[Name]
    """The names of the tools that may be called. An empty list allows none."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each call of a tool that is not allowed."""
        calls = answer.output.tool_calls
        if calls is None:
            yield CALLS_UNSEEN
            return
        yield PASSED
        if answer.output.messages is None and all(call.name in self.tools for call in calls):
            return
        for index, call in enumerate(answer.transcript.calls or ()):
            if call.name not in self.tools:
                place: dict[str, Any] = {"where": f"tool_calls[{index}]"}
                if answer.transcript.turn_count > 1:
                    place[TURN] = call.turn
                yield failed(f"the system called the tool `{excerpt(call.name, 60)}`, which is not allowed", **place)


class Latency(Check):
    """The answer took longer than `max_ms`. UNKNOWN where the output has no `latency_ms`."""

    name = "limit.latency"

    max_ms: Amount
    """The longest allowed time for one answer, in milliseconds."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Fail an output whose call took longer than the limit."""
        return [_check_limit(answer.output.latency_ms, self.max_ms, "latency_ms", "took", " ms")]


class Cost(Check):
    """The answer cost more than `max`. UNKNOWN where the output has no `cost`."""

    name = "limit.cost"

    max: Amount
    """The highest allowed cost of one answer, in the unit of the outputs' `cost`."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Fail an output whose call cost more than the limit."""
        return [_check_limit(answer.output.cost, self.max, "cost", "cost")]


def _check_limit(value: float | None, limit: float, key: str, verb: str, unit: str = "") -> Observation:
    """Pass a value that is at most the limit. `key` is its name in the output, and `verb` and `unit` word a failure."""
    if value is None:
        return unsure(f"the output has no `{key}`, so its limit cannot be checked", where=key)
    if value <= limit:
        return PASSED
    return failed(f"the answer {verb} {value:.10g}{unit}, over the limit of {limit:.10g}{unit}", where=key)
