"""Lines and aligned rows on a terminal. All text passes through `printable`, and none is read as markup."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from evalgate.model.errors import Fault
from evalgate.shared.phrases import printable

Cell = str | tuple[str, str]
"""Text, or text with its style."""

_STYLES = {
    "green": ("PASS", "ACCEPTABLE", "CORRECT_BOUNDARY", "fixed"),
    "yellow": ("REVIEW_REQUIRED", "INCONCLUSIVE", "NOT_MEASURED", "INCOMPLETE", "UNKNOWN", "SKIPPED", "warning"),
    "red": ("BLOCKED", "FAIL", "INVALID", "EXCLUDED", "CRITICAL_WRONG", "MAJOR_WRONG", "ERROR", "error", "regressed"),
}


def state(word: str) -> tuple[str, str]:
    return word, "bold " + next((style for style, words in _STYLES.items() if word in words), "")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here claims that failures were found."""
        raise BrokenPipeError


class Screen:
    def __init__(self, stream: TextIO) -> None:
        plain = not stream.isatty() or bool(os.environ.get("NO_COLOR"))
        self._is_terminal = stream.isatty()
        self._console = _Console(file=stream, color_system=None if plain else "auto", highlight=False)
        self._gap = self._started = False

    def gap(self) -> None:
        """One empty line before whatever comes next, if anything does."""
        self._gap = self._started

    def line(self, *cells: Cell, indent: int = 0, wrap: bool = True) -> None:
        """The last cell wraps under itself, or under the line's start where that would leave too little room."""
        *heads, last = map(_text, cells)
        head = Text(" " * indent) + Text("").join(cell + "  " for cell in heads)
        width = min(self._console.width, 120) if self._is_terminal else self._console.width
        if wrap and head.cell_len > width // 2 and head.cell_len + last.cell_len > width:
            self._print(head)
            head = Text(" " * (indent + 4))
        parts = last.wrap(self._console, max(width - head.cell_len, 20), tab_size=4) if wrap else last.split()
        for n, part in enumerate(parts):
            self._print((Text(" " * head.cell_len) if n else head) + part)

    def rows(self, rows: Iterable[Sequence[Cell]], indent: int = 2) -> None:
        """Every column but the last is aligned."""
        texts = [[_split(cell) for cell in row] for row in rows]
        widths = [min(max(cell_len(text) for text, _ in column), 32) for column in zip(*texts, strict=True)]
        for *heads, last in texts:
            padded = [
                (text + " " * (n - cell_len(text)), style) for (text, style), n in zip(heads, widths, strict=False)
            ]
            self.line(*padded, last, indent=indent)

    def heading(self, *cells: Cell) -> None:
        self.gap()
        self.line(*((cell, "bold") if isinstance(cell, str) else cell for cell in cells))

    def notices(self, notices: Iterable[str]) -> None:
        self.gap()
        for notice in notices:
            self.line(("Note:", "yellow"), notice)

    def next(self, *commands: str) -> None:
        """Never wrapped, so that a command can be copied."""
        self.gap()
        for n, command in enumerate(commands):
            self._print(_text(("      " if n else "Next: ", "bold")) + _text((command, "cyan")))

    def faults(self, faults: Sequence[Fault], kind: str) -> None:
        """One line each where a program may be reading."""
        for fault in faults:
            self.line((f"{kind}:", state(kind)[1]), str(fault), wrap=self._is_terminal)

    def _print(self, text: Text) -> None:
        if self._gap:
            self._console.print()
        text.rstrip()
        if os.environ.get("GITHUB_ACTIONS"):  # Its runner would obey such a line of a model's text.
            text.plain = re.sub(r"(?m)^(\s*):(?=:)", r"\1∶", text.plain).replace("##[", "#＃[")
        self._console.print(text, soft_wrap=True)
        self._gap, self._started = False, True


def _split(cell: Cell) -> tuple[str, str]:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return printable(str(text)), style


def _text(cell: Cell) -> Text:
    return Text.assemble(_split(cell))
