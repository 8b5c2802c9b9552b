"""The review screen: draws a form on the whole terminal, and passes the keys to it."""

import io
import os
import re
import signal
from collections.abc import Callable
from functools import lru_cache, partial
from unicodedata import normalize

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, FilterOrBool
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from evalgate.features.review.form import CAUSES, TYPED, Form
from evalgate.model.verdict import quantity
from evalgate.shared.phrases import printable

Line = tuple[str, str]
"""A style, and text that fits the width."""

_HEADINGS = {"labels": "What the reviewers said", "signals": "Automatic signals", "reference": "Reference answer"}
_HANGING = re.compile(r"( *)(\d+\. |• )?")
_FRAME, _INPUT = 4, 2
"""Lines that the title, the status and the keys take, and that typing takes."""


class ReviewScreen:
    def __init__(self, form: Form) -> None:
        self._form, self._top, self._input = form, 0, Buffer(multiline=False)
        self._packet = lru_cache(maxsize=4)(form.sitting.packet)
        self._lines = lru_cache(maxsize=4)(self._wrapped)
        self._typing = Condition(lambda: form.asking in TYPED)
        field = BufferControl(self._input, [BeforeInput(self._prompt, "bold")])
        page = [
            Window(FormattedTextControl(self._title), height=1, style="reverse"),
            Window(FormattedTextControl(self._body, focusable=True, show_cursor=False)),
            Window(FormattedTextControl(self._status), height=1, style="reverse"),
            ConditionalContainer(Window(field, height=_INPUT, wrap_lines=True), self._typing),
            Window(FormattedTextControl(self._help), height=2),
        ]
        self._reading, self._writing = page[1], field
        depth = ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None
        self._app = Application[None](
            Layout(HSplit(page)), key_bindings=self._keys(), full_screen=True, color_depth=depth
        )
        self._app.ttimeoutlen = 0.05
        self._app.key_processor.before_key_press += lambda _: form.tick()

    def run(self) -> None:
        """Raises KeyboardInterrupt at Ctrl-C. However it ends, the terminal is left as it was."""
        before = signal.signal(signal.SIGTERM, self._terminated)
        try:
            self._app.run()
        finally:
            signal.signal(signal.SIGTERM, before)

    def _terminated(self, *_: object) -> None:
        """An exception raised from a signal would pass the code that restores the terminal by."""
        if not self._app.loop:
            raise KeyboardInterrupt
        self._app.loop.call_soon_threadsafe(self._do, self._interrupt)

    def _interrupt(self) -> None:
        self._app.exit(exception=KeyboardInterrupt)

    def _keys(self) -> KeyBindings:
        keys, form, typing = KeyBindings(), self._form, self._typing
        reading, asked = ~typing, Condition(lambda: form.asking is not None)

        def bind(names: str, action: Callable[[], object], when: FilterOrBool = True) -> None:
            for name in names.split():
                keys.add(name, filter=when, eager=True)(lambda _: self._do(action))

        @keys.add("<any>", filter=reading)
        def _letter(event: KeyPressEvent) -> None:
            # Caps Lock, or a Chinese input method's full-width letters, mean the same key.
            key = normalize("NFKC", event.data).lower()
            self._do(self._app.exit if key == "q" else lambda: form.press(key))

        bind("c-c <sigint>", self._interrupt)
        bind("<bracketed-paste> enter", lambda: None, reading)
        bind("enter", lambda: form.enter(self._input.text), typing)
        bind("tab", lambda: form.next_field(self._input.text), typing)
        bind("escape", lambda: form.cancel(self._input.text), asked)
        for anywhere, letter, lines in (
            ("down", "j", lambda: 1),
            ("up", "k", lambda: -1),
            ("pagedown", "space", lambda: self._height() - 1),
            ("pageup", "-", lambda: 1 - self._height()),
        ):
            bind(anywhere, partial(self._scroll, lines))
            bind(letter, partial(self._scroll, lines), reading)
        bind("home", lambda: self._scroll(lambda: -self._top), reading)
        bind("end", lambda: self._scroll(lambda: len(self._page())), reading)
        return keys

    def _do(self, action: Callable[[], object]) -> None:
        form = self._form
        place, asking = form.place, form.asking
        if self._app.is_done:
            return
        try:
            action()
        except Exception as error:  # A verdict that could not be stored must end the sitting, in plain words.
            self._app.exit(exception=error)
        if form.place != place:
            self._top = 0
        if form.asking != asking:
            self._input.reset(Document(getattr(form.draft, form.asking) if form.asking in TYPED else ""))
            self._app.layout.focus(self._writing if form.asking in TYPED else self._reading)

    def _scroll(self, lines: Callable[[], int]) -> None:
        self._top = max(0, min(self._top + lines(), len(self._page()) - self._height()))

    def _width(self) -> int:
        return self._app.output.get_size().columns

    def _height(self) -> int:
        return max(self._app.output.get_size().rows - _FRAME - _INPUT * self._typing(), 2)

    def _page(self) -> list[Line]:
        sitting = self._form.sitting
        if not self._form.ended:
            return self._lines(self._form.place, min(self._width(), 110))
        left = sitting.size - len(sitting.given)
        return [("", ""), ("bold", f"  That was the last item. {len(sitting.given)} stored, {left} skipped.")]

    def _wrapped(self, place: int, width: int) -> list[Line]:
        console, lines = Console(file=io.StringIO()), list[Line]()
        for name, text in self._packet(place).parts().items():
            lines.append(("bold ansicyan", _HEADINGS.get(name, name.capitalize())))
            for line in text.expandtabs(4).split("\n"):
                spaces, mark = (part or "" for part in _HANGING.findall(line)[0])
                style = "bold" if name == "claims" and mark and not spaces else ""
                lead = " " * min(2 + len(spaces), width // 2) + mark
                parts = Text(line[len(spaces + mark) :]).wrap(console, max(width - len(lead) - 1, 10))
                lines += [(style, (" " * len(lead) if n else lead) + part.plain) for n, part in enumerate(parts)]
        return lines

    def _body(self) -> StyleAndTextTuples:
        self._scroll(lambda: 0)
        shown = self._page()[self._top : self._top + self._height()]
        return [(style, "\n" * bool(n) + text) for n, (style, text) in enumerate(shown)]

    def _title(self) -> str:
        form, sitting = self._form, self._form.sitting
        done = f"{len(sitting.given)} stored"
        if form.ended:
            return self._bar("Done", done)
        packet = self._packet(form.place)
        return self._bar(
            f"{form.place + 1}/{sitting.size}  {packet.criterion} ({packet.severity})  {packet.case}", done
        )

    def _status(self) -> str:
        form, draft, given = self._form, self._form.draft, self._form.sitting.given.get(self._form.place)
        marks = [key for key in ("evidence", "revision", "outside", "conflict") if getattr(draft, key)]
        marks += [f"confidence {draft.confidence}"] * bool(draft.confidence)
        if given and not form.asking:
            marks.insert(
                0, "Give the verdict again to store" if form.unsaved else f"You said {given.verdict}: {given.reason}"
            )
        below = len(self._page()) - self._top - self._height()
        return self._bar(form.note or " · ".join(marks), f"↓ {quantity(below, 'more line')}" if below > 0 else "end")

    def _bar(self, left: str, right: str) -> str:
        room = max(self._width() - cell_len(right) - 4, 0)
        return f" {set_cell_size(' '.join(printable(left).split()), room)}  {right}"

    def _prompt(self) -> str:
        form = self._form
        return f"{str(form.draft.verdict).upper()}, because: " if form.asking == "reason" else f"{form.asking}: "

    def _help(self) -> StyleAndTextTuples:
        form, sitting = self._form, self._form.sitting
        if form.asking == "cause":
            text = "Why did they disagree?  Esc:cancel\n" + "  ".join(f"{n}:{cause}" for n, cause in CAUSES.items())
        elif form.asking:
            storing = form.asking == "reason" and not sitting.ruling
            text = f"Enter:{'store' if storing else 'go on'}  Tab:reason, evidence, revision  Esc:cancel  ↑↓:scroll"
        elif form.ended:
            text = "q:quit  b:back" + "  s:see the skipped items" * (len(sitting.given) < sitting.size)
        else:
            text = "p:pass  f:fail  u:unknown  s:skip  b:back  q:quit  ↑↓:scroll  Space:page\n"
            text += "e:evidence  r:revision  c:confidence  o:needed outside material" + "  x:conflict" * sitting.ruling
        pieces = re.split(r"(\S+):", f" {text}".replace("\n", "\n "))
        return [("bold ansicyan", f"{piece} ") if n % 2 else ("", piece) for n, piece in enumerate(pieces)]
