"""Reads finished runs from `runs/NAME/`, after checking every byte of them against its hash.

A run's folder holds a header, the system's outputs, the checks' results, and a SHA256SUMS of those files. The
SHA256SUMS also covers the run's pinned inputs: the copies of its cases, sources and ruleset in `runs/_inputs/`. The
ruleset is the suite's file of checks and limits.
"""

import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import EvidenceError, InputError, InputProblem, suggest_known_word
from evalgate.model.json_parser import parse_json
from evalgate.model.output import Output
from evalgate.model.result import CaseResult, Status
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.run import Run
from evalgate.model.source import Registry
from evalgate.store import integrity, pinned_texts
from evalgate.store.files import list_visible
from evalgate.store.formats.entry import display_path
from evalgate.store.result_lines import ResultParser
from evalgate.store.workspace import Workspace

RecordT = TypeVar("RecordT")

HEADER_FILE = "run.json"
OUTPUTS_FILE = "outputs.jsonl"
RESULTS_FILE = "results.jsonl"
CHECKSUMS_FILE = "SHA256SUMS"
RUN_FILES = (HEADER_FILE, OUTPUTS_FILE, RESULTS_FILE, CHECKSUMS_FILE)
_HEADERS_KEPT = 2048
# A line of SHA256SUMS: a hash, two spaces and a file's name.
_CHECKSUM_LINE = re.compile(rb"^([0-9a-f]{64})  (\S+)", re.MULTILINE)
# The key `case` of a stored output, and its value as JSON.
_CASE_KEY = re.compile(rb'"case":("(?:[^"\\]|\\.)*")')


@dataclass(slots=True)
class OutputSummary:
    """The fields of a stored `Output` that say what was answered and what it took. They are read in half the time."""

    case: str
    trial: int = 1
    output: Any = None
    error: str = ""
    latency_ms: float | None = None
    cost: float | None = None
    attempts: tuple[str, ...] = ()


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
        return integrity.load_pinned_ruleset(self.workspace, self.header.inputs.ruleset)

    @cached_property
    def registry(self) -> Registry:
        """Return the sources that the run was made with."""
        path = integrity.pinned_path(self.workspace, self.header.inputs.sources)
        return Registry(_read_records(path, lambda line: pinned_texts.read_pinned_source(self.workspace, line)))

    def cases(self) -> Iterator[tuple[Case, bytes]]:
        """Yield each case and its stored line of canonical JSON, in order of id."""
        path = integrity.pinned_path(self.workspace, self.header.inputs.cases)
        return _read_records(path, lambda line: (read_case(line), line))

    def find_cases(self, case_ids: Container[str]) -> Iterator[Case]:
        """Yield the cases with these ids. The others are not validated, which makes it quicker than `cases`."""

        def read_if_wanted(line: bytes) -> Case | None:
            written = parse_json(line)
            return Case.from_written(written) if written["id"] in case_ids else None

        path = integrity.pinned_path(self.workspace, self.header.inputs.cases)
        return filter(None, _read_records(path, read_if_wanted))

    def find_outputs(self, case_ids: Container[str]) -> Iterator[Output]:
        """Yield the outputs of the cases with these ids, without reading the cases."""

        def read_if_wanted(line: bytes) -> Output | None:
            case_key = _CASE_KEY.search(line)  # The keys are sorted, and no object comes before this one.
            if case_key and parse_json(case_key[1]) not in case_ids:
                return None
            output = read_output(line)
            return output if output.case in case_ids else None

        return filter(None, _read_records(self.folder / OUTPUTS_FILE, read_if_wanted))

    def find_cases_with_outputs(self, case_ids: Container[str]) -> Iterator[tuple[Case, list[Output]]]:
        """Yield each of the cases with these ids, and the outputs that the system gave for it."""
        cases = ((case, b"") for case in self.find_cases(case_ids))
        return ((case, outputs) for case, _, outputs in self._add_outputs(cases, self.find_outputs(case_ids)))

    def output_summaries(self) -> Iterator[OutputSummary]:
        """Yield the summary of every output, in order of case and trial, without reading the cases."""
        adapter = TypeAdapter(OutputSummary)

        def read_summary(line: bytes) -> OutputSummary:
            summary = adapter.validate_json(line)
            if summary.output is None:  # A whole output may derive it from its messages.
                summary.output = read_output(line).output
            return summary

        return _read_records(self.folder / OUTPUTS_FILE, read_summary)

    def cases_with_outputs(self) -> Iterator[tuple[Case, bytes, list[Output]]]:
        """Yield each case, its stored line, and the outputs that the system gave for it.

        Raises EvidenceError if the stored outputs do not line up with the cases.
        """
        return self._add_outputs(self.cases(), _read_records(self.folder / OUTPUTS_FILE, read_output))

    def _add_outputs(
        self, cases: Iterator[tuple[Case, bytes]], outputs: Iterator[Output]
    ) -> Iterator[tuple[Case, bytes, list[Output]]]:
        """Give each case its outputs. Both come in order of the cases' ids."""
        next_output = next(outputs, None)
        for case, line in cases:
            case_outputs = []
            while next_output and next_output.case == case.id:
                case_outputs.append(next_output)
                next_output = next(outputs, None)
            yield case, line, case_outputs
        if next_output:
            raise _out_of_step_error(self.folder / OUTPUTS_FILE)

    def cases_with_results(self, file: Path | None = None) -> Iterator[tuple[Case, bytes, CaseResult]]:
        """Yield each case, its stored line, and what the checks of the run's own ruleset found.

        With `file`, the results are read from there. Raises EvidenceError if they do not line up with the cases.
        """
        file = file or self.folder / RESULTS_FILE
        results = _read_records(file, ResultParser().parse)
        for case, line in self.cases():
            result = next(results, None)
            if not result or result.case != case.id or not result.trials:
                raise _out_of_step_error(file)
            yield case, line, result
        if next(results, None):
            raise _out_of_step_error(file)


