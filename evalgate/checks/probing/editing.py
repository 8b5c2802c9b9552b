"""Edits one answer, whatever its shape. An edit that does not come out as meant gives None."""

import copy
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice
from operator import getitem
from random import Random
from typing import Any, TypeVar

from evalgate.checks.answer import Answer, leaves
from evalgate.checks.claims import Claim, Unreadable
from evalgate.model.record import KeyPath

T = TypeVar("T")

_TRACER = "\ue0ff"
_MOST_PLACES = 50
"""Claims of one answer, and values equal to a given one, that are looked at."""


@dataclass(frozen=True, slots=True)
class Mutant:
    output: Any
    change: str
    """In words."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """A claim or a sentence, as a span of one text of the output."""

    path: KeyPath
    start: int
    end: int
    text: str
    claim: Claim | None = None


class Editor:
    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.structured = not answer.json_fault and isinstance(answer.data, dict | list)
        self.tree = answer.data if self.structured else answer.raw

    @cached_property
    def claims(self) -> list[Claim]:
        """JSON that is read as plain text has none that could be edited."""
        with suppress(Unreadable):
            return self.answer.claims[:_MOST_PLACES] if self.structured == self.answer.is_json else []
        return []

    @cached_property
    def stretches(self) -> list[Stretch]:
        """What the answer says: its claims, and the sentences of its text. Failing both, any prose that it holds."""
        if not self.structured:
            return _spans((), self.tree, self.answer.sentences, is_claim=True)
        found = [self._stretch(claim) for claim in self.claims if claim.text.strip()]
        with suppress(Unreadable):
            if self.answer.is_json and (path := self._find(self.answer.text, lambda answer: answer.text)):
                found += _spans(path, self.answer.text or "", self.answer.sentences, is_claim=False)
        prose = ((path, v) for path, v in leaves(self.tree) if isinstance(v, str) and (" " in v or not v.isascii()))
        return list(filter(None, found)) or [Stretch(path, 0, len(v), v) for path, v in islice(prose, _MOST_PLACES)]

    def rewritten(self, stretch: Stretch, text: str, end: int | None = None) -> Any:
        whole = _at(self.tree, stretch.path)
        return self._output(_with(self.tree, stretch.path, whole[: stretch.start] + text + whole[end or stretch.end :]))

    def between(self, first: Stretch, second: Stretch) -> str:
        return str(_at(self.tree, first.path)[first.end : second.start])

    def citing(self, claim: Claim, ref: str | None, keep: bool = False, quote: str | None = None) -> Any:
        """The claim cites `ref` or nothing in place of its sources, or with `keep` beside them."""
        edit = self._citing_in_json if self.structured else self._citing_in_text
        if (output := edit(claim, ref, keep, quote)) is None:
            return None
        wanted = [_refs(other) for other in self.answer.claims]
        wanted[claim.index] = (wanted[claim.index] if keep else set()) | ({ref} if ref else set())
        with suppress(Unreadable):
            return output if list(map(_refs, self.read(output).claims)) == wanted else None
        return None

    def claims_reversed(self) -> Any:
        paths = [stretch.path for stretch in self.stretches if stretch.claim]
        if len(paths) < 2 or not (item := _item(paths[0])) or not self.structured:
            return None
        return self._output(_with(self.tree, item[:-1], _at(self.tree, item[:-1])[::-1]))

    def read(self, output: Any) -> Answer:
        old = self.answer
        return Answer(old.case, old.output.model_copy(update={"output": output}), old.shape, old.sources)

    def _citing_in_text(self, claim: Claim, ref: str | None, keep: bool, quote: str | None) -> Any:
        stretch = next((stretch for stretch in self.stretches if stretch.claim is claim), None)
        if not stretch or not (markers := self.answer.markers(stretch.text)):
            return None
        text, new = stretch.text, f"[{ref}]" if ref else ""
        for marker in reversed(markers):
            head = text[: marker.end() if keep else marker.start()]
            text, new = (head if new or keep else head.rstrip(" ")) + new + text[marker.end() :], ""
        return self.rewritten(stretch, text)

    def _citing_in_json(self, claim: Claim, ref: str | None, keep: bool, quote: str | None) -> Any:
        n, first = claim.index, claim.citations[0]
        if not (path := self._find(first.ref, lambda answer: answer.claims[n].citations[0].ref)):
            return None
        item, own = _item(path), self._stretch(claim)
        if not item or (own and own.path[: len(item)] == item):  # A claim with a single source, in no list.
            return self._output(_with(self.tree, path, ref))
        tree = _with(self.tree, path, ref)
        if quote and (quoted := self._find(first.quote, lambda answer: answer.claims[n].citations[0].quote)):
            tree = _with(tree, quoted, quote)
        kept = _at(self.tree, item[:-1]) if keep else []
        return self._output(_with(self.tree, item[:-1], [*kept, _at(tree, item)] if ref else []))

    def _stretch(self, claim: Claim) -> Stretch | None:
        path = self._find(claim.text, lambda answer: answer.claims[claim.index].text)
        return Stretch(path, 0, len(claim.text), claim.text, claim) if path else None

    def _find(self, value: str | None, part: Callable[[Answer], object]) -> KeyPath | None:
        """Where a part of the answer comes from. A JMESPath cannot be run backwards, so each likely place is tried."""
        likely = (path for path, leaf in leaves(self.tree) if value and str(leaf).strip() == value.strip())
        for path in islice(likely, _MOST_PLACES):
            with suppress(Unreadable, IndexError):
                if part(self.read(_with(self.tree, path, _TRACER))) == _TRACER:
                    return path
        return None

    def _output(self, tree: Any) -> Any:
        """JSON that came as text stays text, so that its serialisation is not what a check objects to."""
        if not self.structured or not isinstance(written := self.answer.output.output, str):
            return tree
        tight = '":' in written and '": ' not in written
        indent = 2 if "\n" in written.strip() else None
        return json.dumps(tree, ensure_ascii=False, indent=indent, separators=(",", ":") if tight else None)


def shuffled(items: Sequence[T], random: Random) -> list[T]:
    return random.sample(items, len(items))


def _spans(path: KeyPath, text: str, sentences: Sequence[Claim], is_claim: bool) -> list[Stretch]:
    """Each sentence with its markers, up to the end of its line. A sentence's words have lost theirs."""
    starts, cursor = [], 0
    for sentence in sentences[: _MOST_PLACES + 1]:
        heads = (sentence.text[:size] for size in (200, 80, 40, 20, 10, 5, 2, 1))
        if not (head := next((head for head in heads if text.find(head, cursor) >= 0), None)):
            break
        starts.append(text.find(head, cursor))
        cursor = starts[-1] + max(len(head), len(sentence.text.split("\n")[0]) - 2)
    found = []
    for sentence, start, end in zip(sentences[:_MOST_PLACES], starts, [*starts[1:], len(text)], strict=False):
        words = text[start:end].split("\n")[0].rstrip()
        found.append(Stretch(path, start, start + len(words), words, sentence if is_claim else None))
    return found


def _refs(claim: Claim) -> set[str]:
    return {citation.ref for citation in claim.citations}


def _item(path: KeyPath) -> KeyPath:
    """Of the innermost item of a list that holds this place."""
    return path[: max((n + 1 for n, step in enumerate(path) if isinstance(step, int)), default=0)]


def _at(tree: Any, path: KeyPath) -> Any:
    return reduce(getitem, path, tree)


def _with(tree: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    changed = copy.copy(tree)
    changed[path[0]] = _with(tree[path[0]], path[1:], value)
    return changed
