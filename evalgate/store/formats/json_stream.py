"""Reads a JSON or JSON Lines file of any size as a stream of small values. It may be compressed with gzip.

A list at the top gives its items. An object that is too large to parse at once is split along the lists that the caller
names: `{"a": 1, "spans": [x, y]}` gives `{"a": 1, "spans": [x]}`, `{"a": 1, "spans": [y]}` and `{"a": 1, "spans": []}`.
So the caller reads one shape, however large the file is and wherever its lines break.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.jsonl_file import describe_json_error

_WINDOW_SIZE = 2 * limits.MIB
"""An object of up to this many characters is always parsed whole."""
# Files that were joined with `cat` carry a byte order mark in the middle.
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def stream_json(path: Path, split_keys: Collection[str]) -> Iterator[Entry]:
    """Yield the file's values, each with the line on which it begins. Raises InputError if it is not JSON."""
    open_bytes = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open_bytes(path, "rb") as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            yield from _Reader(io.TextIOWrapper(file, encoding), path, split_keys).read_all()
    except UnicodeError:
        message = "the file is not UTF-8 text. Save it again with the UTF-8 encoding."
        raise InputError(InputProblem(message, display_path(path))) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(InputProblem("is not a whole gzip file. Export it again.", display_path(path))) from None
    except OSError as error:
        message = f"cannot be read: {error.strerror}. Check the path."
        raise InputError(InputProblem(message, display_path(path))) from None


class _Reader:
    """Moves a window of text over a file, and parses the values in it."""

    def __init__(self, file: IO[str], path: Path, split_keys: Collection[str]) -> None:
        self._file = file
        self._path = path
        self._split_keys = split_keys
        self._text = ""
        self._position = 0
        self._line = 1
        self._last_value_line = 1
        self._is_at_end = False

    def read_all(self) -> Iterator[Entry]:
        """Yield each value at the top of the file, or each item of a list there."""
        while self._peek():
            if self._peek() == "[":
                for _ in self._step_through("]"):
                    yield from self._read_pieces()
            else:
                yield from self._read_pieces()

    def _read_pieces(self) -> Iterator[Entry]:
        """Yield the next value whole if it fits in the window, and otherwise in pieces."""
        is_object = self._peek() == "{"
        line = self._line
        self._fill(_WINDOW_SIZE)
        try:
            value = self._parse()
        except ValueError:
            if is_object:
                yield from self._split_object()
                return
            value = self._read_whole()
        yield Entry(value, self._path, line)

    def _split_object(self) -> Iterator[Entry]:
        line = self._line
        members: dict[str, Any] = {}
        for _ in self._step_through("}"):
            if self._peek() != '"':
                raise self._syntax_error("expecting a key in double quotes", self._line)
            key = self._read_whole()
            self._expect(":")
            if key in self._split_keys and self._peek() == "[":
                for _ in self._step_through("]"):
                    for piece in self._read_pieces():
                        yield Entry(members | {key: [piece.value]}, self._path, piece.line)
                members[key] = []
            else:
                members[key] = self._read_whole()
        yield Entry(members, self._path, line)

    def _step_through(self, closing: str) -> Iterator[None]:
        """Enter a list or an object, and pause before each of its members, which the caller must then read."""
        self._move_to(self._position + 1)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._expect(",")
                yield
        self._expect(closing)

    def _read_whole(self) -> Any:
        """Return the next value, and widen the window for it as far as the limit."""
        self._peek()
        size = _WINDOW_SIZE
        while True:
            self._fill(size)
            try:
                return self._parse()
            except json.JSONDecodeError as error:
                is_cut_by_window = error.msg.startswith("Unterminated") or error.pos > len(self._text) - len(r"\u0000")
                if self._is_at_end or not is_cut_by_window:
                    line = self._line + self._text.count("\n", self._position, error.pos)
                    raise self._syntax_error(describe_json_error(error), line) from None
            except ValueError:
                raise self._syntax_error("a number has thousands of digits", self._line) from None
            if size >= limits.LINE_SIZE:
                message = f"one value is over the limit of {limits.LINE_SIZE // limits.MIB} MiB. Shorten or remove it."
                raise InputError(InputProblem(message, display_path(self._path), self._line))
            size *= 2

    def _parse(self) -> Any:
        value, end = _DECODER.raw_decode(self._text, self._position)
        self._move_to(end)
        self._last_value_line = self._line
        return value

    def _expect(self, mark: str) -> None:
        found = self._peek()
        if found != mark:
            raise self._syntax_error(f"expecting `{mark}`" if found else "the file is cut off", self._last_value_line)
        self._move_to(self._position + 1)

    def _peek(self) -> str:
        """Skip white space, and return the next character, or an empty text at the end of the file."""
        while True:
            self._fill(1)
            space = _SPACE.match(self._text, self._position)
            self._move_to(space.end() if space else self._position)
            if self._position < len(self._text) or self._is_at_end:
                return self._text[self._position : self._position + 1]

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _fill(self, size: int) -> None:
        """Read on until the window holds `size` more characters, or the rest of the file."""
        if len(self._text) - self._position >= size or self._is_at_end:
            return
        wanted = max(size, _WINDOW_SIZE)
        more = self._file.read(wanted)
        self._is_at_end = len(more) < wanted
        self._text = self._text[self._position :] + more
        self._position = 0

    def _syntax_error(self, complaint: str, line: int) -> InputError:
        message = f"not JSON: {complaint}. Correct or remove this record, or export the file again."
        return InputError(InputProblem(message, display_path(self._path), line))
