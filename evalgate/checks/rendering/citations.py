"""Decides whether a rendering still gives each source that its answer cites.

An interface may show a citation by number, id, title or link. It may number the sources afresh, if it lists them, and
it may move all citations into such a list.
"""

import re
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property
from html import unescape
from typing import NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.rendering.reading import Entry, Link, Mark, Reading, Sentence, TextReader, find_tokens

_BARE_MARKS = re.compile(r"\d{1,3}(?:,\d{1,2})*")


class Fate(Enum):
    """What the interface did with a citation."""

    KEPT = auto()
    DROPPED = auto()
    CHANGED = auto()
    UNCLEAR = auto()
    """It shows a number, and nothing says which source that is."""


class CitationResult(NamedTuple):
    """The fate of one citation, with what the interface showed in its place."""

    fate: Fate
    replacement: str = ""


def separate_bare_marks(written: Sentence, shown: Sentence) -> Sentence:
    """Return `shown` with its added small numbers as marks. Text that is copied from a page has `days1` for `days¹`."""
    tokens = find_tokens(shown.text)
    text = shown.text
    marks: list[Mark] = []
    edits = SequenceMatcher(None, written.tokens, shown.tokens, autojunk=False).get_opcodes()
    for operation, position, _, start, end in edits:
        for token in tokens[start:end] if operation == "insert" and position else ():
            if not _BARE_MARKS.fullmatch(token[0]):
                break
            marks += map(Mark, token[0].split(","))
            text = text[: token.start()] + " " * len(token[0]) + text[token.end() :]
    return Sentence(" ".join(text.split()), shown.marks + marks)


