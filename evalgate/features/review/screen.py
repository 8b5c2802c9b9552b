"""Draws the full-screen terminal interface of `review start` with prompt_toolkit, and passes keys to the form.

From top to bottom it shows a title bar, the current task's packet (what the reviewer reads), a status bar, a text field
while one is being typed in, and the keys. The form in `form.py` holds the state and decides what each key does.
"""

import os
import re
import signal
from collections.abc import Callable
from functools import lru_cache
from textwrap import wrap
from unicodedata import normalize

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, FilterOrBool
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.key_binding.key_processor import KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth
from rich.cells import cell_len, set_cell_size

from evalgate.features.review.form import CAUSES_BY_KEY, TEXT_FIELDS, Form
from evalgate.features.review.screen_text import ACCENT_STYLE, Line, wrap_packet
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import printable

# A key in the help text: "Esc" in "Esc:cancel".
_HELP_KEY = re.compile(r"(\S+):")

_FRAME_HEIGHT = 4
"""The rows that the title bar, the status bar and the help take."""
_INPUT_HEIGHT = 2
_MIN_BODY_HEIGHT = 2
_MAX_TEXT_WIDTH = 110
_BAR_PADDING = 4
_CACHED_TASKS = 4
_ESCAPE_TIMEOUT_SECONDS = 0.05
"""How long to wait after Escape for the rest of an escape sequence."""


