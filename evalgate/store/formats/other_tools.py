"""Reads the files of other eval tools, such as promptfoo and Inspect, for `evalgate import`.

These are JSON and YAML documents, JSONL and CSV rows, ZIP archives of JSON, and the further files that a config names.
Everything here raises InputError for a file that it cannot read.
"""

import glob
import io
import json
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.formats.csv_file import read_csv_rows
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.jsonl_file import describe_json_error, read_jsonl
from evalgate.store.formats.text_file import read_lines
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import YAML_SUFFIXES

_ZIP_ZSTANDARD = 93
"""The number of a compression method that `zipfile` cannot read before Python 3.14."""
_LOCAL_HEADER = struct.Struct("<26xHH")
"""The fixed part of a ZIP member's header. It ends in the lengths of the two fields between it and the data."""
_DAMAGED_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError)


def read_document(path: Path) -> Entry:
    """Return a whole JSON or YAML file as one entry.

    Raises InputError if it cannot be parsed.
    """
    if path.suffix.lower() in YAML_SUFFIXES:
        errors: list[InputProblem] = []
        entry = read_yaml(path, errors)
        if errors:
            raise InputError(*errors)
        return entry
    with _open_binary(path) as file:
        content = file.read(limits.JSON_SIZE + 1)
    if len(content) > limits.JSON_SIZE:
        message = f"is over the limit of {limits.JSON_SIZE // limits.MIB} MiB. Use the tool's .jsonl or .eval format."
        raise InputError(InputProblem(message, display_path(path)))
    return _parse_json_document(content, path)


def read_jsonl_objects(path: Path) -> Iterator[Entry]:
    """Yield each object of a JSONL file. Its bad lines are raised together at the end."""
    errors: list[InputProblem] = []
    yield from read_jsonl(path, errors)
    if errors:
        raise InputError(*errors)


def read_untrimmed_csv(path: Path) -> Iterator[Entry]:
    """Yield a CSV file's rows by column name. Cells are not trimmed: white space is part of an assertion's meaning.

    Raises InputError if the file is malformed, or two columns have one name.
    """
    first_line = next((line for line in read_lines(path) if line.strip()), "")
    separator = max(",;\t", key=first_line.count)
    all_rows = read_csv_rows(path, separator, skip_initial_space=False)
    rows = ((line, row) for line, row in all_rows if any(cell.strip() for cell in row))
    header_line, header = next(rows, (1, []))
    names = [name.strip() for name in header]
    for name in names:
        if name and names.count(name) > 1:
            raise InputError(
                InputProblem(f"two columns are named `{name}`. Rename one.", display_path(path), header_line)
            )
    for line, row in rows:
        cells = list(zip_longest(names, row, fillvalue=""))
        if any(cell.strip() and not name for name, cell in cells):
            message = "a cell is under no column name. Put the names in the first row, and quote text with commas."
            raise InputError(InputProblem(message, display_path(path), line))
        yield Entry({name: cell for name, cell in cells if name}, path, line)


@dataclass(frozen=True)
class ReferencedFileFinder:
    """Finds the files that another tool's config refers to.

    Their text is stored with the run, and so is committed. That is why a hidden file is refused, and so is one outside
    both the config's folder and the workspace.
    """

    folder: Path
    """The folder of the config."""
    workspace: Path
    base: Path | None = None
    """The folder from which a relative path starts, if that is not the config's."""

    def find(self, pattern: str) -> list[Path]:
        """Return the files that a path or a glob pattern names. There is at least one.

        Raises InputError if there is none, or the path is hidden or outside the allowed folders.
        """
        pattern = pattern.replace("\\", "/").replace("\0", "")
        base = self.base or self.folder
        names = [pattern]
        if "*" in pattern:
            names = sorted(glob.glob(pattern, root_dir=base, recursive=True))  # noqa: PTH207 (may be absolute)
        candidates = [(base / name).resolve() for name in names]
        paths = [path for path in candidates if path.is_file()]
        if not paths:
            raise InputError(f"there is no file `{pattern}`. Put it beside the file that names it.")
        if not all(map(self._is_allowed, paths)):
            raise InputError(f"`{pattern}` is hidden, or outside both this folder and the workspace. Copy it in.")
        return paths

    def _is_allowed(self, path: Path) -> bool:
        for root in (self.folder.resolve(), self.workspace):
            if path.is_relative_to(root):
                return not any(part.startswith(".") for part in path.relative_to(root).parts)
        return False


