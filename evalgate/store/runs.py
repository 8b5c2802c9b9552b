"""Reads finished runs. A `StoredRun` exists only once every byte of it has matched its hash."""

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

T = TypeVar("T")

HEADER, OUTPUTS, RESULTS, SUMS = "run.json", "outputs.jsonl", "results.jsonl", "SHA256SUMS"
_SUM = re.compile(rb"^([0-9a-f]{64})  (\S+)", re.MULTILINE)


@dataclass(frozen=True)
class StoredRun:
    workspace: Workspace
    folder: Path
    header: Run
    digest: str
    """Of its SHA256SUMS, and so of everything in it."""

    @cached_property
    def ruleset(self) -> Ruleset:
        return hashed.pinned_ruleset(self.workspace, self.header.inputs.ruleset)

    @cached_property
    def registry(self) -> Registry:
        path = hashed.pinned_path(self.workspace, self.header.inputs.sources)
        return Registry(_read(path, lambda line: Source.from_written(parse_json(line))))

    def cases(self) -> Iterator[tuple[Case, bytes]]:
        """Each case and its canonical line, in order of id."""
        path = hashed.pinned_path(self.workspace, self.header.inputs.cases)
        return _read(path, lambda line: (read_case(line), line))

    def answered(self) -> Iterator[tuple[Case, bytes, list[Output]]]:
        """Each case with its outputs."""
        outputs = _read(self.folder / OUTPUTS, read_output)
        output = next(outputs, None)
        for case, line in self.cases():
            own = []
            while output and output.case == case.id:
                own.append(output)
                output = next(outputs, None)
            yield case, line, own
        if output:
            raise self._inconsistent(OUTPUTS)

    def results(self) -> Iterator[tuple[Case, bytes, CaseResult]]:
        """Each case with its findings under the pinned ruleset."""
        results = _read(self.folder / RESULTS, _results().validate_json)
        for case, line in self.cases():
            if not (result := next(results, None)) or result.case != case.id or not result.trials:
                raise self._inconsistent(RESULTS)
            yield case, line, result
        if next(results, None):
            raise self._inconsistent(RESULTS)

    def _inconsistent(self, file: str) -> EvidenceError:
        return EvidenceError(Fault(f"does not follow the run's cases. {hashed.RESTORE}", shown(self.folder / file)))


def open_run(workspace: Workspace, name: str) -> StoredRun:
    """Raises InputError if there is no such run, and EvidenceError if it is unfinished or damaged."""
    folder = workspace.run_folder(name)
    if not folder.is_dir():
        if (workspace.drafts / name).is_dir():
            raise EvidenceError(f"the run `{name}` is unfinished. Repeat its `evalgate run` command with --resume.")
        raise InputError(f"there is no run `{name}`. {suggest(name, workspace.run_names())}")
    header = peek(workspace, name)
    pinned = [hashed.pinned_path(workspace, digest) for digest in header.inputs.written().values()] if header else []
    workspace.fetch(folder, *pinned)
    if not (folder / SUMS).is_file():
        raise EvidenceError(Fault(f"is missing, so the run is not sealed. {hashed.RESTORE}", shown(folder / SUMS)))
    written = (folder / SUMS).read_bytes()
    listed = {file.decode(errors="replace"): digest.decode() for digest, file in _SUM.findall(written)}
    own = {file: listed.get(file, "") for file in (HEADER, OUTPUTS, RESULTS)}
    faults = [fault for file, digest in own.items() for fault in hashed.damage(folder / file, digest)]
    strays = [path for path in visible(folder) if path.name not in (*own, SUMS)]
    faults += [Fault("is not part of the run. Move it elsewhere.", shown(path)) for path in strays]
    if faults or not header:
        raise EvidenceError(*faults or [Fault(f"does not describe a run. {hashed.RESTORE}", shown(folder / HEADER))])
    if written != (expected := manifest(header, own)):
        converted = written.replace(b"\r\n", b"\n") == expected
        faults.append(
            Fault(hashed.LINE_ENDINGS if converted else f"was changed. {hashed.RESTORE}", shown(folder / SUMS))
        )
    if header.name != name:
        faults.append(Fault(f"holds the run `{header.name}`. Give the folder that name again.", shown(folder)))
    faults += [fault for path in pinned for fault in hashed.damage(path, path.stem)]
    if faults:
        raise EvidenceError(*faults)
    return StoredRun(workspace, folder, header, canonical.digest(written))


def peek(workspace: Workspace, name: str) -> Run | None:
    """What a run says about itself, finished or not, without checking any hash. Never decide on this."""
    folder = workspace.run_folder(name)
    path = (folder if folder.is_dir() else workspace.drafts / name) / HEADER
    try:
        hashed.refuse_newer(content := path.read_bytes(), path)
        return Run.from_written(parse_json(content))
    except (OSError, ValueError):
        return None


def manifest(header: Run, own: dict[str, str]) -> bytes:
    """A SHA256SUMS that covers the pinned inputs too."""
    pinned = [digest.removeprefix("sha256:") for digest in header.inputs.written().values()]
    files = {f"../_inputs/{digest}.jsonl": digest for digest in pinned} | own
    return "".join(f"{files[file]}  {file}\n" for file in sorted(files)).encode()


def read_case(line: bytes) -> Case:
    return Case.from_written(parse_json(line))


def read_output(line: bytes) -> Output:
    return Output.from_written(parse_json(line))


def result_line(result: CaseResult) -> bytes:
    written = _results().dump_python(result, mode="json", exclude_defaults=True)
    return canonical.line(written)


@cache
def _results() -> TypeAdapter[CaseResult]:
    return TypeAdapter(CaseResult)


def _read(path: Path, parse: Callable[[bytes], T]) -> Iterator[T]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield parse(line)
            except ValueError:
                message = f"is not a record that this evalgate wrote. {hashed.RESTORE}"
                raise EvidenceError(Fault(message, shown(path), number)) from None
