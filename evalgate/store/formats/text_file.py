"""Opens the text files that people save."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown

_NOT_UTF8 = (
    "the file is not UTF-8 text: it may be in a legacy code page, such as GBK or Windows-1252. "
    "Save it again with the UTF-8 encoding (in Excel, as CSV UTF-8)."
)
_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def _opened(path: Path) -> Iterator[io.TextIOWrapper]:
    try:
        with path.open("rb") as raw:
            yield io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="surrogateescape")
    except UnicodeError:
        raise InputError(Fault(_NOT_UTF8, shown(path))) from None
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}. Check the path.", shown(path))) from None


def read_lines(path: Path) -> Iterator[str]:
    """Each line, ended by LF whatever the file uses."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_SIZE + 1), ""), 1):
            if len(line) > limits.LINE_SIZE:
                message = f"the line is over the limit of {limits.LINE_SIZE // limits.MIB} MiB. Shorten or remove it."
                raise InputError(Fault(message, shown(path), number))
            if not line.isascii() and _UNDECODED.search(line):
                raise InputError(Fault(_NOT_UTF8, shown(path), number))
            yield line


def read_text(path: Path) -> str:
    text, size = io.StringIO(), 0
    for line in read_lines(path):
        if (size := size + len(line)) > limits.FILE_SIZE:
            message = f"the file is over the limit of {limits.FILE_SIZE // limits.MIB} MiB. Split it, or use JSONL."
            raise InputError(Fault(message, shown(path)))
        text.write(line)
    return text.getvalue()