def _out_of_step_error(file: Path) -> EvidenceError:
    return EvidenceError(
        InputProblem(f"does not match the run's cases. {integrity.RESTORE_ADVICE}", display_path(file))
    )


def open_run(workspace: Workspace, name: str) -> StoredRun:
    """Check a run's hashes and return it.

    Raises InputError if there is no such run, and EvidenceError if it is unfinished or damaged.
    """
    folder = workspace.run_folder(name)
    if not workspace.has_finished_run(name):
        if workspace.files.is_dir(workspace.drafts / name):
            raise EvidenceError(f"the run `{name}` is unfinished. Repeat its `evalgate run` command with --resume.")
        raise InputError(f"there is no run `{name}`. {suggest_known_word(name, workspace.run_names())}")
    header = read_unverified_header(workspace, name)
    input_digests = header.inputs.dump_written_keys().values() if header else []
    input_paths = [integrity.pinned_path(workspace, digest) for digest in input_digests]
    workspace.fetch(folder, *input_paths)
    if not (folder / CHECKSUMS_FILE).is_file():
        raise EvidenceError(
            InputProblem(
                f"is missing, so the run is not sealed against changes. {integrity.RESTORE_ADVICE}",
                display_path(folder / CHECKSUMS_FILE),
            )
        )

    checksums = (folder / CHECKSUMS_FILE).read_bytes()
    hashes = _parse_own_hashes(checksums)
    errors = _check_own_files(folder, hashes)
    if errors:
        raise EvidenceError(*errors)
    if not header:
        raise EvidenceError(
            InputProblem(f"does not describe a run. {integrity.RESTORE_ADVICE}", display_path(folder / HEADER_FILE))
        )

    expected_checksums = render_checksums(header, hashes)
    if checksums != expected_checksums:
        only_line_endings_differ = checksums.replace(b"\r\n", b"\n") == expected_checksums
        message = (
            integrity.LINE_ENDINGS_MESSAGE if only_line_endings_differ else f"was changed. {integrity.RESTORE_ADVICE}"
        )
        errors.append(InputProblem(message, display_path(folder / CHECKSUMS_FILE)))
    if header.name != name:
        errors.append(
            InputProblem(f"holds the run `{header.name}`. Give the folder that name again.", display_path(folder))
        )
    for path in input_paths:
        errors += integrity.find_hash_errors(path, path.stem)
    errors = errors or _check_pinned_texts(workspace, header)
    if errors:
        raise EvidenceError(*errors)
    return StoredRun(workspace, folder, header, canonical.digest(checksums))


def _check_pinned_texts(workspace: Workspace, header: Run) -> list[InputProblem]:
    """Return an error for each text of the run's documents that is missing or changed."""
    digests = sorted(pinned_texts.list_text_digests(workspace, header.inputs.sources))
    paths = [integrity.pinned_path(workspace, digest) for digest in digests]
    workspace.fetch(*paths)
    return [error for path in paths for error in integrity.find_hash_errors(path, path.stem)]


