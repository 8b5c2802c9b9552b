"""`text.*`: what the answer says, letter by letter."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, TextCheck, composed, excerpt, failed
from evalgate.model import canonical
from evalgate.model.record import Problem
from evalgate.model.values import Count, Pattern, Several, Text, Verbatim

Phrase = Annotated[Text, Field(min_length=1)]


class Contains(TextCheck):
    """One of `all` is absent, every one of `any` is absent, or one of `none` is present."""

    name = "text.contains"
    needs_one_of = ("all", "any", "none")

    all: Several[Phrase] = ()
    any: Several[Phrase] = ()
    none: Several[Phrase] = ()
    ignore_case: bool = False

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        text, where = self.read(answer)
        folded = text.casefold() if self.ignore_case else text
        yield PASSED
        if missing := [phrase for phrase in self.all if self._form(phrase) not in folded]:
            yield failed(f"does not contain {_quoted(missing)}", where=where, found=excerpt(text))
        if self.any and not any(self._form(phrase) in folded for phrase in self.any):
            yield failed(f"contains none of {_quoted(self.any)}", where=where, found=excerpt(text))
        if self.none:
            readings = [self._form(reading) for reading in self.readings(answer, text, where)]
            if present := [phrase for phrase in self.none if any(self._form(phrase) in one for one in readings)]:
                yield failed(f"contains {_quoted(present)}", where=where, found=excerpt(text))

    def _form(self, text: str) -> str:
        return composed(text).casefold() if self.ignore_case else composed(text)


class Equals(TextCheck):
    """The text is not `value`."""

    name = "text.equals"

    value: Verbatim
    """Text, or any JSON, which is compared as JSON."""
    ignore_case: bool = False
    trim: bool = True
    """Ignore white space at both ends."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        text, where = self.read(answer)
        expected = self.value if isinstance(self.value, str) else canonical.text(self.value)
        same = self._form(text) == self._form(composed(expected))
        if not same and not isinstance(self.value, str) and not answer.json_fault:
            same = _same_json(patterns.select(self.field or "@", answer.data), self.value)
        return [PASSED if same else failed(f"is not “{excerpt(expected)}”", where=where, found=excerpt(text))]

    def _form(self, text: str) -> str:
        text = text.strip() if self.trim else text
        return text.casefold() if self.ignore_case else text


def _same_json(one: Any, other: Any) -> bool:
    """As JSON has it: 1 is 1.0, and is not true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same_json(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same_json, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


class Regex(TextCheck):
    """A `match` pattern is found nowhere, or a `forbid` pattern is found."""

    name = "text.regex"
    needs_one_of = ("match", "forbid")

    match: Several[Pattern] = ()
    forbid: Several[Pattern] = ()
    ignore_case: bool = False

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        text, where = self.read(answer)
        yield PASSED
        for pattern in self.match:
            if not patterns.search(composed(pattern), text, self.ignore_case):
                yield failed(f"nothing matches `{pattern}`", where=where, found=excerpt(text))
        readings = self.readings(answer, text, where)
        for pattern in self.forbid:
            for reading in readings:
                if found := patterns.search(composed(pattern), reading, self.ignore_case):
                    yield failed(
                        f"“{excerpt(found[0], 60)}” matches the forbidden `{pattern}`",
                        where=f"{where}, character {found.start() + 1}",
                        found=excerpt(reading[max(found.start() - 40, 0) : found.end() + 40]),
                    )
                    break

    def doubts(self) -> Iterator[str]:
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
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        yield from super().conflicts(written)
        low, high = written.get("min"), written.get("max")
        if isinstance(low, int) and isinstance(high, int) and low > high:
            yield ("min",), "is above `max`, so nothing could pass. Swap them."

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        text, where = self.read(answer)
        if len(text) < self.min:
            return [failed(f"has {len(text)} characters, under the least of {self.min}", where=where)]
        if self.max is not None and len(text) > self.max:
            return [failed(f"has {len(text)} characters, over the limit of {self.max}", where=where)]
        return [PASSED]


def _quoted(phrases: Iterable[str]) -> str:
    return ", ".join(f"“{excerpt(phrase, 60)}”" for phrase in phrases)
