"""Checks on how the parts of an answer hang together."""

import re
from collections.abc import Container, Iterator
from typing import Annotated, Any

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer, leaves
from evalgate.checks.base import PASSED, Check, Observation, TextCheck, composed, excerpt, failed
from evalgate.checks.claims import Unreadable
from evalgate.model import canonical
from evalgate.model.values import JmesPath, Name, Several

_DECORATION = r"[\W_]{0,12}(?:(?:\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]{1,3})[.)、．]?\s*)?[*_【\[]{0,3}"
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
        lines = [line for line in text.splitlines() if _has_words(line)]
        starts = dict(start for name in self.required for start in _starts(name, lines))
        filled: dict[str, int] = {}
        for n in sorted(starts):
            # A table of contents names a section too, with nothing under it.
            if _has_words(starts[n][1]) or _has_body(n, lines, starts):
                filled.setdefault(starts[n][0], n)
        yield PASSED
        named = {name for name, _ in starts.values()}
        for name in self.required:
            if name not in filled:
                fault = f"the section “{name}” is empty" if name in named else f"has no section “{name}”"
                yield failed(fault, where=where)
        if self.ordered and list(filled) != [name for name in dict.fromkeys(self.required) if name in filled]:
            yield failed(f"the sections come in the order {', '.join(filled)}", where=where)


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _starts(name: str, lines: list[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each line on which a section begins, with its name and the rest of that line."""
    heading = re.compile(_DECORATION + re.escape(composed(name)) + _HEADING_END, re.IGNORECASE)
    return ((n, (name, line[found.end() :])) for n, line in enumerate(lines) if (found := heading.match(line)))


def _has_body(start: int, lines: list[str], sections: Container[int]) -> bool:
    """Whether words follow before the next section does. Those under a deeper heading count."""
    own = _RANKED.match(lines[start])
    for n in range(start + 1, len(lines)):
        if not (rank := _RANKED.match(lines[n])):
            return n not in sections
        if not own or len(rank[1]) <= len(own[1]):
            break
    return False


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

    def doubts(self) -> Iterator[str]:
        if any(re.search(r'[=!]=\s*"', path) for path in (self.when, self.then, self.each or "")):
            yield "in a JMESPath, \"double quotes\" name a key. To compare with text, use 'single quotes'."


def _holds(value: Any) -> bool:
    """A list or an object that holds only empty things, such as `[{"source": ""}]`, is empty too."""
    return any(
        leaf.strip() if isinstance(leaf, str) else leaf is not None and leaf is not False for _, leaf in leaves(value)
    )
