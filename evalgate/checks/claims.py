"""A claim and its citations, and how a JSON answer writes them."""

from dataclasses import dataclass, field
from typing import Any


class Unreadable(Exception):
    """The output lacks the shape that a check needs. The check is SKIPPED, with this as its message."""


@dataclass(slots=True)
class Citation:
    ref: str
    """An id or a position, as the answer wrote it."""
    quote: str | None = None


@dataclass(slots=True)
class Claim:
    index: int
    where: str
    text: str
    """Without citation markers or list numbering."""
    citations: list[Citation]
    type: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """Every key of a JSON claim."""


def from_json(value: Any) -> list[Claim]:
    """Every answer pays for this, so the usual shape is tested in place, and `_odd` sees only the others."""
    claims = []
    for n, fields in enumerate(value if type(value) is list else _odd(value, list, "claims") or ()):
        where = f"claims[{n}]"
        if type(fields) is not dict:
            fields = _odd(fields, dict, where) or {}
        citations, items = [], fields.get("citations")
        for item in items if type(items) is list else _odd(items, list, f"{where}.citations") or ():
            if type(item) is not dict:
                item = _odd(item, dict, f"{where}.citations[]") or {}
            ref, quote = item.get("source"), item.get("quote")
            if type(ref) is not str:
                ref = str(ref) if type(ref) is int else _odd(ref, str, f"{where}.citations[].source") or ""
            if ref := ref.strip():
                if quote is not None and type(quote) is not str:
                    _odd(quote, str, f"{where}.citations[].quote")
                citations.append(Citation(ref, quote))
        text, kind = fields.get("text"), fields.get("type")
        if type(text) is not str:
            text = _odd(text, str, f"{where}.text") or ""
        if kind is not None and type(kind) is not str:
            _odd(kind, str, f"{where}.type")
        claims.append(Claim(n, where, text, citations, kind, fields))
    return claims


def _odd(value: Any, kind: type, where: str) -> Any:
    """A value that is not of its kind may only be absent."""
    if value is not None:
        raise Unreadable(f"`{where}` is {kind_of(value)}, not {kind_of(kind())}")


def kind_of(value: Any) -> str:
    names = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}
    return names.get(type(value), "a number")