class ReviewScreen:
    """The terminal application for one review session."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._scroll_offset = 0
        self._is_folded = True
        """Whether each tool call and result of a conversation takes one row."""
        self._input = Buffer(multiline=False)
        self._wrapped_packet = lru_cache(maxsize=_CACHED_TASKS)(
            lambda version, width, is_folded: wrap_packet(form.item.packet, width, is_folded)
        )
        self._is_typing = Condition(lambda: form.asking in TEXT_FIELDS)
        self._body_window = Window(FormattedTextControl(self._body, focusable=True, show_cursor=False))
        self._input_control = BufferControl(self._input, [BeforeInput(self._input_prompt, "bold")])
        rows = [
            Window(FormattedTextControl(self._title_bar), height=1, style="reverse"),
            self._body_window,
            Window(FormattedTextControl(self._status_bar), height=1, style="reverse"),
            ConditionalContainer(Window(self._input_control, height=_INPUT_HEIGHT, wrap_lines=True), self._is_typing),
            Window(FormattedTextControl(self._help), height=2),
        ]
        color_depth = ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None
        self._app = Application[None](
            Layout(HSplit(rows)), key_bindings=self._bind_keys(), full_screen=True, color_depth=color_depth
        )
        self._app.ttimeoutlen = _ESCAPE_TIMEOUT_SECONDS
        self._app.key_processor.before_key_press += lambda _: form.tick()

    def run(self) -> None:
        """Show the screen until the reviewer quits. However it ends, the terminal is left as it was.

        Raises KeyboardInterrupt on Ctrl-C or SIGTERM.
        """
        previous_handlers = {
            number: signal.signal(number, self._on_signal) for number in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            self._app.run()
        finally:
            for number, handler in previous_handlers.items():
                signal.signal(number, handler)

    def _on_signal(self, *_: object) -> None:
        """Exit through the event loop, since raising in a signal handler would skip restoring the terminal."""
        if not self._app.loop:
            raise KeyboardInterrupt
        self._app.loop.call_soon_threadsafe(self._perform, self._interrupt)

    def _interrupt(self) -> None:
        self._app.exit(exception=KeyboardInterrupt)

    def _bind_keys(self) -> KeyBindings:
        bindings = KeyBindings()
        form = self._form
        typing = self._is_typing
        reading = ~typing

        def bind(keys: str, action: Callable[[], object], when: FilterOrBool = True) -> None:
            for key in keys.split():
                bindings.add(key, filter=when, eager=True)(lambda _: self._perform(action))

        def bind_scrolling(key: str, key_while_reading: str, action: Callable[[], None]) -> None:
            bind(key, action)
            bind(key_while_reading, action, reading)

        @bindings.add("<any>", filter=reading)
        def _on_other_key(event: KeyPressEvent) -> None:
            # Caps Lock, or a Chinese input method's full-width letters, mean the same key.
            key = normalize("NFKC", event.data).lower()
            if key == "q":
                self._perform(self._app.exit)
            elif key == "t":
                self._is_folded = not self._is_folded
            else:
                self._perform(lambda: form.press(key))

        bind("c-c", self._interrupt)
        if hasattr(Keys, "SIGINT"):  # Later releases of prompt_toolkit 3.0 take the signal over, and send it as a key.
            bind("<sigint>", self._interrupt)
        bind("<bracketed-paste> enter", lambda: None, reading)  # Pasted text must not be taken for commands.
        bind("enter", lambda: form.enter(self._input.text), typing)
        bind("tab", lambda: form.next_field(self._input.text), typing)
        bind("escape", lambda: form.cancel(self._input.text), Condition(lambda: form.asking is not None))
        bind_scrolling("down", "j", lambda: self._scroll_by(1))
        bind_scrolling("up", "k", lambda: self._scroll_by(-1))
        bind_scrolling("pagedown", "space", lambda: self._scroll_by(self._body_height() - 1))
        bind_scrolling("pageup", "-", lambda: self._scroll_by(1 - self._body_height()))
        bind("home", lambda: self._scroll_by(-self._scroll_offset), reading)
        bind("end", lambda: self._scroll_by(len(self._page())), reading)
        return bindings

    def _perform(self, action: Callable[[], object]) -> None:
        """Run a key's action, and then bring the scroll position and the text field into line with the form."""
        if self._app.is_done:
            return
        form = self._form
        page_before = (form.index, list(form.notices))
        asking_before = form.asking
        try:
            action()
        except Exception as error:  # A verdict that could not be stored must end the session, with a plain message.
            self._app.exit(exception=error)
        if (form.index, form.notices) != page_before:
            self._scroll_offset = 0
        if form.asking == asking_before:
            return
        if form.asking in TEXT_FIELDS:
            self._input.reset(Document(getattr(form.draft, form.asking)))
            self._app.layout.focus(self._input_control)
        else:
            self._input.reset(Document(""))
            self._app.layout.focus(self._body_window)

    def _scroll_by(self, lines: int) -> None:
        last_offset = len(self._page()) - self._body_height()
        self._scroll_offset = max(0, min(self._scroll_offset + lines, last_offset))

    def _width(self) -> int:
        return self._app.output.get_size().columns

    def _body_height(self) -> int:
        height = self._app.output.get_size().rows - _FRAME_HEIGHT
        if self._is_typing():
            height -= _INPUT_HEIGHT
        return max(height, _MIN_BODY_HEIGHT)

    def _page(self) -> list[Line]:
        """Return all the lines of the current page, including those that are scrolled out of view."""
        form = self._form
        width = min(self._width(), _MAX_TEXT_WIDTH)
        notices = [Line("bold", row) for notice in form.notices for row in wrap(printable(notice), width)]
        if not form.on_closing_page:
            return notices + self._wrapped_packet(form.item.version, width, self._is_folded)
        progress = form.session.view()
        message = f"  That was the last item. {progress.given} stored, {progress.left} skipped."
        return [*notices, Line("", ""), Line("bold", message)]

    def _body(self) -> StyleAndTextTuples:
        self._scroll_by(0)  # The terminal may have been resized, which moves the limits.
        visible = self._page()[self._scroll_offset : self._scroll_offset + self._body_height()]
        fragments: StyleAndTextTuples = []
        for line in visible:
            fragments += [*(line.fragments or [(line.style, line.text)]), ("", "\n")]
        return fragments[:-1]

    def _title_bar(self) -> str:
        form = self._form
        progress = f"{form.session.view().given} stored"
        if form.on_closing_page:
            return self._format_bar("Done", progress)
        packet = form.item.packet
        title = f"{form.index + 1}/{form.session.size}  {packet.criterion} ({packet.severity})  {packet.case}"
        return self._format_bar(title, progress)

    def _status_bar(self) -> str:
        form = self._form
        notes = []
        stored = form.session.opinions.get(form.index)
        if stored and not form.asking:
            if form.has_unsaved_changes:
                notes.append("Give the verdict again to store")
            else:
                notes.append(f"You said {stored.verdict}: {stored.reason}")
        optional_fields = ("evidence", "revision", "marks", "outside", "conflict")
        notes += [field for field in optional_fields if getattr(form.draft, field)]
        if form.draft.confidence:
            notes.append(f"confidence {form.draft.confidence}")
        lines_below = len(self._page()) - self._scroll_offset - self._body_height()
        position = f"↓ {format_count(lines_below, 'more line')}" if lines_below > 0 else "end"
        return self._format_bar(form.message or " · ".join(notes), position)

    def _format_bar(self, left: str, right: str) -> str:
        """Return one row with a text at each end. The left one is cut or padded to fit."""
        left_width = max(self._width() - cell_len(right) - _BAR_PADDING, 0)
        single_line = " ".join(printable(left).split())
        return f" {set_cell_size(single_line, left_width)}  {right}"

    def _input_prompt(self) -> str:
        form = self._form
        if form.asking == "reason":
            return f"{str(form.draft.verdict).upper()}, because: "
        if form.asking == "marks":
            return "words that make it right or wrong (| between phrases): "
        return f"{form.asking}: "

    def _help(self) -> StyleAndTextTuples:
        indented = " " + _help_text(self._form).replace("\n", "\n ")
        pieces = _HELP_KEY.split(indented)  # The pieces at odd positions are the keys.
        return [(ACCENT_STYLE, f"{piece} ") if position % 2 else ("", piece) for position, piece in enumerate(pieces)]


def _help_text(form: Form) -> str:
    """Return the keys that work in the form's current state, each written as `key:action`."""
    session = form.session
    if form.asking == "cause":
        choices = "  ".join(f"{key}:{cause}" for key, cause in CAUSES_BY_KEY.items())
        return f"Why did they disagree?  Esc:cancel\n{choices}"
    if form.asking:
        enter_action = "store" if form.asking == "reason" and not session.ruling else "go on"
        return f"Enter:{enter_action}  Tab:reason, evidence, revision, marks  Esc:cancel  ↑↓:scroll"
    if form.on_closing_page:
        text = "q:quit  b:back"
        if session.view().left:
            text += "  s:see the skipped items"
        return text
    earlier = form.item.packet.earlier
    verdict_keys = "p:pass  f:fail  u:unknown"
    if earlier and not form.item.given:
        text = f"a:{earlier.verdict} as before  {verdict_keys}  s:skip  b:back  q:quit  ↑↓:scroll"
    else:
        text = f"{verdict_keys}  s:skip  b:back  q:quit  ↑↓:scroll  Space:page"
    if session.ruling:
        return f"{text}\nm:mark  e:evidence  r:revision  c:confidence  o:outside material  x:conflict"
    return f"{text}\nm:mark words  e:evidence  r:revision  c:confidence  o:needed outside material"
