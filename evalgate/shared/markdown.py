"""Puts text into Markdown so that it stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from evalgate.shared import phrases
from evalgate.shared.phrases import cut

ROWS = 100
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$@!#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)] )|(?=[-+=]))")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def first_rows(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        yield table(header, rows[:ROWS])
    if len(rows) > ROWS:
        yield f"Left out: {len(rows) - ROWS} more. The JSON report lists all."


def bullets(lines: Sequence[str]) -> str:
    shown = [_OPENS_A_BLOCK.sub(r"\g<0>\\", escaped(line)) for line in lines[:ROWS]]
    return "\n".join(f"- {line}" for line in shown + [f"and {len(lines) - ROWS} more"] * (len(lines) > ROWS))


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", " ".join(phrases.printable(cut(text, 1000)).split()))


def fenced(text: str, language: str = "text") -> str:
    text = phrases.printable(cut(text, 3000))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
