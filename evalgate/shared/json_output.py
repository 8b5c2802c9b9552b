"""Writes a command's result as JSON, for `--json` and the JSON report."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import orjson


def render(view: object, indent: bool = False) -> bytes:
    """Return a view, a tree of dataclasses and plain values, as JSON that ends with a line break."""
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE
    if indent:
        options |= orjson.OPT_INDENT_2
    try:
        return orjson.dumps(view, option=options)
    except orjson.JSONEncodeError:
        # orjson refuses an integer of over 64 bits, which a case may hold, and a file name that is not Unicode.
        return json.dumps(view, default=_to_json_value, indent=2 if indent else None).encode() + b"\n"


def _to_json_value(value: Any) -> Any:
    """Return a dataclass as a dictionary of its fields, and any other value as text."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return str(value)