def read_unverified_header(workspace: Workspace, name: str) -> Run | None:
    """Return the header of a run, finished or not, or None. No hash is checked, so never base a verdict on it."""
    folder = workspace.run_folder(name)
    if not workspace.files.is_dir(folder):
        folder = workspace.drafts / name
    path = folder / HEADER_FILE
    try:
        return _parse_header(workspace.files.read_bytes(path), path)
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=_HEADERS_KEPT)
def _parse_header(content: bytes, path: Path) -> Run:
    """Return the header in a file's content. One gate asks for the header of every run several times."""
    integrity.require_known_format(content, path)
    return Run.from_written(parse_json(content))


def read_unverified_outputs(
    workspace: Workspace, case_ids_by_run: Mapping[str, Collection[str]]
) -> Iterator[tuple[str, Output]]:
    """Yield these cases' outputs that are no error, each with its run's name. What cannot be read is left out.

    No hash is checked, so the caller must compare each answer with a digest that it trusts.
    """
    names = sorted(case_ids_by_run.keys() & set(workspace.run_names()))
    files = {name: workspace.run_folder(name) / OUTPUTS_FILE for name in names}
    workspace.fetch(*files.values())
    for name, path in files.items():
        wanted = {canonical.to_line(case_id).rstrip() for case_id in case_ids_by_run[name]}
        with suppress(OSError, ValueError, KeyError, TypeError), path.open("rb") as file:
            for line in file:
                case_key = _CASE_KEY.search(line)
                output = read_output(line) if case_key and case_key[1] in wanted else None
                if output and not output.error and output.case in case_ids_by_run[name]:
                    yield name, output


def has_no_critical_result(workspace: Workspace, name: str) -> bool:
    """Return whether a run's stored results are intact, and no critical check failed or broke in them.

    This reads nothing else of the run, and parses only the lines that mention a critical criterion.
    """
    folder = workspace.run_folder(name)
    content = workspace.files.read_bytes(folder / RESULTS_FILE)
    sealed_hash = _parse_own_hashes(workspace.files.read_bytes(folder / CHECKSUMS_FILE))[RESULTS_FILE]
    if canonical.digest(content) != f"sha256:{sealed_hash}":
        return False
    parser = ResultParser()
    try:
        results = [parser.parse(line) for line in BytesIO(content) if b'"critical"' in line]
    except ValueError:
        return False
    return not any(
        finding.severity is Severity.CRITICAL and finding.status in (Status.FAIL, Status.ERROR)
        for result in results
        for trial in result.trials
        for finding in trial.findings
    )


def render_checksums(header: Run, own_hashes: dict[str, str]) -> bytes:
    """Return a run's SHA256SUMS, from the hashes of its own files by name and the pinned inputs in its header."""
    input_hashes = [digest.removeprefix("sha256:") for digest in header.inputs.dump_written_keys().values()]
    hashes = {f"../_inputs/{sha256}.jsonl": sha256 for sha256 in input_hashes} | own_hashes
    return "".join(f"{hashes[file]}  {file}\n" for file in sorted(hashes)).encode()


def read_case(line: bytes) -> Case:
    """Parse a stored line as a case, or raise ValueError."""
    return Case.from_stored(line)


def read_output(line: bytes) -> Output:
    """Parse a stored line as an output, or raise ValueError."""
    return Output.from_stored(line)


def _parse_own_hashes(checksums: bytes) -> dict[str, str]:
    """Return the hash that a SHA256SUMS gives for each file of the run's folder. It is empty for one not listed."""
    listed = {file.decode(errors="replace"): sha256.decode() for sha256, file in _CHECKSUM_LINE.findall(checksums)}
    return {file: listed.get(file, "") for file in (HEADER_FILE, OUTPUTS_FILE, RESULTS_FILE)}


def _check_own_files(folder: Path, hashes: dict[str, str]) -> list[InputProblem]:
    """Return an error for each file of a run's folder that is missing, is changed or does not belong there."""
    errors = []
    for file, sha256 in hashes.items():
        errors += integrity.find_hash_errors(folder / file, sha256)
    for path in list_visible(folder):
        if path.name not in (*hashes, CHECKSUMS_FILE):
            errors.append(InputProblem("is not part of the run. Move it elsewhere.", display_path(path)))
    return errors


def _read_records(path: Path, parse: Callable[[bytes], RecordT]) -> Iterator[RecordT]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield parse(line)
            except (ValueError, KeyError, TypeError):
                message = f"is not a record that this evalgate wrote. {integrity.RESTORE_ADVICE}"
                raise EvidenceError(InputProblem(message, display_path(path), number)) from None
