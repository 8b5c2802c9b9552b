"""Turns an entry with `files` into one source for each document that it matches.

A document's id is its path from the file that has the entry. Its *front matter*, the block of keys at its top,
overrides the entry's keys.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.source import Source, SourceFiles, SourceStatus
from evalgate.store.documents.extracting import read_document
from evalgate.store.documents.finding import find_files
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.workspace import DOCUMENT_SUFFIXES, Workspace

_FRONT_MATTER_KEYS = Source.model_fields.keys() - {"text", "file", "extracted_from"}
_RESTRICTING_KEYS = ("status", "valid_from", "valid_until", "superseded_by", "tenant", "scope", "supports")
"""If a misspelling of one of these were ignored, a document would count where it must not."""
_MIN_SIMILARITY = 0.82


@dataclass(frozen=True)
class DocumentRegistrar:
    """Reads the documents of a workspace's entries, and appends what is wrong with them to `errors`."""

    workspace: Workspace
    errors: list[InputProblem]
    matched: set[Path] = field(default_factory=set)
    """Every file that a pattern matched, even if it is no document or was left out with `!`."""
    skipped: set[Path] = field(default_factory=set)
    """The files that were asked for, in a format that cannot be read."""
    _registered: dict[Path, tuple[dict[str, Any], Entry]] = field(default_factory=dict)

    def register(self, entry: Entry) -> Iterator[tuple[Source, Entry]]:
        """Yield the source for each of an entry's documents, with the place where its keys are written."""
        source_files = entry.validate_as(SourceFiles, self.errors)
        if source_files is None:
            return
        try:
            paths = self._find_documents(entry.file.parent, source_files.files)
        except InputError as error:
            self.errors.append(entry.error_at(str(error), "files"))
            return
        shared_keys = source_files.dump_written_keys()
        del shared_keys["files"]
        for path in paths:
            if len(self.errors) >= limits.FAULTS:
                return
            if self._is_new(path, shared_keys, entry):
                yield from self._read_source(path, shared_keys, entry)

    def _find_documents(self, folder: Path, patterns: tuple[str, ...]) -> list[Path]:
        wanted: set[Path] = set()
        unwanted: set[Path] = set()
        for pattern in patterns:
            paths = find_files(self.workspace, folder, pattern.removeprefix("!"))
            self.matched.update(paths)
            if pattern.startswith("!"):
                unwanted |= paths
            elif any(map(_is_document, paths)):
                wanted |= paths
            else:
                raise InputError(
                    f"`{pattern}` matches no Markdown, text, HTML, PDF or DOCX file. "
                    "Write it relative to this file, with `**/*` for subfolders."
                )
        # `!**/drafts/*` also holds for documents that lie outside the entry's folder.
        anywhere = [pattern.replace("!**/", "*/", 1) for pattern in patterns if pattern.startswith("!**/")]
        for path in wanted:
            name = f"/{name_document(path, folder)}"
            if any(fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*") for pattern in anywhere):
                unwanted.add(path)
        self.skipped.update(path for path in wanted - unwanted if not _is_document(path))
        return sorted(filter(_is_document, wanted - unwanted))

    def _is_new(self, path: Path, shared_keys: dict[str, Any], entry: Entry) -> bool:
        """Return whether no earlier entry has the document. It is an error if one has, and with other keys."""
        first_keys, first_entry = self._registered.setdefault(path, (shared_keys, entry))
        if first_keys != shared_keys:
            message = (
                f"{display_path(path)} is also registered at {display_path(first_entry.file)}:{first_entry.line}, "
                "with other keys. Leave it out of one entry with a pattern that begins with `!`."
            )
            self.errors.append(entry.error_at(message, "files"))
        return first_entry is entry

    def _read_source(self, path: Path, shared_keys: dict[str, Any], entry: Entry) -> Iterator[tuple[Source, Entry]]:
        """Yield the document's source, unless it has an error."""
        try:
            if not path.is_file():
                raise InputError(
                    InputProblem("is a broken link, or is not a regular file. Remove it.", display_path(path))
                )
            text, front_matter = read_document(self.workspace, path, self.errors)
        except InputError as error:
            self.errors.extend(error.faults)
            return
        name = name_document(path, entry.file.parent)
        keys = shared_keys | {"id": name, "text": text, "extracted_from": name}
        if front_matter:
            for key, value in self._select_own_keys(front_matter).items():
                is_merged = isinstance(value, dict) and isinstance(keys.get(key), dict)
                keys[key] = keys[key] | value if is_merged else value
        place = front_matter or entry
        source = replace(place, value=keys).validate_as(Source, self.errors)
        if source:
            yield source, place

    def _select_own_keys(self, front_matter: Entry) -> dict[str, Any]:
        """Return the keys of front matter that a source has. The others belong to other tools, and are ignored."""
        selected: dict[str, Any] = {}
        for written_key, value in front_matter.value.items():
            key = written_key.lower().replace("-", "_").replace(" ", "_")
            if key in _FRONT_MATTER_KEYS:
                if value is not None:
                    selected[key] = value
            elif key == "draft" and value is True:  # This is how static site generators mark a draft.
                selected.setdefault("status", SourceStatus.DRAFT.value)
            else:
                for meant in get_close_matches(key, _RESTRICTING_KEYS, n=1, cutoff=_MIN_SIMILARITY):
                    message = f"would be ignored. Did you mean `{meant}`? If not, give it a less similar name."
                    self.errors.append(front_matter.error_at(message, written_key))
        return selected


def name_document(path: Path, folder: Path) -> str:
    """Return a document's path from a folder, without any `../` in front."""
    return "/".join(part for part in Path(os.path.relpath(path, folder)).parts if part != "..")


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENT_SUFFIXES
