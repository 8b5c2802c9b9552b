"""Edits the words and citations of one answer, whether it is plain text or JSON of any shape.

`evalgate probe` uses the edits to make *mutants*: changed copies of an answer that test whether the rules notice. A
*claim* is one statement in an answer, and a *marker* is a citation in plain text, such as `[1]`. Each edit returns a
new output and leaves the answer as it was. An edit that cannot be made as intended returns None. The rules are the
checks in the suite's configuration file, its ruleset.
"""

import copy
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, TypeVar

from evalgate.checks.answer import Answer, walk_leaves
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.model.output import Output
from evalgate.model.record import KeyPath

T = TypeVar("T")

_TRACER = "\ue0ff"
"""A private-use character that is planted in an output to see where it turns up in the parsed answer."""
_MAX_PLACES = 50
"""The most claims, sentences or candidate JSON values of one answer that are looked at."""
_PREFIX_LENGTHS = (200, 80, 40, 20, 10, 5, 2, 1)
"""The lengths of a sentence's beginning that are tried, in turn, to find it in the text."""


@dataclass(frozen=True, slots=True)
class Mutant:
    """A changed copy of an output."""

    output: Any
    """The new output, or None if the change could not be made."""
    change: str
    """What was changed, in words for the user."""
    record: Output | None = None
    """The whole new line, if more than its key `output` changes. `output` is then the new reply, calls or state."""


@dataclass(frozen=True, slots=True)
class Span:
    """The place of a claim or a sentence in the output, and its text with any markers."""

    path: KeyPath
    """The keys that lead to the string that holds it. The path is empty in plain text."""
    start: int
    end: int
    text: str
    claim: Claim | None = None


class Editor:
    """Makes edited copies of one answer's output."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.is_structured = not answer.json_error and isinstance(answer.data, dict | list)
        """Whether the output is a JSON object or list, whatever the ruleset expects."""
        self.content = answer.data if self.is_structured else answer.raw
        """The output as parsed JSON if it is structured, and otherwise as text."""

    @cached_property
    def claims(self) -> list[Claim]:
        """Return the claims that can be edited. JSON that the ruleset reads as plain text has none."""
        if self.is_structured != self.answer.is_json:
            return []
        try:
            return self.answer.claims[:_MAX_PLACES]
        except WrongShapeError:
            return []

    @cached_property
    def spans(self) -> list[Span]:
        """Return the spans of the answer's claims and of its text's sentences or, failing both, of any prose in it."""
        if not self.is_structured:
            return _locate_sentences((), self.content, self.answer.sentences, are_claims=True)
        claim_spans = [self._locate_claim(claim) for claim in self.claims if claim.text.strip()]
        spans = [span for span in claim_spans if span]
        if self.answer.is_json:
            with suppress(WrongShapeError):
                path = self._trace_path(self.answer.text, lambda answer: answer.text)
                if path:
                    spans += _locate_sentences(path, self.answer.text or "", self.answer.sentences, are_claims=False)
        return spans or self._locate_prose()

    def replace_span(self, span: Span, text: str, end: int | None = None) -> Any:
        """Return the output with `text` in place of a span, or in place of all from the span's start to `end`."""
        old = _get_at(self.content, span.path)
        new = old[: span.start] + text + old[end or span.end :]
        return self._to_output(replace_at(self.content, span.path, new))

    def text_between(self, first: Span, second: Span) -> str:
        """Return the text between two spans of one string."""
        return str(_get_at(self.content, first.path)[first.end : second.start])

    def change_citations(self, claim: Claim, ref: str | None, keep: bool = False, quote: str | None = None) -> Any:
        """Return the output with a claim citing the source `ref`, or nothing, in place of its own sources.

        With `keep`, it cites `ref` beside them. `quote` is for the new citation, if the answer's citations have quotes.
        The new output is parsed again, and None is returned unless exactly that change was made.
        """
        if self.is_structured:
            output = self._change_json_citations(claim, ref, keep, quote)
        else:
            output = self._change_markers(claim, ref, keep)
        if output is None:
            return None
        intended = _collect_refs(self.answer)
        if not keep:
            intended[claim.index].clear()
        if ref:
            intended[claim.index].add(ref)
        try:
            return output if _collect_refs(self.parse_output(output)) == intended else None
        except WrongShapeError:
            return None

    def reverse_claims(self) -> Any:
        """Return a JSON output with its list of claims reversed, or None if it has no list of two or more."""
        paths = [span.path for span in self.spans if span.claim]
        if len(paths) < 2 or not self.is_structured:
            return None
        item_path = _find_enclosing_item(paths[0])
        if not item_path:
            return None
        list_path = item_path[:-1]
        return self._to_output(replace_at(self.content, list_path, _get_at(self.content, list_path)[::-1]))

    def parse_output(self, output: Any) -> Answer:
        """Return the answer that another output would be, for the same case and sources."""
        original = self.answer
        record = original.output.model_copy(update={"output": output})
        return Answer(original.case, record, original.shape, original.sources)

    def _change_markers(self, claim: Claim, ref: str | None, keep: bool) -> Any:
        """Put the new marker at the claim's last one, and remove the old ones unless `keep` is set."""
        span = next((span for span in self.spans if span.claim is claim), None)
        if not span:
            return None
        markers = self.answer.find_markers(span.text)
        if not markers:
            return None
        text = span.text
        new_marker = f"[{ref}]" if ref else ""
        for marker in reversed(markers):
            if keep:
                before = text[: marker.end()]
            elif new_marker:
                before = text[: marker.start()]
            else:
                before = text[: marker.start()].rstrip(" ")
            text = before + new_marker + text[marker.end() :]
            new_marker = ""
        return self.replace_span(span, text)

    def _change_json_citations(self, claim: Claim, ref: str | None, keep: bool, quote: str | None) -> Any:
        """Make the new citation from a copy of the claim's first one, so that it has the same shape."""
        first = claim.citations[0]
        ref_path = self._trace_path(first.ref, lambda answer: answer.claims[claim.index].citations[0].ref)
        if not ref_path:
            return None
        edited = replace_at(self.content, ref_path, ref)
        item_path = _find_enclosing_item(ref_path)
        claim_span = self._locate_claim(claim)
        item_is_the_claim = claim_span is not None and claim_span.path[: len(item_path)] == item_path
        if not item_path or item_is_the_claim:  # The claim has a single source, and no list of citations.
            return self._to_output(edited)
        if quote:
            quote_path = self._trace_path(first.quote, lambda answer: answer.claims[claim.index].citations[0].quote)
            if quote_path:
                edited = replace_at(edited, quote_path, quote)
        list_path = item_path[:-1]
        kept = _get_at(self.content, list_path) if keep else []
        citations = [*kept, _get_at(edited, item_path)] if ref else []
        return self._to_output(replace_at(self.content, list_path, citations))

    def _locate_claim(self, claim: Claim) -> Span | None:
        path = self._trace_path(claim.text, lambda answer: answer.claims[claim.index].text)
        return Span(path, 0, len(claim.text), claim.text, claim) if path else None

    def _locate_prose(self) -> list[Span]:
        """Return a span for each string of the JSON that looks like prose, and not like an id or a keyword."""
        spans = (
            Span(path, 0, len(value), value)
            for path, value in walk_leaves(self.content)
            if isinstance(value, str) and (" " in value or not value.isascii())
        )
        return list(islice(spans, _MAX_PLACES))

    def _trace_path(self, value: str | None, read_part: Callable[[Answer], object]) -> KeyPath | None:
        """Return the path in the JSON from which `read_part` got `value`, or None if it cannot be found.

        A ruleset's JMESPath cannot be run backwards, so a tracer is put in each place that has the value, in turn.
        """
        if not value:
            return None
        candidates = (path for path, leaf in walk_leaves(self.content) if str(leaf).strip() == value.strip())
        for path in islice(candidates, _MAX_PLACES):
            with suppress(WrongShapeError, IndexError):
                if read_part(self.parse_output(replace_at(self.content, path, _TRACER))) == _TRACER:
                    return path
        return None

    def _to_output(self, content: Any) -> Any:
        """Return edited content in the form of the original output.

        JSON that came as text stays text in a similar layout, so that the layout is not what a check objects to.
        """
        original = self.answer.output.output
        if not self.is_structured or not isinstance(original, str):
            return content
        is_compact = '":' in original and '": ' not in original
        indent = 2 if "\n" in original.strip() else None
        return json.dumps(content, ensure_ascii=False, indent=indent, separators=(",", ":") if is_compact else None)


