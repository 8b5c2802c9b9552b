"""Defines claims and citations, and parses them from a JSON answer.

A *claim* is one statement in an answer, and a *citation* names a source for it. A JSON answer writes them as
`{"claims": [{"text": "...", "type": "fact", "citations": [{"source": "DOC-1", "quote": "..."}]}]}`. `prose.py` finds
them in plain text.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

_JSON_TYPE_NAMES: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    type(None): "null",
}


class WrongShapeError(Exception):
    """The output lacks the shape that a check needs. The check is SKIPPED, with this as its reason."""


@dataclass(slots=True)
class Citation:
    """A claim's reference to a source."""

    ref: str
    """The source's id, or its position among the offered passages, as the answer wrote it."""
    quote: str | None = None
    """The words that the answer quotes from the source."""
    is_from_list: bool = False
    """Whether only a list of sources gives it, which does not say which sentence rests on which source."""


@dataclass(slots=True)
class Claim:
    """One statement in an answer, with the sources that it cites."""

    index: int
    """The claim's position among the answer's claims, counted from 0."""
    where: str
    """The claim's place as messages name it, such as `claims[0]` or `sentence 1`."""
    text: str
    """The claim's words, without citation markers or list numbering."""
    citations: list[Citation]
    type: str | None = None
    """The type that the answer gives the claim, such as `fact` or `commitment`. It may be an unknown one."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Every key of a JSON claim."""

    @property
    def has_own_citation(self) -> bool:
        """Return whether the claim cites a source itself, and not only through a list of sources after it."""
        return bool(self.citations) and not self.citations[0].is_from_list


class ParsedProse(NamedTuple):
    """The parts of a plain text. Those that are no claims have the indexes after the last claim's."""

    sentences: list[Claim]
    """Every sentence in order, with greetings and lead-ins but without lists of sources."""
    claims: list[Claim]
    """The sentences that state something."""
    source_entries: list[Claim]
    """The lines of its lists of sources, each with the sources that it names as its citations."""


def parse_json_claims(value: Any) -> list[Claim]:
    """Return the claims in the `claims` part of a JSON answer.

    Any key may be absent or null. A value of the wrong type raises the exception that makes a check SKIPPED.
    """
    items = _require_type(value, list, "claims") or ()
    return [_parse_claim(index, item) for index, item in enumerate(items)]


def are_plainly_cited(value: Any) -> bool:
    """Return True if a `claims` part is a list of claims that each have a text, named sources and no type.

    False means that only `parse_json_claims` can tell what it holds. That takes four times as long, which is a fifth of
    the time of five cheap checks.
    """
    if type(value) is not list:
        return False
    for claim in value:
        if type(claim) is not dict or type(claim.get("text")) is not str or "type" in claim:
            return False
        citations = claim.get("citations")
        if type(citations) is not list or not citations:
            return False
        for citation in citations:
            if type(citation) is not dict or type(citation.get("quote", "")) is not str:
                return False
            source = citation.get("source")
            if type(source) is not str or not source.strip():
                return False
    return True


def _parse_claim(index: int, value: Any) -> Claim:
    where = f"claims[{index}]"
    fields = _require_type(value, dict, where) or {}
    citations = []
    for item in _require_type(fields.get("citations"), list, where, ".citations") or ():
        citation = _parse_citation(item, where)
        if citation:
            citations.append(citation)
    text = _require_type(fields.get("text"), str, where, ".text") or ""
    claim_type = _require_type(fields.get("type"), str, where, ".type")
    return Claim(index, where, text, citations, claim_type, fields)


def _parse_citation(value: Any, where: str) -> Citation | None:
    """Return a citation of the claim at `where`, or None if it names no source."""
    fields = _require_type(value, dict, where, ".citations[]") or {}
    source = fields.get("source")
    if type(source) is int:
        source = str(source)
    ref = (_require_type(source, str, where, ".citations[].source") or "").strip()
    if not ref:
        return None
    return Citation(ref, _require_type(fields.get("quote"), str, where, ".citations[].quote"))


def _require_type(value: Any, expected: type, where: str, key: str = "") -> Any:
    """Return a value that is None or of the expected type, and otherwise raise. `where` and `key` name its place."""
    if value is None or type(value) is expected:
        return value
    raise WrongShapeError(f"`{where}{key}` is {describe_json_type(value)}, not {_JSON_TYPE_NAMES[expected]}")


def describe_json_type(value: Any) -> str:
    """Return the type of a JSON value in plain words, such as "a list"."""
    return _JSON_TYPE_NAMES.get(type(value), "a number")
