"""Writes runs. A run grows under `runs/_unfinished/`, and is renamed into place once it is sealed."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.model.result import CaseResult
from evalgate.model.run import Run
from evalgate.store.hashed import sha256
from evalgate.store.journal import Journal
from evalgate.store.runs import HEADER, OUTPUTS, RESULTS, SUMS, manifest, result_line
from evalgate.store.workspace import Workspace, visible
from evalgate.store.writing import move, prepare_evidence_folder, replacing, write_file

_SEALED = "sealed"


@dataclass(frozen=True)
class Draft:
    folder: Path
    target: Path

    @property
    def begun(self) -> bool:
        return (self.folder / HEADER).exists()

    def begin(self, header: Run) -> None:
        write_file(self.folder / HEADER, [_header(header)])

    @contextmanager
    def journal(self) -> Iterator[Journal]:
        with (self.folder / "journal.jsonl").open("a+b") as file:
            yield Journal(file)

    @contextmanager
    def results(self) -> Iterator[Callable[[CaseResult], object]]:
        """Takes the results one by one, in order of case."""
        shutil.rmtree(self.folder / _SEALED, ignore_errors=True)
        with replacing(self.folder / _SEALED / RESULTS) as file:
            yield lambda result: file.write(result_line(result))

    def seal(self, header: Run, outputs: Iterable[bytes]) -> None:
        """The journal is kept until the rename, so that a failure at any step before it can be resumed."""
        sealed = self.folder / _SEALED
        write_file(sealed / HEADER, [_header(header)])
        write_file(sealed / OUTPUTS, outputs)
        own = {file: sha256(sealed / file) for file in (HEADER, OUTPUTS, RESULTS)}
        write_file(sealed / SUMS, [manifest(header, own)])
        move(sealed, self.target)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def refuse_taken(workspace: Workspace, name: str) -> None:
    if workspace.run_folder(name).exists():
        raise InputError(f"the run `{name}` exists, and a run is never overwritten. Choose another --name.")


def unfinished(workspace: Workspace) -> list[str]:
    return [path.name for path in visible(workspace.drafts) if not (workspace.runs / path.name).exists()]


@contextmanager
def claim(workspace: Workspace, name: str) -> Iterator[Draft]:
    """The right to write one run. The operating system takes it back from a process that dies."""
    from filelock import FileLock, Timeout

    prepare_evidence_folder(workspace.runs)
    if not (ignore := workspace.drafts / ".gitignore").exists():
        write_file(ignore, [b"*\n"])
    lock = FileLock(workspace.drafts / f".{name}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"another process is writing the run `{name}`. Wait for it, or choose another --name."
        ) from None
    draft = Draft(workspace.drafts / name, workspace.run_folder(name))
    try:
        refuse_taken(workspace, name)
        yield draft
    finally:
        if draft.target.exists():
            draft.discard()
        lock.release()


def _header(header: Run) -> bytes:
    written = header.model_dump(mode="json", exclude_none=True)
    return (json.dumps(written, ensure_ascii=False, sort_keys=True, indent=2) + "\n").encode(errors="replace")
