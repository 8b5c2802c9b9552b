"""Reads and validates the files that people write to define a suite: its cases, its ruleset and the sources.

A ruleset says which checks grade the answers and what the gate requires. A source is a document that answers may rely
on, and the registry is the list of all sources under `sources/`.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import build_validation_error
from evalgate.model.rule import OptionsValidator
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Source, find_registry_problems
from evalgate.store.formats.entry import TOO_MANY_ERRORS, Entry, display_path
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import TABLE_SUFFIXES
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml, read_yaml_records
from evalgate.store.integrity import digest_with_lf_endings, file_sha256
from evalgate.store.workspace import HTML_SUFFIXES, YAML_SUFFIXES, Workspace

_JSONL_SUFFIXES = (".jsonl", ".ndjson")
_ASSET_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".css", ".js", *YAML_SUFFIXES)
"""Files that lie among documents, and that nobody expects to be sources."""
_SCHEMA_FILE_OPTIONS = {"output.schema": "schema", "tool.schema": "tools"}
"""The option of each check in which a text is the name of a file with JSON Schemas."""


@dataclass(frozen=True)
class DefinitionReader:
    """Reads a workspace's definitions, and collects what is wrong with them so that the user sees it all at once."""

    workspace: Workspace
    validate_options: OptionsValidator
    """Takes a check's name and options, and returns the validated options."""
    errors: list[InputProblem]
    """The errors found so far. Every method appends to it."""
    _claimed_files: set[Path] = field(default_factory=set)
    """The files that a source's `file` names or its `files` matches."""
    _skipped_files: set[Path] = field(default_factory=set)
    """Those of them that `files` asks for, in a format that cannot be read."""

    def read_ruleset(self, path: Path) -> Ruleset | None:
        """Return the ruleset in a file, or None if it is invalid."""
        try:
            entry = read_yaml(path, self.errors)
        except InputError as error:
            self.errors.extend(error.faults)
            return None
        return entry.validate_as(Ruleset, self.errors, partial(self._validate_check, path))

    def read_sources(self) -> list[Source] | None:
        """Return every source, with the text of its file inlined, or None if one could not be read."""
        errors_before = len(self.errors)
        files = self.workspace.source_files()
        list_files = [path for path in files if path.suffix.lower() in (*YAML_SUFFIXES, *_JSONL_SUFFIXES)]
        built = list(self._build_sources(list(self.read_entries(list_files, "sources"))))
        # A sheet under sources/ is refused, unless a source's `file` or `files` accounts for it.
        other_files = [path for path in files if path not in list_files and path.resolve() not in self._claimed_files]
        list(self.read_entries(other_files, "sources"))
        if len(self.errors) > errors_before:
            return None
        sources = [source for source, _ in built]
        for index, key, message in find_registry_problems(sources):
            _, entry = built[index]
            self.errors.append(entry.error_at(message, key))
        return sources

    def read_cases(self, suite: str, source_ids: set[str] | None) -> dict[str, bytes]:
        """Return each valid case as a line of canonical JSON, by id and in the order of the files.

        A line takes a tenth of the memory of a `Case`. The sources that a case names must be among `source_ids`,
        unless that is None.
        """
        errors_before = len(self.errors)
        files = self.workspace.case_files(suite)
        lines: dict[str, bytes] = {}
        first_places: dict[str, tuple[Path, int]] = {}
        for entry in self.read_entries(files, "cases"):
            case = entry.validate_as(Case, self.errors, partial(self._validate_check, entry.file))
            if case:
                lines[case.id] = canonical.to_line(case.dump_written_keys())
            else:
                case = _salvage_id_and_sources(entry)
            if case is None:
                continue
            if case.id in first_places:
                file, line = first_places[case.id]
                message = f"`{case.id}` is also the id at {display_path(file)}:{line}. Change one."
                if file == entry.file and file.suffix.lower() in TABLE_SUFFIXES:
                    message += " If the rows are one conversation, number them in a column `turn`."
                self.errors.append(entry.error_at(message, "id"))
            else:
                first_places[case.id] = (entry.file, entry.line)
            if case.sources and source_ids is not None:
                self.errors.extend(_find_unknown_sources(entry, case, source_ids))
        if not lines and len(self.errors) == errors_before:
            self.errors.append(
                InputProblem("the suite has no cases. Add one, with an `id` and an `input`.", display_path(files[0]))
            )
        return lines

    def read_entries(self, files: Iterable[Path], kind: str) -> Iterator[Entry]:
        """Yield the records of each file, not validated yet. `kind` is `cases` or `sources`."""
        for path in files:
            suffix = path.suffix.lower()
            try:
                if suffix in YAML_SUFFIXES:
                    yield from self._stop_at_error_limit(read_yaml_records(path, kind, self.errors))
                elif suffix in _JSONL_SUFFIXES:
                    yield from read_jsonl(path, self.errors)
                elif suffix in TABLE_SUFFIXES and kind == "cases":
                    from evalgate.store.formats.case_sheet import read_case_sheet

                    yield from read_case_sheet(path, self.errors)
                else:
                    formats = "YAML, JSONL, CSV or xlsx" if kind == "cases" else "YAML or JSONL"
                    message = f"{kind} cannot be read from a {suffix} file. Save them as {formats}."
                    self.errors.append(InputProblem(message, display_path(path)))
            except InputError as error:
                self.errors.extend(error.faults)

    def find_document_warnings(self) -> Iterator[InputProblem]:
        """Yield a warning for the documents that are no source. Call `read_sources` first."""
        unregistered = [
            path
            for path in self.workspace.document_files()
            if path.resolve() not in self._claimed_files and path.stem.lower() != "readme"
        ]
        if unregistered:
            folder, *deeper = unregistered[0].relative_to(self.workspace.root / "sources").parts
            pattern = f"{folder}/**/*" if deeper else f"*{unregistered[0].suffix}"
            remedy = f'Write `sources: [{{files: "{pattern}", status: approved}}]` in a YAML file in sources/.'
            yield _warn_about_files(unregistered, f"is not registered, so no answer can cite it. {remedy}")
        unreadable = sorted(path for path in self._skipped_files if path.suffix.lower() not in _ASSET_SUFFIXES)
        if unreadable:
            remedy = "Save it as Markdown, text, HTML, PDF or DOCX, or leave it out of `files` with a `!` pattern."
            yield _warn_about_files(unreadable, f"is not registered, since its format cannot be read. {remedy}")

    def _build_sources(self, entries: list[Entry]) -> Iterator[tuple[Source, Entry]]:
        """Yield each valid source, with the place where it is written."""
        folder_entries = []
        for entry in entries:
            if isinstance(entry.value, dict) and "files" in entry.value:
                folder_entries.append(entry)
                continue
            source = self._build_source(entry)
            if source:
                yield source, entry
        if folder_entries:
            from evalgate.store.documents.registering import DocumentRegistrar

            registrar = DocumentRegistrar(self.workspace, self.errors)
            for entry in folder_entries:
                yield from registrar.register(entry)
            self._claimed_files.update(Path(os.path.realpath(path)) for path in registrar.matched)
            self._skipped_files.update(registrar.skipped)

    def _build_source(self, entry: Entry) -> Source | None:
        """Validate a source, and replace its `file` by that file's text."""
        if isinstance(entry.value, dict) and "file" in entry.value:
            self._claimed_files.add(_resolve_reference(entry.file, str(entry.value["file"])))
        source = entry.validate_as(Source, self.errors)
        if source is None or not source.file:
            return source
        try:
            keys = self._read_source_file(source, self._fetch_referenced_file(entry.file, source.file), entry)
        except InputError as error:
            self.errors.append(entry.error_at(str(error), "file"))
            return None
        return Source.model_validate(source.dump_written_keys() | {"file": None} | keys)

    def _read_source_file(self, source: Source, path: Path, entry: Entry) -> dict[str, Any]:
        """Return the keys that a source gets from its `file`. The text of HTML, PDF and DOCX is extracted."""
        if path.suffix.lower() not in (*HTML_SUFFIXES, ".pdf", ".docx"):
            return {"text": read_text(path)}
        from evalgate.store.documents.extracting import read_document
        from evalgate.store.documents.registering import name_document

        keys: dict[str, Any] = {
            "text": read_document(self.workspace, path, self.errors).text,
            "extracted_from": name_document(path, entry.file.parent),
        }
        if source.sha256 and source.sha256.lower().removeprefix("sha256:") in _hash_file_both_ways(path):
            keys["sha256"] = None  # It is the hash of the file and not of the extracted text, and it is right.
        return keys

    def _stop_at_error_limit(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        errors_before = len(self.errors)
        for entry in entries:
            if len(self.errors) - errors_before >= limits.FAULTS:
                self.errors.append(entry.error_at(TOO_MANY_ERRORS))
                return
            yield entry

    def _validate_check(self, defined_in: Path, name: str, options: dict[str, Any]) -> dict[str, Any]:
        """Validate a check's options. A schema's file is inlined, so that the copy stored with a run stands alone."""
        key = _SCHEMA_FILE_OPTIONS.get(name)
        if key and isinstance(options.get(key), str):
            try:
                schema = self._read_schema(self._fetch_referenced_file(defined_in, options[key]))
            except InputError as error:
                raise build_validation_error([((key,), str(error))]) from None
            options = options | {key: schema}
        return self.validate_options(name, options)

    def _read_schema(self, path: Path) -> Any:
        if path.suffix.lower() in YAML_SUFFIXES:
            return read_yaml(path, self.errors).value
        try:
            return parse_lenient_json(read_text(path))
        except json.JSONDecodeError as error:
            raise InputError(
                InputProblem(f"not JSON: {error.msg}. Correct the schema.", display_path(path), error.lineno)
            ) from None
        except ValueError as error:
            raise InputError(InputProblem(f"not JSON: {error}. Correct the schema.", display_path(path))) from None

    def _fetch_referenced_file(self, referrer: Path, name: str) -> Path:
        """Return the file that `referrer` names. Its text is stored with runs, so it must be inside the workspace."""
        path = _resolve_reference(referrer, name)
        if not path.is_relative_to(self.workspace.root):
            raise InputError(f"`{name}` is outside the workspace. Copy the file in.")
        self.workspace.fetch(path)
        return path


def _warn_about_files(paths: list[Path], message: str) -> InputProblem:
    """Return one warning at the first of the files, which counts the others."""
    if len(paths) > 1:
        message += f" The same goes for {len(paths) - 1} more, such as {display_path(paths[1])}."
    return InputProblem(message, display_path(paths[0]))


def _hash_file_both_ways(path: Path) -> tuple[str, str]:
    """Return a file's SHA-256 as it is, and with LF line endings."""
    return file_sha256(path), digest_with_lf_endings(path).removeprefix("sha256:")


def _salvage_id_and_sources(entry: Entry) -> Case | None:
    """Return an invalid case's id and sources as a case, so that their errors are reported along with the others."""
    written = entry.value if isinstance(entry.value, dict) else {}
    id_only = {"id": written.get("id"), "input": ""}
    with_sources = id_only | {"sources": written.get("sources")}
    return replace(entry, value=with_sources).validate_as(Case, []) or replace(entry, value=id_only).validate_as(
        Case, []
    )


def _resolve_reference(referrer: Path, name: str) -> Path:
    """Return the absolute path of a name that is relative to the file which holds it. It may use backslashes."""
    return (referrer.parent / name.replace("\\", "/").replace("\0", "")).resolve()


def _find_unknown_sources(entry: Entry, case: Case, source_ids: set[str]) -> Iterator[InputProblem]:
    for index, passage in enumerate(case.sources):
        if passage.text is None and passage.id not in source_ids:
            hint = suggest_known_word(passage.id, sorted(source_ids)) if source_ids else ""
            message = f"no source has the id `{passage.id}`. Add it under sources/, or give it a `text` here. {hint}"
            yield entry.error_at(message.strip(), "sources", index)