class CitationFinder:
    """Looks for the citations of one answer in its rendering."""

    def __init__(self, answer: Answer, reader: TextReader, written: Reading, rendering: Reading) -> None:
        self._answer = answer
        self._reader = reader
        self._written_list = {entry.number: entry for entry in written.entries}
        self._shown_list = {entry.number: entry for entry in rendering.entries}
        self._rendering = rendering
        self._listed_sources = {source for entry in rendering.entries for source in entry.sources}
        has_marks = any(sentence.marks for sentence in rendering.sentences if not sentence.is_entry)
        self._moves_citations_to_list = not has_marks and not written.entries

    @cached_property
    def _whole(self) -> Sentence:
        sentences = self._rendering.sentences
        marks = [mark for sentence in sentences for mark in sentence.marks]
        return Sentence("\n".join(sentence.text for sentence in sentences), marks)

    def find_in_sentence(self, mark: Mark, siblings: list[Mark], shown: Sentence | None) -> CitationResult:
        """Return the fate of one of a sentence's marks, which are `siblings`, in what was shown for that sentence."""
        result = self._find(mark, siblings, shown) if shown else CitationResult(Fate.DROPPED)
        if result.fate is Fate.DROPPED and shown and (self._moves_citations_to_list or self._answer.is_json):
            return self.find_anywhere(mark, siblings)
        return result

    def find_anywhere(self, mark: Mark, siblings: list[Mark]) -> CitationResult:
        """Return the fate of a citation that has no place of its own in the rendering."""
        if self._source_in_answer(mark) in self._listed_sources:
            return CitationResult(Fate.KEPT)
        result = self._find(mark, siblings, self._whole)
        return CitationResult(Fate.DROPPED) if result.fate is Fate.CHANGED else result

    def find_link(self, link: Link, rendered: str) -> Fate:
        """Return the fate of a link. Its words are enough, since the visible text of a page has no addresses."""
        if link.address in unescape(rendered) or _has_words(self._whole, link.words):
            return Fate.KEPT
        source = self._reader.find_source(link.address)
        if source and self.find_anywhere(Mark(source), []).fate is Fate.KEPT:
            return Fate.KEPT
        return Fate.UNCLEAR if self._whole.marks or self._shown_list else Fate.DROPPED

    def list_lost_entries(self) -> list[str]:
        """Return the sources in the answer's own list that the rendering gives nowhere."""
        if not self._written_list:
            return []
        linked = {self._source_in_rendering(mark) for mark in self._whole.marks}
        lost = []
        for entry in self._written_list.values():
            unlisted = [source for source in entry.sources if source not in self._listed_sources | linked]
            lost += [source for source in unlisted if not self._is_named(Mark(source), self._whole)]
            if not entry.sources and find_tokens(entry.text) and not _has_words(self._whole, entry.text):
                lost.append(entry.text)
        return lost

    def _find(self, mark: Mark, siblings: list[Mark], shown: Sentence) -> CitationResult:
        if any(self._is_same(mark, other) for other in shown.marks) or self._is_named(mark, shown):
            return CitationResult(Fate.KEPT)
        if any(mark in _split_run_together(other, siblings) for other in shown.marks):
            return CitationResult(Fate.KEPT)
        for other in shown.marks:
            if not any(self._is_same(sibling, other) for sibling in siblings):
                source = self._source_in_rendering(other)
                is_unexplained = not source and other.label.isdecimal()
                if is_unexplained and (not mark.label.isdecimal() or other.label in self._shown_list):
                    return CitationResult(Fate.UNCLEAR, other.label)
                return CitationResult(Fate.CHANGED, source or other.label)
        return CitationResult(Fate.DROPPED)

    def _is_same(self, mark: Mark, shown: Mark) -> bool:
        """Return whether a mark of the rendering leads to the source that a mark of the answer does."""
        source = self._source_in_answer(mark)
        shown_source = self._source_in_rendering(shown)
        if source and shown_source:
            return source == shown_source
        entry = self._written_list.get(mark.label)
        shown_entry = self._shown_list.get(shown.label)
        if entry and shown_entry and entry.text == shown_entry.text:
            return True
        if shown.label.isdecimal() and not mark.label.isdecimal() and not shown_entry:
            return source is not None and source == self._source_by_ref(shown.label)
        return mark.label.casefold() == shown.label.casefold()

    def _is_named(self, mark: Mark, shown: Sentence) -> bool:
        """Return whether a text gives a mark's source in words."""
        source_id = self._source_in_answer(mark)
        if source_id and any(source_id in self._reader.list_named_sources(line) for line in shown.text.splitlines()):
            return True
        source = self._answer.sources.find(source_id) if source_id else None
        titles = [entry.title for entry in source.entries] if source else []
        titles += [offered.title for offered in self._answer.case.sources if offered.id == source_id]
        # A title of one word, such as "Refunds", is as likely to be the sentence's own word.
        names = [mark.label, source_id, *(title for title in titles if title and " " in title)]
        return any(name and not name.isdecimal() and _has_words(shown, name) for name in names)

    def _source_in_answer(self, mark: Mark) -> str | None:
        if mark.target or mark.label in self._written_list:
            return mark.target or _only_source(self._written_list[mark.label])
        return self._source_by_ref(mark.label)

    def _source_in_rendering(self, mark: Mark) -> str | None:
        """Return the source that the rendering itself gives for a mark: by its link, its list or its name."""
        if mark.target or mark.label in self._shown_list:
            return mark.target or _only_source(self._shown_list[mark.label])
        return self._reader.find_source(mark.label)

    def _source_by_ref(self, ref: str) -> str | None:
        source = self._answer.sources.find(ref)
        return source.id if source else None


def _split_run_together(shown: Mark, marks: list[Mark]) -> list[Mark]:
    """Return the neighbouring marks whose numbers make up a shown one, as `[1][2]` make up `¹²`, or else none."""
    for start in range(len(marks)):
        for end in range(start + 2, min(start + len(shown.label), len(marks)) + 1):
            if "".join(mark.label for mark in marks[start:end]) == shown.label:
                return marks[start:end]
    return []


def _only_source(entry: Entry) -> str | None:
    return entry.sources[0] if len(entry.sources) == 1 else None


def _has_words(text: Sentence, words: str) -> bool:
    """Return whether a text has these words in a row, and not as the start of a longer id."""
    tokens = Sentence(words).tokens
    folded = text.text.casefold()
    if not all(token in folded for token in tokens):  # This mostly saves compiling a pattern.
        return False
    pattern = r"[\W_]*".join(map(re.escape, tokens))
    return bool(re.search(rf"(?<![a-z\d]){pattern}(?![a-z\d]|[-_][a-z\d])", folded))
