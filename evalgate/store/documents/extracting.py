"""Reads one document: its text without markup, and its front matter, which is a block of keys at its top."""

import hashlib
import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from evalgate.model import canonical, limits, markup
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.version import VERSION
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml_text
from evalgate.store.workspace import HTML_SUFFIXES, MARKDOWN_SUFFIXES, Workspace
from evalgate.store.writing import prepare_ignored_folder

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_DECLARED_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
_MAX_PDFS_REMEMBERED = 10_000
_pdf_texts_by_hash: dict[str, str] = {}
"""The PDF files that this process has read. A gate reads the same ones in the change and in its base."""


class Document(NamedTuple):
    """What a document's file holds."""

    text: str
    front_matter: Entry | None = None


def read_document(workspace: Workspace, path: Path, errors: list[InputProblem]) -> Document:
    """Return a document, or raise an InputError that names it. Lesser problems are appended to `errors`."""
    try:
        document = _read_by_suffix(workspace, path, errors)
        if len(document.text) > limits.FILE_SIZE:
            raise InputError(f"has more than the limit of {limits.FILE_SIZE // limits.MIB} MiB of text. Split it.")
        if not any(map(str.isalnum, document.text)):
            remedy = f"If it is a scan, run OCR on it. To leave it out, add `!**/{path.name}` to `files`."
            raise InputError(f"has no text. {remedy}")
    except OSError as error:
        message = f"cannot be read: {error.strerror}. Check the path."
        raise InputError(InputProblem(message, display_path(path))) from None
    except InputError as error:
        problems = (fault if fault.file else InputProblem(fault.message, display_path(path)) for fault in error.faults)
        raise InputError(*problems) from None
    return document


def _read_by_suffix(workspace: Workspace, path: Path, errors: list[InputProblem]) -> Document:
    if path.stat().st_size > limits.DOCUMENT_SIZE:
        raise InputError(f"is over the limit of {limits.DOCUMENT_SIZE // limits.MIB} MiB. Split it.")
    content = path.read_bytes()
    if content.startswith(_LFS_POINTER):
        raise InputError("is a Git LFS pointer, and the gate reads documents from git itself. Commit it without LFS.")
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return Document(_read_pdf(workspace, path, content))
    if suffix == ".docx":
        from evalgate.store.documents.docx_file import extract_docx_text

        return Document(markup.tidy_lines(extract_docx_text(content)))

    written = _decode_html(path, content) if suffix in HTML_SUFFIXES else read_text(path)
    if "\0" in written:
        raise InputError("is not a text file. Give it the file extension of its format, or save it as UTF-8 text.")
    front_matter, body = _split_front_matter(path, written, errors)
    if suffix in HTML_SUFFIXES:
        return Document(markup.html_to_text(body), front_matter)
    if suffix in MARKDOWN_SUFFIXES:
        return Document(markup.markdown_to_text(body), front_matter)
    return Document(body.strip(), front_matter)


def _decode_html(path: Path, content: bytes) -> str:
    """Return a page as Unicode, or else in the encoding that it declares."""
    try:
        return read_text(path)
    except InputError:
        declared = _DECLARED_CHARSET.search(content[:4096])
        if declared and len(content) <= limits.FILE_SIZE:
            with suppress(LookupError, UnicodeError):
                return content.decode(declared[1].decode()).replace("\r\n", "\n")
        raise


def _split_front_matter(path: Path, written: str, errors: list[InputProblem]) -> tuple[Entry | None, str]:
    """Return the front matter, in YAML or TOML, and the rest. A block that holds no keys is part of the text."""
    trimmed = written.lstrip()
    fence, block, body = markup.split_front_matter(trimmed)
    if not fence:
        if re.match(r"---[ \t]*\n[\w-]+:\s", trimmed):
            raise InputError("has front matter that never ends. Close it with a line `---`.")
        return None, written
    # The blank lines in front of the block give its keys their line numbers in the file.
    block = "\n" * (written.count("\n", 0, len(written) - len(trimmed)) + 1) + block
    if fence == "+++":
        try:
            keys = json.loads(json.dumps(tomllib.loads(block), default=str))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"has front matter that is not TOML: {error}. Correct it.") from None
        return Entry(keys, path, 1), body
    front_matter = read_yaml_text(block, path, errors)
    return (front_matter, body) if isinstance(front_matter.value, dict) else (None, written)


def _read_pdf(workspace: Workspace, path: Path, content: bytes) -> str:
    """Return a PDF's text. Extracting is slow and every command reads the sources, so the text is cached."""
    content_hash = hashlib.sha256(content).hexdigest()
    # With the file's inode and time of change in its key, an entry cannot be prepared elsewhere and committed.
    status = path.stat()
    key = canonical.digest(canonical.to_line([VERSION, content_hash, str(status.st_ino), str(status.st_ctime_ns)]))
    cache_file = workspace.cache / "documents" / key.removeprefix("sha256:")
    text = _read_cached_text(cache_file)
    if text is None:
        text = _pdf_texts_by_hash.get(content_hash) or _extract_pdf(content)
        with suppress(OSError):  # A read-only workspace is only slower.
            prepare_ignored_folder(workspace.cache)
            cache_file.parent.mkdir(exist_ok=True)
            cache_file.write_bytes(canonical.digest(text.encode()).encode() + b"\n" + text.encode())
    if len(_pdf_texts_by_hash) < _MAX_PDFS_REMEMBERED:
        _pdf_texts_by_hash[content_hash] = text
    return text


def _extract_pdf(content: bytes) -> str:
    from evalgate.store.documents.pdf_file import extract_pdf_text

    # A font with a faulty table can give NUL or half of a surrogate pair, which cannot be stored.
    text = extract_pdf_text(content).replace("\0", "").encode(errors="replace").decode()
    return markup.tidy_lines(text)


def _read_cached_text(cache_file: Path) -> str | None:
    """Return the text after the file's first line, if that line is its digest."""
    with suppress(OSError, UnicodeError):
        digest, _, text = cache_file.read_bytes().partition(b"\n")
        if digest.decode() == canonical.digest(text):
            return text.decode()
    return None
