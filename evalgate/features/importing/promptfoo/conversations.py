"""Finds the conversations and the tool calls in promptfoo's tests and results.

promptfoo has no record for a conversation. A test may hold earlier messages in a variable. Several tests may be the
turns of one conversation, which the prompt reads as `_conversation`. And a simulated user leaves its messages in the
metadata of the response.
"""

import re
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.messages import Role, is_message_list, read_call

CONVERSATION_VARIABLE = "_conversation"
"""The variable in which promptfoo gives a prompt the tests before this one, with their answers."""

_USE_IN_TEMPLATE = re.compile(rf"\{{[{{%][^{{}}]*\b{CONVERSATION_VARIABLE}\b")
_CALL_TYPES = ("function", "function_call", "tool_use")
_SUMMED_KEYS = ("latency_ms", "cost")
_SHORT_ROLES = (Role.SYSTEM, Role.USER, Role.ASSISTANT)


def uses_conversation(prompt: str) -> bool:
    """Return whether a prompt's template reads `_conversation`, so that each test follows on from those before."""
    return _USE_IN_TEMPLATE.search(prompt) is not None


def build_opening(variables: dict[str, Any], *, keeps_names: bool = False) -> dict[str, Any]:
    """Return a case's `input`, and its `history` if one variable holds the messages that come before the others.

    The input is the only variable if that is text or a list of messages, and otherwise all the variables. With
    `keeps_names`, a lone text keeps its variable's name too.
    """
    candidates = ((name, _read_chat(value)) for name, value in variables.items())
    chats = {name: messages for name, messages in candidates if messages}
    if len(chats) == 1:
        [messages] = chats.values()
        others = {name: value for name, value in variables.items() if name not in chats}
        if not others:
            return {"input": messages}
        if messages[-1].get("role") != Role.USER:
            return {"history": messages, "input": _build_input(others)}
    return {"input": variables if keeps_names else _build_input(variables)}


def read_activity(response: Node) -> dict[str, Any]:
    """Return the `messages` and `tool_calls` of an output. One that the response does not show is None."""
    metadata = response["metadata"].value if isinstance(response["metadata"].value, dict) else {}
    messages = metadata.get("messages") if is_message_list(metadata.get("messages")) else None
    calls = find_tool_calls(response["output"].value) or _read_calls(metadata.get("toolCalls"))
    activity = {"messages": messages, "tool_calls": calls or None}
    # A simulated user records only what was said to it, so messages without a call do not show that none was made.
    if messages and not calls and not any(message.get("tool_calls") for message in messages):
        activity["calls_hidden"] = True
    return activity


def is_whole_conversation(answer: dict[str, Any]) -> bool:
    """Return whether an output's text is only its messages once more, as promptfoo's simulated user writes them."""
    lines = [
        f"{'Assistant' if message.get('role') == Role.ASSISTANT else 'User'}: {message.get('content')}"
        for message in answer.get("messages") or ()
    ]
    return bool(lines) and answer["output"] == "\n---\n".join(lines)


def find_tool_calls(answer: Any) -> list[dict[str, Any]]:
    """Return the calls that an answer consists of, in the forms in which promptfoo's providers give them."""
    if isinstance(answer, str):  # Anthropic's provider writes each call as a line of JSON, among the text.
        lines = [line for line in answer.split("\n") if line.startswith(("{", "["))]
        values = [_parse_or_none(line) for line in lines]
        return [call for value in values if isinstance(value, dict | list) for call in find_tool_calls(value)]
    if isinstance(answer, list):
        return [call for item in answer if isinstance(item, dict) for call in find_tool_calls(item)]
    if not isinstance(answer, dict):
        return []
    if answer.get("type") in _CALL_TYPES:
        return _read_calls([answer])
    return _read_calls(answer.get("tool_calls") or [answer.get("function_call") or answer.get("functionCall")])


def join_answers(inputs: list[Any], answers: list[dict[str, Any]]) -> dict[str, Any]:
    """Return one output for a conversation, from the input and the output of each of its tests.

    An error in any turn is the conversation's. So is a failure that promptfoo recorded for an assertion.
    """
    messages: list[dict[str, Any]] = []
    grades: dict[str, str] = {}
    for number, (question, answer) in enumerate(zip(inputs, answers, strict=True), 1):
        if "error" in answer:
            return {"error": f"turn {number}: {answer['error']}"}
        messages.append({"role": Role.USER.value, "content": question})
        reply = {"role": Role.ASSISTANT.value, "content": answer["output"]}
        if answer.get("tool_calls"):
            reply["tool_calls"] = answer["tool_calls"]
        messages.append(reply)
        for label, grade in (answer.get("meta") or {}).get("recorded", {}).items():
            if grades.get(label) != "fail":
                grades[label] = grade

    output: dict[str, Any] = {"messages": messages, "meta": {"recorded": grades} if grades else None}
    if not any(answer.get("tool_calls") for answer in answers):
        output["calls_hidden"] = True
    for key in _SUMMED_KEYS:
        amounts: list[Any] = [answer.get(key) for answer in answers]
        if all(isinstance(amount, int | float) for amount in amounts):
            output[key] = sum(amounts)
    return output


def _build_input(variables: dict[str, Any]) -> Any:
    values = list(variables.values())
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    return variables


def _read_chat(value: Any) -> list[dict[str, Any]] | None:
    """Return a variable as chat messages, or None. It may be JSON text, and a message may be `{user: Hello}`."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _parse_or_none(value)
    if not isinstance(value, list) or not all(isinstance(item, dict) and item for item in value):
        return None
    if all(role in _SHORT_ROLES and isinstance(text, str) for item in value for role, text in item.items()):
        value = [{"role": role, "content": text} for item in value for role, text in item.items()]
    return value if is_message_list(value) else None


def _read_calls(written: Any) -> list[dict[str, Any]]:
    """Return those items of a list that are tool calls, each as `{name, arguments}` and with any result."""
    calls = []
    for item in written if isinstance(written, list) else []:
        try:
            call = read_call(item)
        except ValueError:
            continue
        fields = {"name": call.name, "arguments": call.arguments, "result": call.result}
        if call.is_error:
            fields["is_error"] = True
        calls.append({key: value for key, value in fields.items() if value is not None})
    return calls


def _parse_or_none(text: str) -> Any:
    try:
        return parse_lenient_json(text)
    except ValueError:
        return None
