"""Prints lines, headings and aligned rows in a terminal.

The text may come from a user or a model, so none of it is read as markup, and control characters are escaped.
"""

import os
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from evalgate.model.errors import InputProblem
from evalgate.model.verdict import Verdict
from evalgate.shared.phrases import format_status, printable

Cell = str | tuple[str, str]
"""One piece of a line: plain text, or text with a rich style such as `("PASS", "bold green")`."""

_MAX_LINE_WIDTH = 120
_MAX_COLUMN_WIDTH = 32
_MIN_WRAP_WIDTH = 20

_WORDS_BY_COLOUR = {
    "green": ("PASS", "ACCEPTABLE", "CORRECT_BOUNDARY", "fixed"),
    "yellow": ("REVIEW_REQUIRED", "INCONCLUSIVE", "NOT_MEASURED", "INCOMPLETE", "UNKNOWN", "SKIPPED", "warning"),
    "red": ("BLOCKED", "FAIL", "INVALID", "EXCLUDED", "CRITICAL_WRONG", "MAJOR_WRONG", "ERROR", "error", "regressed"),
}


def status_cell(word: str) -> tuple[str, str]:
    """Return a cell that shows a verdict or a status in bold, and in its colour if it has one.

    A status gets its name for people. The three verdicts stay as they are, since people and scripts look for them.
    """
    text = word if isinstance(word, Verdict) else format_status(word)
    for colour, words in _WORDS_BY_COLOUR.items():
        if word in words:
            return text, f"bold {colour}"
    return text, "bold"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Raise the error. Rich would exit with status 1, which here means that failures were found."""
        raise BrokenPipeError


class Screen:
    """Writes a command's output to a stream. Colour is used only in a terminal, and only if NO_COLOR is not set."""

    def __init__(self, stream: TextIO) -> None:
        self._is_terminal = stream.isatty()
        use_colour = self._is_terminal and not os.environ.get("NO_COLOR")
        self._console = _Console(file=stream, color_system="auto" if use_colour else None, highlight=False)
        self._has_printed = False
        self._gap_is_pending = False

    @property
    def width(self) -> int:
        """Return the number of columns at which lines wrap."""
        return min(self._console.width, _MAX_LINE_WIDTH) if self._is_terminal else self._console.width

    def gap(self) -> None:
        """Ask for one empty line before the next output. None is printed at the very start or end."""
        self._gap_is_pending = self._has_printed

    def line(self, *cells: Cell, indent: int = 0, wrap: bool = True) -> None:
        """Print cells on one line, two spaces apart.

        A long last cell wraps under itself. If the other cells leave it too little room, it starts on a new line.
        """
        *first_texts, last_text = map(_to_rich_text, cells)
        prefix = Text(" " * indent) + Text("").join(text + "  " for text in first_texts)
        width = self.width
        if wrap and prefix.cell_len > width // 2 and prefix.cell_len + last_text.cell_len > width:
            self._print(prefix)
            prefix = Text(" " * (indent + 4))
        if wrap:
            parts = last_text.wrap(self._console, max(width - prefix.cell_len, _MIN_WRAP_WIDTH), tab_size=4)
        else:
            parts = last_text.split()
        for part in parts:
            self._print(prefix + part)
            prefix = Text(" " * prefix.cell_len)

    def rows(self, rows: Iterable[Sequence[Cell]], indent: int = 2) -> None:
        """Print rows as a table, in which every column but the last is padded to one width."""
        table = [[_text_and_style(cell) for cell in row] for row in rows]
        widths = [_column_width(column) for column in zip(*table, strict=True)]
        for *first_cells, last_cell in table:
            padded = [
                (text + " " * (width - cell_len(text)), style)
                for (text, style), width in zip(first_cells, widths, strict=False)
            ]
            self.line(*padded, last_cell, indent=indent)

    def heading(self, *cells: Cell) -> None:
        """Print a heading after an empty line. A cell with no style of its own is bold."""
        self.gap()
        self.line(*((cell, "bold") if isinstance(cell, str) else cell for cell in cells))

    def notices(self, notices: Iterable[str]) -> None:
        """Print each notice after the word "Note:"."""
        self.gap()
        for notice in notices:
            self.line(("Note:", "yellow"), notice)

    def next_commands(self, *commands: str) -> None:
        """Print the commands to run next. They are never wrapped, so that they can be copied."""
        self.gap()
        label = "Next: "
        for command in commands:
            self._print(_to_rich_text((label, "bold")) + _to_rich_text((command, "cyan")))
            label = " " * len(label)

    def problems(self, problems: Sequence[InputProblem], kind: str) -> None:
        """Print problems with the input, each after its `kind`: "error" or "warning".

        Outside a terminal a program may be reading, so each stays on one line.
        """
        _, style = status_cell(kind)
        for problem in problems:
            self.line((f"{kind}:", style), str(problem), wrap=self._is_terminal)

    def _print(self, text: Text) -> None:
        """Print one finished line, after the empty line that `gap` asked for."""
        if self._gap_is_pending:
            self._console.print()
        text.rstrip()
        if os.environ.get("GITHUB_ACTIONS"):
            text.plain = _disarm_workflow_commands(text.plain)
        self._console.print(text, soft_wrap=True)
        self._gap_is_pending = False
        self._has_printed = True


def _disarm_workflow_commands(text: str) -> str:
    """Swap in look-alike characters where GitHub's runner would obey a model's text, as in `::error` or `##[error]`."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1∶", text).replace("##[", "#＃[")


def _column_width(column: Iterable[tuple[str, str]]) -> int:
    """Return the width of a column's widest text, up to a limit."""
    return min(max(cell_len(text) for text, _ in column), _MAX_COLUMN_WIDTH)


def _text_and_style(cell: Cell) -> tuple[str, str]:
    """Return a cell's text, made safe to print, and its style."""
    if isinstance(cell, str):
        return printable(str(cell)), ""
    text, style = cell
    return printable(str(text)), style


def _to_rich_text(cell: Cell) -> Text:
    return Text.assemble(_text_and_style(cell))
