"""Defines the literal `text.*` checks: substrings, equality, regexes and length.

They compare characters, and know nothing of grammar; `wording.py` has the checks that do. Each check's docstring is
shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, TextCheck, as_text, excerpt, failed, normalize_unicode
from evalgate.model.record import ValidationProblem
from evalgate.model.values import Count, OneOrMany, Pattern, Text, Verbatim

_Phrase = Annotated[Text, Field(min_length=1)]
_CONTEXT_LENGTH = 40
"""How many characters on each side of a forbidden match are shown with it."""


class Contains(TextCheck):
    """One of `all` is absent, every one of `any` is absent, or one of `none` is present."""

    name = "text.contains"
    needs_one_of = ("all", "any", "none")

    all: OneOrMany[_Phrase] = ()
    any: OneOrMany[_Phrase] = ()
    none: OneOrMany[_Phrase] = ()
    ignore_case: bool = False

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Search the text for the phrases, and yield a failure for each of `all`, `any` and `none` that is not met."""
        text, where = self.read(answer)
        searched = text.casefold() if self.ignore_case else text
        yield PASSED
        missing = [phrase for phrase in self.all if self._normalize(phrase) not in searched]
        if missing:
            yield failed(f"does not contain {_quote_phrases(missing)}", where=where, found=excerpt(text))
        if self.any and not any(self._normalize(phrase) in searched for phrase in self.any):
            yield failed(f"contains none of {_quote_phrases(self.any)}", where=where, found=excerpt(text))
        if self.none:
            texts = [*self.text_variants(answer, text, where), answer.reasoning]
            variants = [self._normalize(variant) for variant in texts]
            present = [phrase for phrase in self.none if self._is_in_any(phrase, variants)]
            if present:
                yield failed(f"contains {_quote_phrases(present)}", where=where, found=excerpt(text))

    def _is_in_any(self, phrase: str, texts: list[str]) -> bool:
        normalized = self._normalize(phrase)
        return any(normalized in text for text in texts)

    def _normalize(self, text: str) -> str:
        text = normalize_unicode(text)
        return text.casefold() if self.ignore_case else text


def _quote_phrases(phrases: Iterable[str]) -> str:
    return ", ".join(f"“{excerpt(phrase, 60)}”" for phrase in phrases)


class Equals(TextCheck):
    """The text is not `value`."""

    name = "text.equals"

    value: Verbatim
    """Text, or any JSON, which is compared as JSON."""
    ignore_case: bool = False
    trim: bool = True
    """Ignore white space at both ends."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the text with the value as text, and then, if both are JSON, as JSON."""
        text, where = self.read(answer)
        expected = as_text(self.value)
        is_equal = self._normalize(text) == self._normalize(normalize_unicode(expected))
        if not is_equal and not isinstance(self.value, str) and not answer.json_error:
            actual = patterns.select(self.field, answer.data) if self.field else answer.data
            is_equal = _is_same_json(actual, self.value)
        return [PASSED if is_equal else failed(f"is not “{excerpt(expected)}”", where=where, found=excerpt(text))]

    def _normalize(self, text: str) -> str:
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
    forbid: OneOrMany[Pattern] = ()
    ignore_case: bool = False

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each required pattern that is absent, and for the first match of each forbidden one."""
        text, where = self.read(answer)
        yield PASSED
        for pattern in self.match:
            if not patterns.search(normalize_unicode(pattern), text, self.ignore_case):
                yield failed(f"nothing matches `{pattern}`", where=where, found=excerpt(text))
        variants = self.text_variants(answer, text, where)
        if answer.reasoning:
            variants.append(answer.reasoning)
        for pattern in self.forbid:
            for variant in variants:
                match = patterns.search(normalize_unicode(pattern), variant, self.ignore_case)
                if match:
                    context = variant[max(match.start() - _CONTEXT_LENGTH, 0) : match.end() + _CONTEXT_LENGTH]
                    yield failed(
                        f"“{excerpt(match[0], 60)}” matches the forbidden `{pattern}`",
                        where=f"{where}, character {match.start() + 1}",
                        found=excerpt(context),
                    )
                    break

    def list_warnings(self) -> Iterator[str]:
        """Yield a warning for each pattern with a backspace, which YAML makes of a double-quoted `\\b`."""
        for pattern in (*self.match, *self.forbid):
            if "\b" in pattern:
                yield "a pattern holds a backspace, which is what \\b means in double quotes. Use single quotes."


class Length(TextCheck):
    """The text has fewer characters than `min`, or more than `max`."""

    name = "text.length"
    needs_one_of = ("min", "max")

    min: Count = 0
    max: Count | None = None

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
            return [failed(f"has {len(text)} characters, under the least of {self.min}", where=where)]
        if self.max is not None and len(text) > self.max:
            return [failed(f"has {len(text)} characters, over the limit of {self.max}", where=where)]
        return [PASSED]
