"""Reads finished runs from `runs/NAME/`, after checking every byte of them against its hash.

A run's folder holds a header, the system's outputs, the checks' results, and a SHA256SUMS of those files. The
SHA256SUMS also covers the run's pinned inputs: the copies of its cases, sources and ruleset in `runs/_inputs/`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import EvidenceError, Fault, InputError, suggest
from evalgate.model.json_parser import parse_json
from evalgate.model.output import Output
from evalgate.model.result import CaseResult
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Run
from evalgate.model.source import Registry, Source
from evalgate.store import hashed
from evalgate.store.formats.entry import shown
from evalgate.store.workspace import Workspace, visible

RecordT = TypeVar("RecordT")

HEADER = "run.json"
OUTPUTS = "outputs.jsonl"
RESULTS = "results.jsonl"
SUMS = "SHA256SUMS"
# A line of SHA256SUMS: a hash, two spaces and a file's name.
_CHECKSUM_LINE = re.compile(rb"^([0-9a-f]{64})  (\S+)", re.MULTILINE)


@dataclass(frozen=True)
class StoredRun:
    """A finished run whose hashes all match. Get one from `open_run`. Its files are read a line at a time."""

    workspace: Workspace
    folder: Path
    header: Run
    digest: str
    """The digest of its SHA256SUMS, and so of everything in it."""

    @cached_property
    def ruleset(self) -> Ruleset:
        """Return the ruleset that the run was made with."""
        return hashed.pinned_ruleset(self.workspace, self.header.inputs.ruleset)

    @cached_property
    def registry(self) -> Registry:
        """Return the sources that the run was made with."""
        path = hashed.pinned_path(self.workspace, self.header.inputs.sources)
        return Registry(_read_records(path, lambda line: Source.from_written(parse_json(line))))

    def cases(self) -> Iterator[tuple[Case, bytes]]:
        """Yield each case and its stored line of canonical JSON, in order of id."""
        path = hashed.pinned_path(self.workspace, self.header.inputs.cases)
        return _read_records(path, lambda line: (read_case(line), line))

    def answered(self) -> Iterator[tuple[Case, bytes, list[Output]]]:
        """Yield each case, its stored line, and the outputs that the system gave for it."""
        outputs = _read_records(self.folder / OUTPUTS, read_output)
        next_output = next(outputs, None)
        for case, line in self.cases():
            case_outputs = []
            while next_output and next_output.case == case.id:
                case_outputs.append(next_output)
                next_output = next(outputs, None)
            yield case, line, case_outputs
        if next_output:
            raise self._out_of_step_error(OUTPUTS)

    def results(self) -> Iterator[tuple[Case, bytes, CaseResult]]:
        """Yield each case, its stored line, and what the checks of the run's own ruleset found."""
        results = _read_records(self.folder / RESULTS, _result_adapter().validate_json)
        for case, line in self.cases():
            result = next(results, None)
            if not result or result.case != case.id or not result.trials:
                raise self._out_of_step_error(RESULTS)
            yield case, line, result
        if next(results, None):
            raise self._out_of_step_error(RESULTS)

    def _out_of_step_error(self, file: str) -> EvidenceError:
        return EvidenceError(Fault(f"does not follow the run's cases. {hashed.RESTORE}", shown(self.folder / file)))


