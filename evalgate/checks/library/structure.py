"""Defines two checks on an answer's structure: `text.sections` for prose, and `output.condition` for JSON.

Each check's docstring is shown to users, and says when it fails.
"""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer, walk_leaves
from evalgate.checks.base import PASSED, Check, Observation, TextCheck, describe_place, excerpt, failed
from evalgate.checks.claims import WrongShapeError
from evalgate.model import canonical
from evalgate.model.plain_text import to_plain_text
from evalgate.model.values import JmesPath, Name, OneOrMany

# What may come before a section's name: markup and numbering, as in `## 2.1 **` or `一、【`.
_BEFORE_NAME = r"[\W_]{0,12}(?:(?:\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]{1,3})[.)、]?\s*)?[*_【\[]{0,3}"
# What must come after it: any closing markup, and then a colon, a closing bracket or the end of the line.
_AFTER_NAME = r"[*_】\]\s]{0,6}(?::[*_]{0,3}|(?<=[】\]])|#*$)"
# A Markdown heading. The length of group 1 is its level.
_MARKDOWN_HEADING = re.compile(r"\s*(#+)\s")
# A comparison with something in double quotes, such as `status == "ok"`.
_COMPARISON_WITH_DOUBLE_QUOTES = re.compile(r'[=!]=\s*"')


class _SectionStart(NamedTuple):
    """A line that begins with the name of a section."""

    name: str
    rest_of_line: str


class Sections(TextCheck):
    """A required section is missing or empty. A section begins with its name, as a heading or before a colon."""

    name = "text.sections"

    required: Annotated[OneOrMany[Name], Field(min_length=1)]
    """The names of the sections."""
    ordered: bool = False
    """Whether the sections must also come in the order of `required`."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each missing or empty section. An escalation or abstention is exempt."""
        if answer.escalates_or_abstains:
            return
        text, where = self.read(answer)
        lines = [line for line in to_plain_text(text, keep_markup=True).splitlines() if _has_words(line)]
        starts = _find_section_starts(self.required, lines)
        filled: list[str] = []
        for index, start in sorted(starts.items()):
            # A table of contents names a section too, with nothing under it.
            if start.name not in filled and (_has_words(start.rest_of_line) or _has_body(index, lines, starts)):
                filled.append(start.name)
        yield PASSED
        present = {start.name for start in starts.values()}
        for name in self.required:
            if name not in present:
                yield failed(f"{describe_place(where)} has no section “{name}”", where=where)
            elif name not in filled:
                yield failed(f"the section “{name}” is empty", where=where)
        if self.ordered and filled != sorted(filled, key=self.required.index):
            yield failed(f"the sections are in the wrong order: {', '.join(filled)}", where=where)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _find_section_starts(names: Iterable[str], lines: list[str]) -> dict[int, _SectionStart]:
    """Return the lines on which one of the named sections begins, by their index."""
    starts = {}
    for name in names:
        plain_name = to_plain_text(name, keep_markup=True)
        heading = re.compile(_BEFORE_NAME + re.escape(plain_name) + _AFTER_NAME, re.IGNORECASE)
        for index, line in enumerate(lines):
            match = heading.match(line)
            if match:
                starts[index] = _SectionStart(name, line[match.end() :])
    return starts


def _has_body(start: int, lines: list[str], section_starts: Container[int]) -> bool:
    """Return whether words follow line `start` before the next section begins. Those under a deeper heading count."""
    own_heading = _MARKDOWN_HEADING.match(lines[start])
    for index in range(start + 1, len(lines)):
        heading = _MARKDOWN_HEADING.match(lines[index])
        if not heading:
            return index not in section_starts
        is_deeper = own_heading is not None and len(heading[1]) > len(own_heading[1])
        if not is_deeper:
            break
    return False


class Implies(Check):
    """The expression `when` is true of the JSON output, and `then` is not.

    Both are JMESPath expressions, which count as true unless they give false, null or something empty.
    """

    name = "output.condition"

    when: JmesPath
    """The expression that says when the rule applies."""
    then: JmesPath
    """The expression that must then be true."""
    each: JmesPath | None = None
    """The JMESPath of a list. The condition is then tested on each of its items, and not on the whole output."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Test that `then` is true wherever `when` is: of the whole output, or of each item of the list `each`."""
        items = patterns.select(self.each, answer.data) if self.each else [answer.data]
        if items is None and answer.escalates_or_abstains:  # An escalation or abstention need not have the list.
            return
        if not isinstance(items, list):
            raise WrongShapeError(f"the output has no list `{self.each}`")
        for index, item in enumerate(items):
            if not _is_truthy(patterns.select(self.when, item)):
                continue
            if _is_truthy(patterns.select(self.then, item)):
                yield PASSED
            else:
                where = f"{self.each}[{index}]" if self.each else "output"
                found = excerpt(canonical.to_text(item))
                message = f"the output meets the condition `{self.when}`, but not the requirement `{self.then}`"
                yield failed(message, where=where, found=found)

    def list_warnings(self) -> Iterator[str]:
        """Yield a warning if a path compares with double-quoted text, which JMESPath reads as a key."""
        if any(_COMPARISON_WITH_DOUBLE_QUOTES.search(path) for path in (self.when, self.then, self.each or "")):
            yield "in a JMESPath, \"double quotes\" name a key. To compare with text, use 'single quotes'."


def _is_truthy(value: Any) -> bool:
    """Return whether a JSON value contains anything but null, false and blank text.

    So 0 is true, and a list or an object of empty things, such as `[{"source": ""}]`, is not.
    """
    for _, leaf in walk_leaves(value):
        is_blank = isinstance(leaf, str) and not leaf.strip()
        if leaf is not None and leaf is not False and not is_blank:
            return True
    return False
