"""Offers a model the tools of its system file, and answers its calls with their canned results.

No tool is ever run. The results are written in the file, so that a prompt's use of tools can be tested with no
application around it.
"""

from collections.abc import Sequence
from typing import Any

from evalgate.model.messages import read_call, to_message_text
from evalgate.model.system import CannedTool
from evalgate.systems.base import CallError


def declare_tools(tools: Sequence[CannedTool]) -> list[dict[str, Any]]:
    """Return the `tools` of a chat request. The results are no part of it."""
    declarations = []
    for tool in tools:
        function: dict[str, Any] = {"name": tool.name, "parameters": tool.parameters}
        if tool.description:
            function["description"] = tool.description
        declarations.append({"type": "function", "function": function})
    return declarations


def answer_calls(tools: Sequence[CannedTool], message: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a model's message that calls tools, and after it a message with each result.

    The message keeps its vendor's own keys, since some want their reasoning or its signature back. Raises CallError if
    a call is malformed.
    """
    if not isinstance(message["tool_calls"], list):
        raise CallError("the message's `tool_calls` are not a list")
    calls = []
    results = []
    for number, written in enumerate(message["tool_calls"], start=1):
        try:
            call = read_call(written)
        except ValueError:
            raise CallError("the message has a tool call without a name") from None
        call_id = call.id or f"call_{number}"
        calls.append(written | {"id": call_id})
        result = _find_result(tools, call.name, call.arguments)
        results.append({"role": "tool", "tool_call_id": call_id, "content": result})
    filled_keys = {key: value for key, value in message.items() if value}
    return [filled_keys | {"role": "assistant", "content": message["content"], "tool_calls": calls}, *results]


def _find_result(tools: Sequence[CannedTool], name: str, arguments: object) -> str:
    """Return the text with which a call is answered.

    A call of a tool that does not exist gets a plain answer too. It is not marked as an error, since checks would then
    take it that the call did not happen.
    """
    tool = next((tool for tool in tools if tool.name == name), None)
    if tool is None:
        return f"There is no tool named {name}."
    result = next((variant.result for variant in tool.results if _holds(arguments, variant.when)), tool.result)
    return "null" if result is None else to_message_text(result)


def _holds(given: object, wanted: object) -> bool:
    """Return whether a JSON value equals another, but for further keys in mappings. 5.0 is 5, and true is not 1."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(key in given and _holds(given[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(_holds, given, wanted))
    return given == wanted and isinstance(given, bool) == isinstance(wanted, bool)
