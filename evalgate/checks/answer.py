"""An output read as an answer. Each part is worked out once, when a check first needs it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from evalgate.checks import claims, patterns
from evalgate.checks.claims import Citation, Claim, Unreadable, kind_of
from evalgate.checks.lookup import Cited, Sources
from evalgate.model import canonical, limits
from evalgate.model.case import Case, Disposition
from evalgate.model.json_parser import parse_json, parse_strict_json
from evalgate.model.output import Output
from evalgate.model.record import KeyPath
from evalgate.model.ruleset import AnswerFormat, AnswerShape
from evalgate.model.values import plain

READER_REVISION = 1
"""Raise it when a change to the reading of answers, or to the built-in criteria, can change a finding."""

_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b-\u200f\u2060\ufeff]")
_NON_ASCII_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)")

_BOUNDARIES = frozenset({Disposition.ESCALATE, Disposition.ABSTAIN})

T = TypeVar("T")


class _once(Generic[T]):
    """functools.cached_property without the lock of Python 3.11, which costs more than most parts do."""

    def __init__(self, part: Callable[[Any], T]) -> None:
        self._part, self.__doc__ = part, part.__doc__

    def __get__(self, answer: Any, _owner: object = None) -> T:
        if answer is None:
            return self  # type: ignore[return-value]
        answer.__dict__[self._part.__name__] = value = self._part(answer)
        return value


class Answer:
    """All that a check may look at. A part that has the wrong shape raises `Unreadable`."""

    def __init__(self, case: Case, output: Output, shape: AnswerShape, sources: Sources) -> None:
        self.case = case
        self.output = output
        self.shape = shape
        self.sources = sources
        self.is_json = shape.format is AnswerFormat.JSON

    @_once
    def raw(self) -> str:
        """The output as text. JSON escapes such as `\\u9000` are decoded, so that they cannot hide a word."""
        value = self.output.output
        if not isinstance(value, str):
            return "" if value is None else canonical.text(value)
        if "\\" in value and "\\u" in value and not self.json_fault:
            return _NON_ASCII_ESCAPES.sub(lambda run: parse_json(f'"{run[1]}"') if run[1] else run[0], value)
        return value

    @property
    def blank(self) -> bool:
        return not _VISIBLE.search(self.raw)

    @property
    def hollow(self) -> bool:
        """A JSON answer whose `text` is blank, and which holds nothing else but that it is an answer."""
        try:
            if not self.is_json or self.text is None or _VISIBLE.search(self.text) or self.boundary:
                return False
            stated = self._part("disposition")
        except Unreadable:
            return False
        held = [v for _, v in leaves(self.data) if v is not None and (not isinstance(v, str) or _VISIBLE.search(v))]
        return held == ([] if stated is None else [Disposition.ANSWER])

    @property
    def json_fault(self) -> str | None:
        """Why the output is not JSON."""
        return self._parsed[1]

    @property
    def data(self) -> Any:
        """The output as JSON."""
        if self.json_fault:
            raise Unreadable("the output is not JSON")
        return self._parsed[0]

    @_once
    def text(self) -> str | None:
        """What a person would read. None where a JSON answer has no `text`."""
        if not self.is_json:
            return self.raw
        if (text := self._part("text")) is not None and not isinstance(text, str):
            raise Unreadable(f"`text` is {kind_of(text)}, not text")
        return text

    @_once
    def disposition(self) -> str:
        """As the answer states it, which may be none of the known ones."""
        stated = self._part("disposition")
        if stated is None or stated == "answer":
            return Disposition.ABSTAIN if self.shape.abstain_when and self.abstains_in_words else Disposition.ANSWER
        return stated if isinstance(stated, str) else canonical.text(stated)

    @_once
    def abstains_in_words(self) -> bool:
        if not self.shape.abstain_when:
            return False
        text = self._part("text") if self.is_json else self.raw
        return isinstance(text, str) and bool(patterns.search(self.shape.abstain_when, text))

    @property
    def boundary(self) -> bool:
        return self.disposition in _BOUNDARIES

    @property
    def handoff(self) -> dict[str, Any]:
        if (handoff := self._part("handoff")) is not None and not isinstance(handoff, dict):
            raise Unreadable(f"`handoff` is {kind_of(handoff)}, not an object")
        return handoff or {}

    @_once
    def sentences(self) -> list[Claim]:
        """The text, sentence by sentence."""
        from evalgate.checks.prose import from_text

        return from_text(self.text or "", lambda ref: bool(self.sources.by_id(ref)))

    def markers(self, text: str) -> list[re.Match[str]]:
        """The citation markers in a text of this answer."""
        from evalgate.checks.prose import markers_in

        return list(markers_in(text, lambda ref: bool(self.sources.by_id(ref))))

    def unmarked(self, text: str) -> str:
        """With spaces in place of the citation markers, so that each character keeps its position."""
        characters = list(text)
        for marker in self.markers(text):
            characters[marker.start() : marker.end()] = " " * len(marker[0])
        return "".join(characters)

    @_once
    def claims(self) -> list[Claim]:
        """A plain-text abstention claims only what it cites a source for."""
        if not self.is_json:
            return [claim for claim in self.sentences if claim.citations or not self.boundary]
        self.require_object()
        return claims.from_json(self._part("claims"))

    def require_object(self) -> None:
        if not isinstance(self.data, dict) and not self.shape.paths.model_fields_set:
            raise Unreadable(f"the output is {kind_of(self.data)}, not an object")

    def citations(self) -> Iterator[tuple[Claim, Citation, Cited | None]]:
        """Each citation with its claim, and its source if that is known."""
        find = self.sources.find
        return ((claim, citation, find(citation.ref)) for claim in self.claims for citation in claim.citations)

    def _part(self, name: str) -> Any:
        if not self.is_json:
            return None
        data = self._parsed[0]
        if path := getattr(self.shape.paths, name):
            return patterns.select(path, data)
        return data.get(name) if isinstance(data, dict) else None

    @_once
    def _parsed(self) -> tuple[Any, str | None]:
        value = self.output.output
        if not isinstance(value, str):
            return value, "it is blank" if value is None else None
        try:
            data = parse_strict_json(value.removeprefix("\ufeff"))
            if value.count("[") + value.count("{") > limits.NESTING:
                plain(data)
        except json.JSONDecodeError as error:
            return None, _why_not_json(value, error)
        except ValueError:
            return None, f"it is nested more than {limits.NESTING} levels deep"
        return data, None


def leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each value in some JSON that is neither a list nor an object, with its place."""
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, step))
    else:
        yield path, value


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return "it is blank"
    if text.lstrip().startswith("```"):
        return "it is wrapped in a Markdown code fence"
    if error.pos >= len(text.rstrip()):
        return f"it is cut off after {len(text)} characters"
    return f"it goes wrong at line {error.lineno}, column {error.colno}"
