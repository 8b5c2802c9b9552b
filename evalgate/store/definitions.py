"""Reads what people write: cases, sources and rulesets. Each reader adds all its faults to one list."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import refusal
from evalgate.model.rule import Vet
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Source, registry_problems
from evalgate.store.formats.case_sheet import read_case_sheet
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import TABLE_SUFFIXES
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml, read_yaml_records
from evalgate.store.workspace import YAML_SUFFIXES, Workspace

_JSONL_SUFFIXES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Reader:
    workspace: Workspace
    vet: Vet
    faults: list[Fault]

    def ruleset(self, path: Path) -> Ruleset | None:
        try:
            entry = read_yaml(path, self.faults)
        except InputError as error:
            self.faults.extend(error.faults)
            return None
        return entry.to(Ruleset, self.faults, partial(self._vet, path))

    def sources(self) -> list[Source] | None:
        """The registry with each `file` inlined, or None if an entry could not be read."""
        before, sources, entries = len(self.faults), [], []
        files = self.workspace.source_files()
        lists = [path for path in files if path.suffix.lower() in (*YAML_SUFFIXES, *_JSONL_SUFFIXES)]
        found = list(self.entries(lists, "sources"))
        # A sheet is no list of sources, but may be the text of one.
        texts = {
            _resolve(e.file, str(e.value["file"])) for e in found if isinstance(e.value, dict) and "file" in e.value
        }
        others = (path for path in files if path not in lists and path.resolve() not in texts)
        for entry in chain(found, self.entries(others, "sources")):
            if not (source := entry.to(Source, self.faults)):
                continue
            if source.file:
                try:
                    text = read_text(self._beside(entry.file, source.file))
                except InputError as error:
                    self.faults.append(entry.fault(str(error), "file"))
                    continue
                source = Source.model_validate(source.written() | {"file": None, "text": text})
            sources.append(source)
            entries.append(entry)
        if len(self.faults) > before:
            return None
        self.faults.extend(entries[n].fault(message, key) for n, key, message in registry_problems(sources))
        return sources

    def cases(self, suite: str, registered: set[str] | None) -> dict[str, bytes]:
        """Each case's canonical line, by id in order. A line takes a tenth of the memory of its record."""
        before, files = len(self.faults), self.workspace.case_files(suite)
        lines: dict[str, bytes] = {}
        places: dict[str, tuple[Path, int]] = {}
        for entry in self.entries(files, "cases"):
            case = entry.to(Case, self.faults, partial(self._vet, entry.file))
            known = case or _salvaged(entry)
            if known and known.id in places:
                file, line = places[known.id]
                message = f"`{known.id}` is also the id at {shown(file)}:{line}. Change one."
                self.faults.append(entry.fault(message, "id"))
            if known and known.sources and registered is not None:
                self.faults.extend(_unregistered(entry, known, registered))
            if known:
                places.setdefault(known.id, (entry.file, entry.line))
            if case:
                lines[case.id] = canonical.line(case.written())
        if not lines and len(self.faults) == before:
            self.faults.append(Fault("the suite has no cases. Add one, with an `id` and an `input`.", shown(files[0])))
        return dict(sorted(lines.items()))

    def entries(self, files: Iterable[Path], key: str) -> Iterator[Entry]:
        for path in files:
            suffix = path.suffix.lower()
            try:
                if suffix in YAML_SUFFIXES:
                    yield from self._until_hopeless(read_yaml_records(path, key, self.faults))
                elif suffix in _JSONL_SUFFIXES:
                    yield from read_jsonl(path, self.faults)
                elif suffix in TABLE_SUFFIXES and key == "cases":
                    yield from read_case_sheet(path, self.faults)
                else:
                    formats = "YAML, JSONL, CSV or xlsx" if key == "cases" else "YAML or JSONL"
                    message = f"{key} cannot be read from a {suffix} file. Save them as {formats}."
                    self.faults.append(Fault(message, shown(path)))
            except InputError as error:
                self.faults.extend(error.faults)

    def _until_hopeless(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        before = len(self.faults)
        for entry in entries:
            if len(self.faults) - before >= limits.FAULTS:
                self.faults.append(entry.fault(f"reading stopped after {limits.FAULTS} faults. Mend those first."))
                return
            yield entry

    def _vet(self, beside: Path, name: str, options: dict[str, Any]) -> dict[str, Any]:
        """Inlines a schema's file, so that the pinned form stands alone."""
        if name == "output.schema" and isinstance(options.get("schema"), str):
            try:
                options = options | {"schema": self._schema(self._beside(beside, options["schema"]))}
            except InputError as error:
                raise refusal([(("schema",), str(error))]) from None
        return self.vet(name, options)

    def _schema(self, path: Path) -> Any:
        if path.suffix.lower() in YAML_SUFFIXES:
            return read_yaml(path, self.faults).value
        try:
            return parse_lenient_json(read_text(path))
        except ValueError as error:
            line, cause = (error.lineno, error.msg) if isinstance(error, json.JSONDecodeError) else (None, error)
            raise InputError(Fault(f"not JSON: {cause}. Mend the schema.", shown(path), line)) from None

    def _beside(self, file: Path, name: str) -> Path:
        """Its text goes into evidence, so a path may not leave the workspace."""
        path = _resolve(file, name)
        if not path.is_relative_to(self.workspace.root):
            raise InputError(f"`{name}` is outside the workspace. Copy the file in.")
        self.workspace.fetch(path)
        return path


def _salvaged(entry: Entry) -> Case | None:
    """The id and sources of a faulty case, so that their faults are reported with the others."""
    written = entry.value if isinstance(entry.value, dict) else {}
    bare = {"id": written.get("id"), "input": ""}
    parts = (replace(entry, value=part).to(Case, []) for part in (bare | {"sources": written.get("sources")}, bare))
    return next(filter(None, parts), None)


def _resolve(beside: Path, name: str) -> Path:
    return (beside.parent / name.replace("\\", "/").replace("\0", "")).resolve()


def _unregistered(entry: Entry, case: Case, registered: set[str]) -> Iterator[Fault]:
    for n, passage in enumerate(case.sources):
        if passage.text is None and passage.id not in registered:
            hint = suggest(passage.id, sorted(registered)) if registered else ""
            message = f"no source has the id `{passage.id}`. Add it under sources/, or give it a `text` here. {hint}"
            yield entry.fault(message.strip(), "sources", n)
