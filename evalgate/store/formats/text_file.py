"""Reads the text files that people save: UTF-8, UTF-16 or UTF-32, with any line endings, within the limits on size."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path

_NOT_UTF8 = (
    "the file is not UTF-8 text: it may be in a legacy code page, such as GBK or Windows-1252. "
    "Save it again with the UTF-8 encoding (in Excel, as CSV UTF-8)."
)
# What `surrogateescape` makes of a byte that cannot be decoded. Finding it gives the error its line number.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str]:
    """Yield each line, with LF for whatever line ending the file uses. Raises InputError if it cannot be read."""
    with _open_text(path) as file:
        read_bounded_line = partial(file.readline, limits.LINE_SIZE + 1)
        for number, line in enumerate(iter(read_bounded_line, ""), 1):
            if len(line) > limits.LINE_SIZE:
                message = f"the line is over the limit of {limits.LINE_SIZE // limits.MIB} MiB. Shorten or remove it."
                raise InputError(InputProblem(message, display_path(path), number))
            if not line.isascii() and _UNDECODED_BYTE.search(line):
                raise InputError(InputProblem(_NOT_UTF8, display_path(path), number))
            yield line


def read_text(path: Path) -> str:
    """Return the whole file, with LF line endings. Raises InputError if it cannot be read or is too large."""
    text = io.StringIO()
    size = 0
    for line in read_lines(path):
        size += len(line)
        if size > limits.FILE_SIZE:
            message = f"the file is over the limit of {limits.FILE_SIZE // limits.MIB} MiB. Split it, or use JSONL."
            raise InputError(InputProblem(message, display_path(path)))
        text.write(line)
    return text.getvalue()


@contextmanager
def _open_text(path: Path) -> Iterator[io.TextIOWrapper]:
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            yield io.TextIOWrapper(file, encoding, errors="surrogateescape")
    except UnicodeError:
        raise InputError(InputProblem(_NOT_UTF8, display_path(path))) from None
    except OSError as error:
        raise InputError(
            InputProblem(f"cannot be read: {error.strerror}. Check the path.", display_path(path))
        ) from None