def shuffled(items: Sequence[T], random: Random) -> list[T]:
    """Return the items in a new list, in random order."""
    return random.sample(items, len(items))


def _locate_sentences(path: KeyPath, text: str, sentences: Sequence[Claim], are_claims: bool) -> list[Span]:
    """Return the span of each sentence of a text, with its markers, and at most to the end of its line."""
    starts = _find_sentence_starts(text, sentences[: _MAX_PLACES + 1])
    ends = [*starts[1:], len(text)]
    spans = []
    for sentence, start, end in zip(sentences[:_MAX_PLACES], starts, ends, strict=False):
        words = text[start:end].partition("\n")[0].rstrip()
        spans.append(Span(path, start, start + len(words), words, sentence if are_claims else None))
    return spans


def _find_sentence_starts(text: str, sentences: Sequence[Claim]) -> list[int]:
    """Return the offset of each sentence in the text, up to the first that cannot be found.

    A parsed sentence has lost its markers, so only its beginning may match the text.
    """
    starts = []
    cursor = 0
    for sentence in sentences:
        prefixes = (sentence.text[:length] for length in _PREFIX_LENGTHS)
        prefix = next((prefix for prefix in prefixes if text.find(prefix, cursor) >= 0), None)
        if not prefix:
            break
        start = text.find(prefix, cursor)
        starts.append(start)
        first_line = sentence.text.partition("\n")[0]
        cursor = start + max(len(prefix), len(first_line) - 2)  # Stop a little short, so as not to skip the next start.
    return starts


def _collect_refs(answer: Answer) -> list[set[str]]:
    """Return the sources that each claim cites, as the answer wrote them."""
    return [{citation.ref for citation in claim.citations} for claim in answer.claims]


def _find_enclosing_item(path: KeyPath) -> KeyPath:
    """Return the path of the innermost list item that holds this place, or an empty path if it is in no list."""
    while path and not isinstance(path[-1], int):
        path = path[:-1]
    return path


def _get_at(content: Any, path: KeyPath) -> Any:
    for step in path:
        content = content[step]
    return content


def replace_at(content: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy of some JSON with another value at a path."""
    if not path:
        return value
    changed = copy.copy(content)
    changed[path[0]] = replace_at(content[path[0]], path[1:], value)
    return changed
