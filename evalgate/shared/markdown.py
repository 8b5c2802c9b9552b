"""Builds Markdown tables, lists and code blocks in which a user's or a model's text stays plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from evalgate.shared import phrases
from evalgate.shared.phrases import truncate

MAX_ROWS = 100
"""The most rows of a table, or items of a list, that are shown."""
_MAX_INLINE_LENGTH = 1000
_MAX_BLOCK_LENGTH = 3000

_SPECIAL_CHARACTER = re.compile(
    r"""
    [\\`*\[\]<>|~&$@!\#]            # Markup, HTML, mathematics, mentions and links to issues.
    | (?<![^\W_])_ | _(?![^\W_])    # An underscore at the edge of a word. One inside a word is harmless.
    | :(?=//) | (?<=www)\.          # What would make "https://host" or "www.host" a link.
    """,
    re.VERBOSE,
)
# Where a backslash must go so that a line does not start a nested list or a heading: in "1. ", or before "-", "+", "=".
_BLOCK_MARKER = re.compile(r"^(?:\d+(?=[.)] )|(?=[-+=]))")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table with every cell escaped."""
    divider = "|" + "---|" * len(header)
    return "\n".join([_format_row(header), divider, *map(_format_row, rows)])


def truncated_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield a table of the first rows, then a sentence that counts the rest. With no rows, yield nothing."""
    if rows:
        yield table(header, rows[:MAX_ROWS])
    if len(rows) > MAX_ROWS:
        yield f"Left out: {len(rows) - MAX_ROWS} more. The JSON report lists all."


def bullets(lines: Sequence[str]) -> str:
    """Return a bulleted list of the first lines, escaped. A last item counts any that were left out."""
    items = [_BLOCK_MARKER.sub(r"\g<0>\\", escape_markdown(line)) for line in lines[:MAX_ROWS]]
    if len(lines) > MAX_ROWS:
        items.append(f"and {len(lines) - MAX_ROWS} more")
    return "\n".join(f"- {item}" for item in items)


def escape_markdown(text: str) -> str:
    """Return text as one line of limited length, with a backslash before whatever Markdown would act on."""
    one_line = " ".join(phrases.printable(truncate(text, _MAX_INLINE_LENGTH)).split())
    return _SPECIAL_CHARACTER.sub(r"\\\g<0>", one_line)


def code_block(text: str, language: str = "text") -> str:
    """Return text of limited length as a code block, with a fence that is longer than any backticks inside it."""
    text = phrases.printable(truncate(text, _MAX_BLOCK_LENGTH))
    longest_backticks = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_backticks + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _format_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escape_markdown, cells))} |"
