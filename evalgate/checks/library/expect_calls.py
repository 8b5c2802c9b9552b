"""Defines the check `expect.calls`, which compares the tool calls that were made with those that the case lists.

`checks/calls/` does the comparing. The check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.calls.arguments import ArgumentComparison, Difference
from evalgate.checks.calls.matching import WantedCall, match_calls
from evalgate.checks.calls.reporting import (
    CALLS_UNSEEN,
    format_call,
    format_differing_values,
    format_tool,
    format_value,
    has_failed,
    locate_call,
)
from evalgate.checks.field_comparison import MISSING
from evalgate.model import limits
from evalgate.model.case import ExpectedCall
from evalgate.model.expected_values import CALLS_CHECK
from evalgate.model.messages import Call
from evalgate.model.record import format_key_path
from evalgate.model.transcript import Transcript
from evalgate.model.values import Name, OneOrMany, Pattern


class ExpectedCalls(Check):
    """A call in the case's `expect.calls` is missing or has other arguments, or a call is made that it does not list.

    UNKNOWN where calls cannot be seen.
    """

    name = CALLS_CHECK

    tools: Annotated[OneOrMany[Name], Field(min_length=1)] | None = None
    """Compare only the calls of these tools, such as those that change something. Default: all tools."""
    ordered: bool = False
    """Whether the calls must come in the order in which the case lists them."""
    failed_when: OneOrMany[Pattern] = ()
    """A call whose result matches one of these regexes did not happen. Nor did one that is marked as an error."""
    ignore: OneOrMany[Name] = ()
    """Arguments that are not compared, such as `reason`, `items.note`, or `refund.reason` for one tool's."""
    patterns: dict[Name, Pattern] = Field(default_factory=dict)
    """For an argument that is named as in `ignore`, a regex that it must match in place of the expected value."""
    missing_is_null: bool = False
    """Whether an argument that is left out is the same as one that is null."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each wrong argument, missing call and extra call, if the case lists calls."""
        expected = answer.case.expect.calls
        if expected is None:
            return
        transcript = answer.transcript
        calls = transcript.calls
        if calls is None:
            yield CALLS_UNSEEN
            return
        wanted = [self._to_wanted(call) for call in expected if self._compares(call.name)]
        compared = [call for call in calls if self._compares(call.name)]
        made = [call for call in compared if not has_failed(call, self.failed_when)]
        mismatches = match_calls(wanted, made, ordered=self.ordered)

        yield PASSED
        for call, differences in mismatches.wrong:
            yield from (_report_difference(transcript, call, difference) for difference in differences)
        for missing in mismatches.missing:
            attempts = [call for call in compared if call.name == missing.name and has_failed(call, self.failed_when)]
            yield _report_missing(transcript, missing, made, attempts)
        for call in mismatches.extra[: limits.FINDINGS + 1]:
            yield _report_extra(transcript, call, wanted)
        if mismatches.out_of_order:
            yield _report_order(transcript, *mismatches.out_of_order)
        for call in mismatches.unseen:
            message = f"the arguments of {format_tool(call.name)} cannot be seen. Report them as `arguments`"
            yield unsure(message, **locate_call(transcript, call))

    def _compares(self, tool: str) -> bool:
        """Return whether the calls of a tool are compared."""
        return self.tools is None or tool in self.tools

    def _to_wanted(self, call: ExpectedCall) -> WantedCall:
        """Return an expected call with the check's settings for its tool, and its own over those."""
        prefix = f"{call.name}."
        # A longer name comes later, so that a pattern for one tool's argument wins over that for all tools.
        patterns = {name.removeprefix(prefix): self.patterns[name] for name in sorted(self.patterns, key=len)}
        ignored = {name.removeprefix(prefix) for name in self.ignore} | set(call.ignore)
        comparison = ArgumentComparison(
            ignored=ignored,
            patterns={name: pattern for name, pattern in patterns.items() if name not in ignored} | call.patterns,
            required=tuple(call.patterns),
            missing_is_null=self.missing_is_null,
        )
        return WantedCall(call.name, call.arguments, comparison)


def _report_difference(transcript: Transcript, call: Call, difference: Difference) -> Observation:
    """Return the failure for one wrong argument, or for arguments that are no JSON object."""
    tool = format_tool(call.name)
    evidence = locate_call(transcript, call)
    expected, found = _format_sides(difference)
    evidence |= {key: text for key, text in (("expected", expected), ("found", found)) if text}
    if not difference.path:
        problem = "not JSON" if call.unparseable else "not an object"
        return failed(f"the arguments of {tool} are {problem}: {found}", **evidence)
    argument = excerpt(format_key_path(difference.path))
    got = f"with `{argument}` {found}" if found else f"without `{argument}`"
    expectation = expected or "no such argument"
    message = f"the system called {tool} {got}, but the case expects {expectation}"
    return failed(message, argument=argument, **evidence)


def _format_sides(difference: Difference) -> tuple[str, str]:
    """Return what was expected and what was found, in words. A side that is missing is empty."""
    expected: Any = difference.expected
    found: Any = difference.found
    if expected is MISSING or found is MISSING:
        found_text = "" if found is MISSING else format_value(found)
        if difference.pattern:
            return f"a match of `{difference.pattern}`", found_text
        return "" if expected is MISSING else format_value(expected), found_text
    expected_text, found_text = format_differing_values(expected, found)
    if isinstance(expected, list) and isinstance(found, list):
        return f"{expected_text} (a list of {len(expected)})", f"{found_text} (a list of {len(found)})"
    return expected_text, found_text


def _report_missing(transcript: Transcript, missing: WantedCall, made: list[Call], attempts: list[Call]) -> Observation:
    """Return the failure for an expected call that was not made. `attempts` are the failed calls of its tool."""
    described = format_call(missing.name, missing.arguments)
    expected = format_value(missing.arguments or {})
    evidence: dict[str, Any] = {"where": "tool_calls", "tool": missing.name, "expected": expected}
    is_repeat = any(call.name == missing.name and not any(missing.find_differences(call)) for call in made)
    if is_repeat:
        message = f"the case expects one more call of {described}"
    else:
        message = f"the case expects a call of {described}, but it was not made"
    if attempts:
        last_attempt = attempts[-1]
        message += f". An attempt failed: “{excerpt(last_attempt.result or 'it is marked as an error', 80)}”"
        evidence |= locate_call(transcript, last_attempt)
    return failed(message, **evidence)


def _report_extra(transcript: Transcript, call: Call, wanted: list[WantedCall]) -> Observation:
    described = format_call(call.name, call.arguments)
    is_repeat = any(other.name == call.name and not any(other.find_differences(call)) for other in wanted)
    problem = " more often than the case expects" if is_repeat else ", which the case does not expect"
    message = f"the system called {described}{problem}"
    return failed(message, found=format_value(call.arguments), **locate_call(transcript, call))


def _report_order(transcript: Transcript, call: Call, wanted: WantedCall) -> Observation:
    found = format_call(call.name, call.arguments)
    expected = format_call(wanted.name, wanted.arguments)
    message = f"the system called {found} out of order: the case expects {expected} first"
    return failed(message, **locate_call(transcript, call))
