"""Writes a run to disk, so that it appears whole or not at all and an interrupted one can be resumed.

A run in progress is a draft, in `runs/_unfinished/NAME/`. Sealing it writes its final files and their hashes, and then
renames them to `runs/NAME/`. `runs.py` reads them from there.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.model.result import CaseResult
from evalgate.model.run import Run
from evalgate.store.files import list_visible
from evalgate.store.integrity import file_sha256
from evalgate.store.journal import Journal
from evalgate.store.result_lines import ResultSerialiser
from evalgate.store.runs import (
    CHECKSUMS_FILE,
    HEADER_FILE,
    OUTPUTS_FILE,
    RESULTS_FILE,
    render_checksums,
)
from evalgate.store.workspace import Workspace
from evalgate.store.writing import (
    name_file_in_errors,
    open_atomic,
    prepare_evidence_folder,
    prepare_ignored_folder,
    rename_durably,
    write_file,
)


@dataclass(frozen=True)
class RunDraft:
    """A run that is being written."""

    folder: Path
    """Where it is while unfinished."""
    target: Path
    """Where it goes once it is sealed."""

    @property
    def has_begun(self) -> bool:
        """Return whether the draft has a header, as it does after an interrupted attempt."""
        return (self.folder / HEADER_FILE).exists()

    def begin(self, header: Run) -> None:
        """Write the header, which says what is being run."""
        write_file(self.folder / HEADER_FILE, [_render_header(header)])

    @contextmanager
    def open_journal(self) -> Iterator[Journal]:
        """Open the file in which answers are kept as they arrive, with any that an earlier attempt left."""
        path = self.folder / "journal.jsonl"
        with name_file_in_errors(path), path.open("a+b") as file:
            yield Journal(file)

    @contextmanager
    def open_results_writer(self) -> Iterator[Callable[[CaseResult], object]]:
        """Yield a function that writes one case's result. Call it for each case, in order of id."""
        shutil.rmtree(self._staging_folder, ignore_errors=True)
        serialiser = ResultSerialiser()
        with open_atomic(self._staging_folder / RESULTS_FILE) as file:
            yield lambda result: file.write(serialiser.serialise(result))

    def seal(self, header: Run, outputs: Iterable[bytes]) -> None:
        """Write the header, outputs and hashes beside the results, and move them all into place as a finished run.

        The journal is kept until the move, so that the run can be resumed after a failure at any step before it.
        """
        staging = self._staging_folder
        write_file(staging / HEADER_FILE, [_render_header(header)])
        write_file(staging / OUTPUTS_FILE, outputs)
        hashes = {name: file_sha256(staging / name) for name in (HEADER_FILE, OUTPUTS_FILE, RESULTS_FILE)}
        write_file(staging / CHECKSUMS_FILE, [render_checksums(header, hashes)])
        rename_durably(staging, self.target)

    def discard(self) -> None:
        """Delete the draft's folder."""
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _staging_folder(self) -> Path:
        return self.folder / "sealed"


def require_unused_run_name(workspace: Workspace, name: str) -> None:
    """Raise InputError if a finished run has this name."""
    if workspace.run_folder(name).exists():
        raise InputError(f"the run `{name}` exists, and a run is never overwritten. Choose another --name.")


def list_unfinished_runs(workspace: Workspace) -> list[str]:
    """Return the names of the runs that were begun and not sealed."""
    return [path.name for path in list_visible(workspace.drafts) if not (workspace.runs / path.name).exists()]


@contextmanager
def lock_draft(workspace: Workspace, name: str) -> Iterator[RunDraft]:
    """Lock a run's name and yield its draft. Raises InputError if the run exists or another process is writing it.

    The operating system releases the lock of a process that dies.
    """
    from filelock import FileLock, Timeout

    _prepare_folders(workspace)
    lock = FileLock(draft_lock_file(workspace, name))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        message = f"another process is writing the run `{name}`. Wait for it, or choose another --name."
        raise InputError(message) from None
    draft = RunDraft(workspace.drafts / name, workspace.run_folder(name))
    try:
        require_unused_run_name(workspace, name)
        yield draft
    finally:
        if draft.target.exists():
            draft.discard()
        lock.release()


def draft_lock_file(workspace: Workspace, name: str) -> Path:
    """Return the file that is locked while a run of this name is being written."""
    return workspace.drafts / f".{name}.lock"


@contextmanager
def lock_runs_folder(workspace: Workspace) -> Iterator[None]:
    """Wait until no other process is sealing or deleting a run, and keep them from it during the `with` block.

    Otherwise a pinned input could be deleted as unused just as a new run comes to use it.
    """
    from filelock import FileLock

    _prepare_folders(workspace)
    with FileLock(workspace.drafts / "._runs.lock"):
        yield


def _prepare_folders(workspace: Workspace) -> None:
    prepare_evidence_folder(workspace.runs)
    prepare_ignored_folder(workspace.drafts)


def _render_header(header: Run) -> bytes:
    fields = header.model_dump(mode="json", exclude_none=True)
    return (json.dumps(fields, ensure_ascii=False, sort_keys=True, indent=2) + "\n").encode(errors="replace")