class JsonArchive:
    """A ZIP archive of JSON files, such as Inspect's `.eval` log. Of two members with one name, the last counts."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise InputError(
                InputProblem("is not a whole ZIP archive. Copy or export it again.", display_path(path))
            ) from None
        self.members = {member.filename: member for member in self._zip.infolist()}
        sizes = [member.file_size for member in self.members.values()]
        if max(sizes, default=0) > limits.JSON_SIZE or sum(sizes) > limits.ARCHIVE_SIZE:
            limit = f"{limits.JSON_SIZE // limits.MIB} MiB a member or {limits.ARCHIVE_SIZE // limits.MIB} MiB in all"
            raise InputError(
                InputProblem(f"unpacks past the limit of {limit}. Split the evaluation.", display_path(path))
            )

    def read(self, name: str) -> Entry:
        """Return the parsed JSON of one member.

        Raises InputError if the archive is damaged.
        """
        try:
            content = self._unpack(self.members[name])
        except _DAMAGED_ZIP_ERRORS:
            raise InputError(
                InputProblem("is damaged. Copy or export the log again.", display_path(self._path), key=name)
            ) from None
        return _parse_json_document(content, self._path / name.lstrip("/"))

    def _unpack(self, member: zipfile.ZipInfo) -> bytes:
        """Return a member's bytes. Unpacking stops just past its stated size, which was checked against the limit."""
        if member.compress_type == _ZIP_ZSTANDARD:
            self._file.seek(member.header_offset)
            name_length, extra_length = _LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))
            self._file.seek(name_length + extra_length, io.SEEK_CUR)
            packed = self._file.read(min(member.compress_size, limits.JSON_SIZE))
            content = _unpack_zstandard(packed, member.file_size + 1)
        elif member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with self._zip.open(member) as unpacked:
                content = unpacked.read(member.file_size + 1)
        else:
            raise zipfile.BadZipFile
        if len(content) != member.file_size or zlib.crc32(content) != member.CRC:
            raise zipfile.BadZipFile
        return content


def _unpack_zstandard(packed: bytes, max_size: int) -> bytes:
    """Return the first bytes of one or more Zstandard frames, or raise BadZipFile if they are damaged."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        with zstd.ZstdFile(io.BytesIO(packed)) as stream:
            return stream.read(max_size)
    except zstd.ZstdError as error:
        raise zipfile.BadZipFile from error


@contextmanager
def open_archive(path: Path) -> Iterator[JsonArchive]:
    """Open a ZIP archive of JSON files."""
    with _open_binary(path) as file:
        yield JsonArchive(path, file)


def _open_binary(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(
            InputProblem(f"cannot be read: {error.strerror}. Check the path.", display_path(path))
        ) from None


def _parse_json_document(content: bytes, path: Path) -> Entry:
    try:
        return Entry(parse_lenient_json(content.decode(json.detect_encoding(content))), path, line=0)
    except UnicodeError:
        raise InputError(InputProblem("is not UTF-8 text. Export it again.", display_path(path))) from None
    except json.JSONDecodeError as error:
        message = f"not JSON: {describe_json_error(error)} at column {error.colno}. Export it again."
        raise InputError(InputProblem(message, display_path(path), error.lineno)) from None
    except ValueError as error:
        raise InputError(InputProblem(f"{error}.", display_path(path))) from None
