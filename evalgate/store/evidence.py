"""Reads and writes the evidence files under `reviews/RUN/`.

They hold everything that is added after a run: reviews, a judge's verdicts, sign-offs, recorded gate verdicts and so
on. Each submission is one immutable JSONL file, named by the SHA-256 of its content. A file that cannot be trusted is
an error and is never skipped, because it might hold a rejection.
"""

from collections.abc import Container, Iterable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputProblem
from evalgate.model.recorded import StoredRecord
from evalgate.store import integrity
from evalgate.store.fact_cache import FactCache
from evalgate.store.files import DISK, DiskFiles
from evalgate.store.formats.entry import display_path
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_evidence_folder, write_file

if TYPE_CHECKING:
    from evalgate.store.evidence_file import EvidenceFile

_SHA256_HEX_LENGTH = 64


def add(workspace: Workspace, run: str, records: Iterable[StoredRecord]) -> Path:
    """Write the records as one file under `reviews/RUN/`, and return its path. Adding them again changes nothing."""
    lines = [canonical.to_line(record.model_dump(mode="json", exclude_defaults=True)) for record in records]
    path = workspace.reviews / run / f"{integrity.digest_lines(lines).removeprefix('sha256:')}.jsonl"
    prepare_evidence_folder(workspace.reviews)
    if not path.exists():
        write_file(path, lines)
    return path


def read(workspace: Workspace, run: str) -> dict[Path, list[StoredRecord]]:
    """Return the records in each of a run's evidence files, using no cache. Raises EvidenceError for damaged files."""
    return {file.path: file.build_all() for file in open_run_files(workspace, run, FactCache())}


def read_file(path: Path) -> list[StoredRecord]:
    """Return the records in one evidence file, using no cache. Raises EvidenceError if it is damaged."""
    return open_file(path, FactCache()).build_all()


def open_run_files(
    workspace: Workspace, run: str, facts: FactCache, merged_files: Container[str] = ()
) -> list["EvidenceFile"]:
    """Return each of a run's evidence files. Raises one EvidenceError that lists every damaged file.

    `merged_files` are the paths, within the workspace, of the files that a change's target branch already holds.
    """
    files = []
    errors = []
    for path in workspace.files.list_visible(workspace.reviews / run):
        try:
            is_merged = f"reviews/{run}/{path.name}" in merged_files
            files.append(open_file(path, facts, is_merged, workspace.files))
        except EvidenceError as error:
            errors += error.faults
    if errors:
        raise EvidenceError(*errors)
    return files


def open_file(path: Path, facts: FactCache, is_merged: bool = False, files: DiskFiles = DISK) -> "EvidenceFile":
    """Return one evidence file, after checking its content against its name.

    Every byte is always hashed, and every line parsed. `facts` only saves validating the same bytes again. The
    labels of a merged file are validated only when a decision needs them. Raises EvidenceError if the name is not the
    hash of the content.
    """
    from evalgate.store.evidence_file import EvidenceFile  # Imported late, since many workspaces have no reviews.

    if not files.is_file(path) or path.suffix != ".jsonl" or len(path.stem) != _SHA256_HEX_LENGTH:
        raise EvidenceError(
            InputProblem(
                "is not one of evalgate's records, which are named by their hash. Move it elsewhere.",
                display_path(path),
            )
        )
    content = files.read_bytes(path)
    integrity.require_known_format(BytesIO(content).readline(), path)
    if canonical.digest(content) != f"sha256:{path.stem}":
        files.fetch(path)
        raise EvidenceError(*integrity.find_hash_errors(path, path.stem))

    file = EvidenceFile(path, content)
    if is_merged:
        file.drop_incomplete_signatures()
        return file
    file_is_valid = ["valid", path.stem]
    if file_is_valid not in facts:
        file.build_all()
        dropped_count = file.drop_incomplete_signatures()
        if dropped_count == 0:
            facts.add(file_is_valid)
    return file
