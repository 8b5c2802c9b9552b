"""Finds values in the JSON that a system sent over HTTP, whose shape cannot be trusted."""

import re
from contextlib import suppress
from typing import Any

import jmespath

from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import CallError

_MAX_LISTED_PATHS = 20
_MAX_LISTED_DEPTH = 4
_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)
"""A key that JMESPath takes without quotes: `answer`, but not `x-answer`."""


def get_nested(value: Any, *steps: str | int) -> Any:
    """Return the value that these keys and indexes lead to, or None if they lead nowhere."""
    try:
        for step in steps:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def select_path(path: str | None, reply: Any) -> Any:
    """Return what a JMESPath path finds in the reply, or None if there is no path."""
    if not path:
        return None
    try:
        return jmespath.search(path, reply)
    except (ValueError, TypeError) as error:
        cause = type(error).__name__
        raise CallError(f"the path `{path}` does not fit the reply ({cause}). {describe_reply(reply)}") from None


def describe_reply(reply: Any) -> str:
    """Return a sentence that lists the JMESPath paths in a reply, for someone who has to choose one of them."""
    if isinstance(reply, str):
        return f"The reply is not a JSON object: {reply.strip() or 'it is empty'}"
    paths = list_paths(reply)
    return f"The reply holds: {paths}" if paths else "The reply has no keys"


def list_paths(value: Any) -> str:
    """Return the first JMESPath paths in a JSON value, with commas between them."""
    paths = _list_paths(value, "", _MAX_LISTED_DEPTH)
    if len(paths) > _MAX_LISTED_PATHS:
        paths = [*paths[:_MAX_LISTED_PATHS], "…"]
    return ", ".join(paths)


def _list_paths(value: Any, prefix: str, depth: int) -> list[str]:
    """Return the paths to the leaves under a value, down to `depth` levels. A list is shown by its first item."""
    if isinstance(value, list) and value and depth:
        return _list_paths(value[0], f"{prefix}[0]", depth - 1)
    if isinstance(value, dict) and value and depth:
        paths = []
        for key in list(value)[: _MAX_LISTED_PATHS + 1]:
            step = key if _PLAIN_KEY.fullmatch(key) else f'"{key}"'
            paths += _list_paths(value[key], f"{prefix}.{step}", depth - 1)
        return paths
    return [prefix.removeprefix(".")] if prefix else []


def normalize_tool_calls(tool_calls: Any) -> Any:
    """Convert each tool call that is a bare name, or in OpenAI's shape, to a mapping with `name` and any `arguments`.

    Any other shape is returned unchanged, and is accepted or refused later, when the whole output is validated.
    """
    if not isinstance(tool_calls, list):
        return tool_calls
    return [_normalize_tool_call(tool_call) for tool_call in tool_calls]


def _normalize_tool_call(tool_call: Any) -> Any:
    if isinstance(tool_call, str):
        return {"name": tool_call}
    function = get_nested(tool_call, "function")
    if not isinstance(function, dict):
        return tool_call
    arguments = function.get("arguments")
    if isinstance(arguments, str):
        with suppress(ValueError):
            arguments = parse_lenient_json(arguments)
    return {"name": function.get("name"), "arguments": arguments}
