"""A view as JSON."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import orjson


def render(view: object, indent: bool = False) -> bytes:
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE | (orjson.OPT_INDENT_2 if indent else 0)
    try:
        return orjson.dumps(view, option=options)
    except orjson.JSONEncodeError:  # An integer past 64 bits in a case, or a file name that is not Unicode.
        return json.dumps(view, default=_plain, indent=2 if indent else None).encode() + b"\n"


def _plain(value: Any) -> Any:
    return {field.name: getattr(value, field.name) for field in fields(value)} if is_dataclass(value) else str(value)
