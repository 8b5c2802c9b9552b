"""Defines the `text.*` checks for phrases, equality, regexes and length.

They know nothing of grammar; `wording.py` has the checks that do. Each check's docstring is shown to users, and says
when it fails.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any

import regex
from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import (
    PASSED,
    Observation,
    TextCheck,
    as_text,
    describe_place,
    excerpt,
    failed,
    normalize_unicode,
    unsure,
)
from evalgate.checks.containing.search import SearchedText, is_plainly_in
from evalgate.checks.phrases.presence import Presence
from evalgate.model.plain_text import to_plain_text
from evalgate.model.record import ValidationProblem
from evalgate.model.values import Count, OneOrMany, Pattern, Text, Verbatim

_Phrase = Annotated[Text, Field(min_length=1)]
_CONTEXT_LENGTH = 40
"""How many characters on each side of a forbidden match are shown with it."""
_to_plain_text = lru_cache(maxsize=64)(to_plain_text)  # All the patterns for one answer share its plain form.


class Contains(TextCheck):
    """The text lacks a phrase in `all`, has none of those in `any`, or has one of those in `none`.

    Phrases match whole words, and numbers by their value. Typography and markup do not count.
    """

    name = "text.contains"
    needs_one_of = ("all", "any", "none")

    all: OneOrMany[_Phrase] = ()
    """Phrases that must all appear."""
    any: OneOrMany[_Phrase] = ()
    """Phrases of which at least one must appear."""
    none: OneOrMany[_Phrase] = ()
    """Phrases that must not appear."""
    ignore_case: bool = False
    """Whether letter case is ignored."""
    literal: bool = False
    """Look for exactly these characters, even inside a word or a number."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each of `all`, `any` and `none` that is not met, and an UNKNOWN where that is unclear."""
        text, where = self.read(answer)
        yield PASSED
        needs_search = [phrase for phrase in self.all if not is_plainly_in(text, phrase)]
        if needs_search or self.any:
            yield from self._check_required(needs_search, self.text_variants(answer, text, where), where)
        if self.none:
            yield from self._check_forbidden(self.text_variants(answer, text, where), where)
            if answer.reasoning:
                yield from self._check_forbidden([answer.reasoning], "reasoning")

    def _check_required(self, phrases: list[str], variants: list[str], where: str) -> Iterator[Observation]:
        text = variants[0]
        find = self._build_finder([text] if self.literal else variants, is_forbidden=False)
        presences = {phrase: find(phrase) for phrase in phrases}
        missing = _select(presences, Presence.ABSENT)
        if missing:
            message = f"{describe_place(where)} does not contain {_quote_phrases(missing)}"
            yield failed(message, where=where, found=excerpt(text))
        yield from _report_unsure(presences, where, text)
        if self.any:
            presences = {phrase: find(phrase) for phrase in self.any}
            best = max(presences.values())
            if best is Presence.ABSENT:
                message = f"{describe_place(where)} contains none of {_quote_phrases(self.any)}, and needs one"
                yield failed(message, where=where, found=excerpt(text))
            elif best is Presence.UNSURE:
                yield from _report_unsure(presences, where, text)

    def _check_forbidden(self, variants: list[str], where: str) -> Iterator[Observation]:
        find = self._build_finder(variants, is_forbidden=True)
        presences = {phrase: find(phrase) for phrase in self.none}
        present = _select(presences, Presence.PRESENT)
        if present:
            message = f"{describe_place(where)} contains {_quote_phrases(present)}, which is forbidden"
            yield failed(message, where=where, found=excerpt(variants[0]))
        yield from _report_unsure(presences, where, variants[0])

    def _build_finder(self, texts: list[str], *, is_forbidden: bool) -> Callable[[str], Presence]:
        """Return a function that tells whether any of the texts contains a phrase."""
        if self.literal:
            folded_texts = [self._fold(text) for text in texts]

            def find_literally(phrase: str) -> Presence:
                folded = self._fold(phrase)
                return Presence.PRESENT if any(folded in text for text in folded_texts) else Presence.ABSENT

            return find_literally
        searched = [SearchedText(text, ignore_case=self.ignore_case) for text in texts]
        return lambda phrase: max(text.find(phrase, is_forbidden=is_forbidden) for text in searched)

    def _fold(self, text: str) -> str:
        text = normalize_unicode(text)
        return text.casefold() if self.ignore_case else text


def _select(presences: dict[str, Presence], wanted: Presence) -> list[str]:
    return [phrase for phrase, presence in presences.items() if presence is wanted]


def _report_unsure(presences: dict[str, Presence], where: str, text: str) -> Iterator[Observation]:
    doubtful = _select(presences, Presence.UNSURE)
    if doubtful:
        message = (
            f"{describe_place(where)} has something close to {_quote_phrases(doubtful)}. "
            "A person must say whether it is the same"
        )
        yield unsure(message, where=where, found=excerpt(text))


def _quote_phrases(phrases: Iterable[str]) -> str:
    return ", ".join(f"“{excerpt(phrase, 60)}”" for phrase in phrases)


