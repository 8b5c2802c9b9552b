"""Reads the files of other eval tools: whole JSON, zipped JSON, and the files that a config names."""

import glob
import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.formats.csv_file import read_csv_rows
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.text_file import read_lines
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import YAML_SUFFIXES

_ZSTANDARD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}. Check the path.", shown(path))) from None
    with file:
        yield file


def read_document(path: Path) -> Entry:
    """A JSON or YAML file as one entry."""
    if path.suffix.lower() in YAML_SUFFIXES:
        faults: list[Fault] = []
        entry = read_yaml(path, faults)
        if faults:
            raise InputError(*faults)
        return entry
    with _opened(path) as file:
        content = file.read(limits.JSON_SIZE + 1)
    if len(content) > limits.JSON_SIZE:
        message = f"is over the limit of {limits.JSON_SIZE // limits.MIB} MiB. Use the tool's .jsonl or .eval format."
        raise InputError(Fault(message, shown(path)))
    return _parsed(content, path)


def read_rows(path: Path) -> Iterator[Entry]:
    """Each object of a JSONL file. Its bad lines are refused at the end."""
    faults: list[Fault] = []
    yield from read_jsonl(path, faults)
    if faults:
        raise InputError(*faults)


def read_table(path: Path) -> Iterator[Entry]:
    """The rows under a header, with each cell as it is: white space is part of an assertion's meaning."""
    separator = max(",;\t", key=next(filter(str.strip, read_lines(path)), "").count)
    rows = (
        (line, row)
        for line, row in read_csv_rows(path, separator, skip_initial_space=False)
        if any(map(str.strip, row))
    )
    line, header = next(rows, (1, []))
    names = [name.strip() for name in header]
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(Fault(f"two columns are named `{twice}`. Rename one.", shown(path), line))
    for line, row in rows:
        cells = list(zip_longest(names, row, fillvalue=""))
        if any(cell.strip() and not name for name, cell in cells):
            message = "a cell is under no column name. Put the names in the first row, and quote text with commas."
            raise InputError(Fault(message, shown(path), line))
        yield Entry({name: cell for name, cell in cells if name}, path, line)


def _parsed(content: bytes, path: Path) -> Entry:
    try:
        return Entry(parse_lenient_json(content.decode(json.detect_encoding(content))), path, 0)
    except UnicodeError:
        raise InputError(Fault("is not UTF-8 text. Export it again.", shown(path))) from None
    except json.JSONDecodeError as error:
        message = f"not JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}. Export it again."
        raise InputError(Fault(message, shown(path), error.lineno)) from None
    except ValueError as error:
        raise InputError(Fault(f"{error}.", shown(path))) from None


@dataclass(frozen=True)
class Neighbours:
    """The files that a config may name. Their text goes into evidence, so none is hidden or from elsewhere."""

    folder: Path
    workspace: Path

    def find(self, pattern: str) -> list[Path]:
        pattern = pattern.replace("\\", "/").replace("\0", "")
        names = [pattern]
        if "*" in pattern:
            names = sorted(glob.glob(pattern, root_dir=self.folder, recursive=True))  # noqa: PTH207 (may be absolute)
        paths = [path for name in names if (path := (self.folder / name).resolve()).is_file()]
        if not paths:
            raise InputError(f"there is no file `{pattern}`. Put it beside the file that names it.")
        for path in paths:
            root = next(filter(path.is_relative_to, (self.folder.resolve(), self.workspace)), None)
            if not root or any(part.startswith(".") for part in path.relative_to(root).parts):
                raise InputError(f"`{pattern}` is hidden, or outside both this folder and the workspace. Copy it in.")
        return paths


class Archive:
    """A ZIP of JSON files. Of two members with one name, the last counts."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise InputError(Fault("is not a whole ZIP archive. Copy or export it again.", shown(path))) from None
        self.members = {member.filename: member for member in self._zip.infolist()}
        sizes = [member.file_size for member in self.members.values()]
        if max(sizes, default=0) > limits.JSON_SIZE or sum(sizes) > limits.ARCHIVE_SIZE:
            each, whole = limits.JSON_SIZE // limits.MIB, limits.ARCHIVE_SIZE // limits.MIB
            limit = f"{each} MiB a member or {whole} MiB in all"
            raise InputError(Fault(f"unpacks past the limit of {limit}. Split the evaluation.", shown(path)))

    def read(self, name: str) -> Entry:
        """Never unpacks more than the size that the archive states."""
        import zstandard

        member = self.members[name]
        damage: tuple[type[Exception], ...] = (*_DAMAGE, zstandard.ZstdError)
        try:
            if member.compress_type == _ZSTANDARD:
                self._file.seek(member.header_offset)
                self._file.seek(sum(_LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
                packed = self._file.read(min(member.compress_size, limits.JSON_SIZE))
                stream = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
                content = stream.read(member.file_size + 1)
            elif member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with self._zip.open(member) as unpacked:
                    content = unpacked.read(member.file_size + 1)
            else:
                raise zipfile.BadZipFile
            if (len(content), zlib.crc32(content)) != (member.file_size, member.CRC):
                raise zipfile.BadZipFile
        except damage:
            raise InputError(Fault("is damaged. Copy or export the log again.", shown(self._path), key=name)) from None
        return _parsed(content, self._path / name.lstrip("/"))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with _opened(path) as file:
        yield Archive(path, file)
