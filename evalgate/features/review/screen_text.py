"""Wraps a packet, which is what a reviewer reads for one task, into the rows of the terminal's review screen."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from evalgate.features.review.packet_chat import list_packet_rows
from evalgate.features.review.views.earlier import Change, EarlierVerdict, Span
from evalgate.features.review.views.packet import Packet
from evalgate.shared.chat import rows as chat_rows
from evalgate.shared.chat.lines import LineKind
from evalgate.shared.phrases import printable

_HEADINGS = {"labels": "What the reviewers said", "signals": "Automatic signals", "reference": "Reference answer"}
ACCENT_STYLE = "bold ansicyan"
# A line's indentation and its list marker, if any: "  " and "12. " in "  12. Refunds take a week".
_LINE_START = re.compile(r"( *)(\d+\. |• )?")
_MIN_TEXT_WIDTH = 10
_CHAT_TEXT_COLUMN = chat_rows.TURN_WIDTH + chat_rows.LABEL_WIDTH + 2
_CHAT_STYLES = {LineKind.USER: "bold", LineKind.BOT: "", chat_rows.NOTE: "ansiyellow", chat_rows.ERROR: "ansired"}
_FOLDED_STYLE = "ansibrightblack"
_CHANGE_STYLES = {Change.SAME: "", Change.REMOVED: "ansired", Change.ADDED: "ansigreen"}


class Line(NamedTuple):
    """One row of the body, already wrapped to fit."""

    style: str
    text: str
    fragments: tuple[tuple[str, str], ...] = ()
    """The style and the text of each part of the row, if they differ in style."""


def wrap_packet(packet: Packet, width: int, is_folded: bool) -> list[Line]:
    """Return the packet's sections under their headings, wrapped to the width with hanging indents."""
    console = Console(file=io.StringIO())  # rich needs one to wrap text. Nothing is printed to it.
    lines: list[Line] = []
    for name, text in packet.sections().items():
        if name == "answer" and packet.replies and all(reply.chat for reply in packet.replies):
            lines += _wrap_chats(packet, width, is_folded, console)
            continue
        if name == "earlier" and packet.earlier:
            lines += _wrap_earlier_verdict(packet.earlier, width, console)
            continue
        lines.append(Line(ACCENT_STYLE, _HEADINGS.get(name, name.capitalize())))
        for line in text.expandtabs(4).split("\n"):
            indentation, marker = _LINE_START.findall(line)[0]
            is_claim = name == "claims" and marker and not indentation
            style = "bold" if is_claim else ""
            prefix = " " * min(2 + len(indentation), width // 2) + marker
            content = Text(line.removeprefix(indentation + marker))
            for part in content.wrap(console, max(width - len(prefix) - 1, _MIN_TEXT_WIDTH)):
                lines.append(Line(style, prefix + part.plain))
                prefix = " " * len(prefix)  # Only the first row shows the marker.
    return lines


def _wrap_earlier_verdict(earlier: EarlierVerdict, width: int, console: Console) -> Iterator[Line]:
    """Yield the reviewer's earlier verdict and the changes since, with removed words in red and added ones in green."""
    yield Line(ACCENT_STYLE, "Your earlier verdict, and what has changed")
    for pieces in earlier.list_lines():
        # rich only carries prompt_toolkit's styles through the wrapping. It never reads them.
        text = Text.assemble(*((printable(piece.text).expandtabs(4), _choose_style(piece.span)) for piece in pieces))
        for row in text.wrap(console, max(width - 3, _MIN_TEXT_WIDTH)):
            styles = [""] * len(row)
            for start, end, style in row.spans:
                styles[start:end] = [str(style)] * (end - start)
            yield Line("", f"  {row.plain}", (("", "  "), *zip(styles, row.plain, strict=False)))


def _choose_style(span: Span | None) -> str:
    if not span:
        return ""
    return f"{_CHANGE_STYLES[span.change]} bold reverse" if span.alert else _CHANGE_STYLES[span.change]


def _wrap_chats(packet: Packet, width: int, is_folded: bool, console: Console) -> Iterator[Line]:
    """Yield the packet's conversations as chats, under a heading that says how to unfold their calls."""
    heading = "Conversation"
    if any(line.kind not in (LineKind.USER, LineKind.BOT) for reply in packet.replies for line in reply.chat):
        heading += " (t unfolds the calls and results)" if is_folded else " (t folds the calls and results)"
    yield Line(ACCENT_STYLE, heading)
    text_width = max(width - _CHAT_TEXT_COLUMN - 1, _MIN_TEXT_WIDTH)
    for row in list_packet_rows(packet, text_width if is_folded else None):
        prefix = f"{row.turn:>{chat_rows.TURN_WIDTH}} {row.label:{chat_rows.LABEL_WIDTH}} "
        style = _CHAT_STYLES.get(row.label, _FOLDED_STYLE if is_folded else "")
        for part in Text(row.text.expandtabs(4)).wrap(console, text_width):
            yield Line(style, prefix + part.plain)
            prefix = " " * len(prefix)