class Equals(TextCheck):
    """The text does not equal `value`."""

    name = "text.equals"

    value: Verbatim
    """Text, or any JSON, which is compared as JSON."""
    ignore_case: bool = False
    """Whether letter case is ignored."""
    trim: bool = True
    """Ignore white space at both ends."""
    literal: bool = False
    """Let typography count too, such as a curly apostrophe or a no-break space."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the text with the value as text, and then, if both are JSON, as JSON."""
        text, where = self.read(answer)
        expected = as_text(self.value)
        is_equal = self._normalize(text) == self._normalize(normalize_unicode(expected))
        if not is_equal and not isinstance(self.value, str) and not answer.json_error:
            actual = patterns.select(self.field, answer.data) if self.field else answer.data
            is_equal = _is_same_json(actual, self.value)
        if is_equal:
            return [PASSED]
        message = f"{describe_place(where)} is not “{excerpt(expected)}”, which is the expected value"
        return [failed(message, where=where, found=excerpt(text))]

    def _normalize(self, text: str) -> str:
        if not self.literal:
            text = to_plain_text(text, keep_markup=True)
        if self.trim:
            text = text.strip()
        return text.casefold() if self.ignore_case else text


def _is_same_json(left: Any, right: Any) -> bool:
    """Return whether two values are equal as JSON, in which 1 equals 1.0 but not true."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_is_same_json(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_is_same_json, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


class Regex(TextCheck):
    """A `match` pattern is found nowhere, or a `forbid` pattern is found."""

    name = "text.regex"
    needs_one_of = ("match", "forbid")

    match: OneOrMany[Pattern] = ()
    """Regular expressions that must each be found."""
    forbid: OneOrMany[Pattern] = ()
    """Regular expressions that must not be found."""
    ignore_case: bool = False
    """Whether letter case is ignored."""
    literal: bool = False
    """Search only the text as it is written, and not also without its typography and markup."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each required pattern that is absent, and for the first match of each forbidden one."""
        text, where = self.read(answer)
        yield PASSED
        for pattern in self.match:
            if not self._matches(normalize_unicode(pattern), text):
                message = f"nothing in {describe_place(where)} matches the required pattern `{pattern}`"
                yield failed(message, where=where, found=excerpt(text))
        if not self.forbid:
            return
        variants = self.text_variants(answer, text, where)
        for pattern in self.forbid:
            failure = self._find_forbidden(pattern, variants, where)
            if not failure and answer.reasoning:
                failure = self._find_forbidden(pattern, [answer.reasoning], "reasoning")
            if failure:
                yield failure

    def _matches(self, pattern: str, text: str) -> bool:
        if patterns.search(pattern, text, self.ignore_case):
            return True
        if self.literal or _describes_format(pattern):
            return False
        return bool(patterns.search(pattern, to_plain_text(text), self.ignore_case))

    def _find_forbidden(self, pattern: str, variants: list[str], where: str) -> Observation | None:
        """Return a failure for the first match of a forbidden pattern, as the text is written or in its plain form."""
        composed = normalize_unicode(pattern)
        for text in variants:
            match = patterns.search(composed, text, self.ignore_case)
            if match:
                return _report_match(pattern, match, f"{where}, character {match.start() + 1}")
            plain = text if self.literal else _to_plain_text(text)
            match = None if plain == text else patterns.search_words(composed, plain, self.ignore_case)
            if match:
                return _report_match(pattern, match, where)
        return None

    def list_warnings(self) -> Iterator[str]:
        """Yield a warning for each pattern with a backspace, which YAML makes of a double-quoted `\\b`."""
        for pattern in (*self.match, *self.forbid):
            if "\b" in pattern:
                yield "a pattern contains a backspace, which is what \\b means in double quotes. Use single quotes."


def _report_match(pattern: str, match: regex.Match[str], where: str) -> Observation:
    context = match.string[max(match.start() - _CONTEXT_LENGTH, 0) : match.end() + _CONTEXT_LENGTH]
    message = f"the text “{excerpt(match[0], 60)}” matches the forbidden pattern `{pattern}`"
    return failed(message, where=where, found=excerpt(context))


@lru_cache(maxsize=4096)
def _describes_format(pattern: str) -> bool:
    """Return whether a pattern has an anchor or a negative lookaround. `^\\d+$` must not be met by "**5**"."""
    return any(re.findall(r"(\\[AZz]|[\^$]|\(\?<?!)|\\.|\[\^", pattern))


class Length(TextCheck):
    """The text has fewer characters than `min`, or more than `max`."""

    name = "text.length"
    needs_one_of = ("min", "max")

    min: Count = 0
    """The fewest characters allowed."""
    max: Count | None = None
    """The most characters allowed."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield the problems of any text check, and one if `min` is above `max`."""
        yield from super().find_conflicts(written)
        minimum = written.get("min")
        maximum = written.get("max")
        if isinstance(minimum, int) and isinstance(maximum, int) and minimum > maximum:
            yield ("min",), "is above `max`, so nothing could pass. Swap them."

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the number of characters with both limits."""
        text, where = self.read(answer)
        if len(text) < self.min:
            message = f"{describe_place(where)} has {len(text)} characters, but needs at least {self.min}"
            return [failed(message, where=where)]
        if self.max is not None and len(text) > self.max:
            message = f"{describe_place(where)} has {len(text)} characters, over the limit of {self.max}"
            return [failed(message, where=where)]
        return [PASSED]