def open_run(workspace: Workspace, name: str) -> StoredRun:
    """Check a run's hashes and return it.

    Raises InputError if there is no such run, and EvidenceError if it is unfinished or damaged.
    """
    folder = workspace.run_folder(name)
    if not folder.is_dir():
        if (workspace.drafts / name).is_dir():
            raise EvidenceError(f"the run `{name}` is unfinished. Repeat its `evalgate run` command with --resume.")
        raise InputError(f"there is no run `{name}`. {suggest(name, workspace.run_names())}")
    header = peek(workspace, name)
    input_digests = header.inputs.written().values() if header else []
    input_paths = [hashed.pinned_path(workspace, digest) for digest in input_digests]
    workspace.fetch(folder, *input_paths)
    if not (folder / SUMS).is_file():
        raise EvidenceError(Fault(f"is missing, so the run is not sealed. {hashed.RESTORE}", shown(folder / SUMS)))

    checksums = (folder / SUMS).read_bytes()
    hashes = _parse_own_hashes(checksums)
    errors = _check_own_files(folder, hashes)
    if errors:
        raise EvidenceError(*errors)
    if not header:
        raise EvidenceError(Fault(f"does not describe a run. {hashed.RESTORE}", shown(folder / HEADER)))

    expected_checksums = render_checksums(header, hashes)
    if checksums != expected_checksums:
        only_line_endings_differ = checksums.replace(b"\r\n", b"\n") == expected_checksums
        message = hashed.LINE_ENDINGS_MESSAGE if only_line_endings_differ else f"was changed. {hashed.RESTORE}"
        errors.append(Fault(message, shown(folder / SUMS)))
    if header.name != name:
        errors.append(Fault(f"holds the run `{header.name}`. Give the folder that name again.", shown(folder)))
    for path in input_paths:
        errors += hashed.damage(path, path.stem)
    if errors:
        raise EvidenceError(*errors)
    return StoredRun(workspace, folder, header, canonical.digest(checksums))


def peek(workspace: Workspace, name: str) -> Run | None:
    """Return the header of a run, finished or not, or None. No hash is checked, so never base a verdict on it."""
    folder = workspace.run_folder(name)
    if not folder.is_dir():
        folder = workspace.drafts / name
    try:
        content = (folder / HEADER).read_bytes()
        hashed.refuse_newer(content, folder / HEADER)
        return Run.from_written(parse_json(content))
    except (OSError, ValueError):
        return None


def render_checksums(header: Run, own_hashes: dict[str, str]) -> bytes:
    """Return a run's SHA256SUMS, from the hashes of its own files by name and the pinned inputs in its header."""
    input_hashes = [digest.removeprefix("sha256:") for digest in header.inputs.written().values()]
    hashes = {f"../_inputs/{sha256}.jsonl": sha256 for sha256 in input_hashes} | own_hashes
    return "".join(f"{hashes[file]}  {file}\n" for file in sorted(hashes)).encode()


def read_case(line: bytes) -> Case:
    """Parse a stored line as a case, or raise ValueError."""
    return Case.from_written(parse_json(line))


def read_output(line: bytes) -> Output:
    """Parse a stored line as an output, or raise ValueError."""
    return Output.from_written(parse_json(line))


def result_line(result: CaseResult) -> bytes:
    """Return a case's result as its line in `results.jsonl`."""
    return canonical.line(_result_adapter().dump_python(result, mode="json", exclude_defaults=True))


def _parse_own_hashes(checksums: bytes) -> dict[str, str]:
    """Return the hash that a SHA256SUMS gives for each file of the run's folder. It is empty for one not listed."""
    listed = {file.decode(errors="replace"): sha256.decode() for sha256, file in _CHECKSUM_LINE.findall(checksums)}
    return {file: listed.get(file, "") for file in (HEADER, OUTPUTS, RESULTS)}


def _check_own_files(folder: Path, hashes: dict[str, str]) -> list[Fault]:
    """Return an error for each file of a run's folder that is missing, is changed or does not belong there."""
    errors = []
    for file, sha256 in hashes.items():
        errors += hashed.damage(folder / file, sha256)
    for path in visible(folder):
        if path.name not in (*hashes, SUMS):
            errors.append(Fault("is not part of the run. Move it elsewhere.", shown(path)))
    return errors


@cache
def _result_adapter() -> TypeAdapter[CaseResult]:
    return TypeAdapter(CaseResult)


def _read_records(path: Path, parse: Callable[[bytes], RecordT]) -> Iterator[RecordT]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield parse(line)
            except ValueError:
                message = f"is not a record that this evalgate wrote. {hashed.RESTORE}"
                raise EvidenceError(Fault(message, shown(path), number)) from None
