"""Checks on how the parts of an answer hang together."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, TextCheck, composed, excerpt, failed
from evalgate.checks.claims import Unreadable
from evalgate.model import canonical
from evalgate.model.values import JmesPath, Name, Several

_DECORATION = (
    r"[\s>#*_\-•【\[]{0,12}(?:(?:\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]{1,3})[.)、．]?\s*)?[*_【\[]{0,3}"
)
_HEADING_END = r"[*_】\]\s]{0,6}(?:[:：][*_]{0,3}|(?<=[】\]])|#*$)"
_RANKED = re.compile(r"\s*(#+)\s")


class Sections(TextCheck):
    """A required section is missing or empty. It begins with its name, as a heading or before a colon."""

    name = "text.sections"

    required: Annotated[Several[Name], Field(min_length=1)]
    ordered: bool = False
    """They must also come in this order."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if answer.boundary:
            return
        text, where = self.read(answer)
        lines = [line for line in text.splitlines() if line.strip()]
        starts = {name: _start(name, lines) for name in self.required}
        found = {start[0]: name for name, start in starts.items() if start}
        yield PASSED
        for name, start in starts.items():
            if not start:
                yield failed(f"has no section “{name}”", where=where)
            elif not start[1].strip() and _ends_at_once(start[0], lines, found):
                yield failed(f"the section “{name}” is empty", where=where)
        if self.ordered and list(found) != sorted(found):
            yield failed(f"the sections come in the order {', '.join(found[n] for n in sorted(found))}", where=where)


def _start(name: str, lines: list[str]) -> tuple[int, str] | None:
    """The line on which a section begins, and the rest of that line."""
    heading = re.compile(_DECORATION + re.escape(composed(name)) + _HEADING_END, re.IGNORECASE)
    return next(((n, line[found.end() :]) for n, line in enumerate(lines) if (found := heading.match(line))), None)


def _ends_at_once(start: int, lines: list[str], sections: dict[int, str]) -> bool:
    if start + 1 == len(lines) or start + 1 in sections:
        return True
    own, following = _RANKED.match(lines[start]), _RANKED.match(lines[start + 1])
    return bool(own and following and len(following[1]) <= len(own[1]))


class Implies(Check):
    """`when` holds and `then` does not. A JMESPath holds unless it gives false, null or something empty."""

    name = "output.condition"

    when: JmesPath
    then: JmesPath
    each: JmesPath | None = None
    """Hold each item of this list to the condition, in place of the whole output."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        items = patterns.select(self.each, answer.data) if self.each else [answer.data]
        if items is None and answer.boundary:
            return
        if not isinstance(items, list):
            raise Unreadable(f"the output has no list `{self.each}`")
        for n, item in enumerate(items):
            if not _holds(patterns.select(self.when, item)):
                continue
            if _holds(patterns.select(self.then, item)):
                yield PASSED
            else:
                where, found = f"{self.each}[{n}]" if self.each else "output", excerpt(canonical.text(item))
                yield failed(f"`{self.when}` holds, and `{self.then}` does not", where=where, found=found)


def _holds(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else type(value) in (int, float) or bool(value)
