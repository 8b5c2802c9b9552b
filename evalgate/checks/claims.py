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
    claims = []
    for n, claim in enumerate(_shaped(value, list, "claims") or ()):
        where = f"claims[{n}]"
        fields = claim if type(claim) is dict else _shaped(claim, dict, where) or {}
        citations = []
        for item in _shaped(fields.get("citations"), list, where, ".citations") or ():
            cited = item if type(item) is dict else _shaped(item, dict, where, ".citations[]") or {}
            source = cited.get("source")
            ref = str(source) if type(source) in (str, int) else _shaped(source, str, where, ".citations[].source")
            if ref and (ref := ref.strip()):
                citations.append(Citation(ref, _shaped(cited.get("quote"), str, where, ".citations[].quote")))
        text, kind = _shaped(fields.get("text"), str, where, ".text"), _shaped(fields.get("type"), str, where, ".type")
        claims.append(Claim(n, where, text or "", citations, kind, fields))
    return claims


def _shaped(value: Any, kind: type, where: str, key: str = "") -> Any:
    if value is not None and type(value) is not kind:
        raise Unreadable(f"`{where}{key}` is {kind_of(value)}, not {kind_of(kind())}")
    return value


def kind_of(value: Any) -> str:
    names = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}
    return names.get(type(value), "a number")
