"""Reads and adds the evidence under `reviews/RUN/`: one immutable file for each submission."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import from_json

from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, Fault
from evalgate.model.later import Later
from evalgate.store import hashed
from evalgate.store.formats.entry import shown
from evalgate.store.workspace import Workspace, visible
from evalgate.store.writing import prepare_evidence_folder, write_file


def add(workspace: Workspace, run: str, records: Iterable[Later]) -> Path:
    """The same records make the same file, so adding them again changes nothing."""
    lines = [canonical.line(record.model_dump(mode="json", exclude_defaults=True)) for record in records]
    path = workspace.reviews / run / f"{hashed.digest_of(lines).removeprefix('sha256:')}.jsonl"
    prepare_evidence_folder(workspace.reviews)
    if not path.exists():
        write_file(path, lines)
    return path


def read(workspace: Workspace, run: str) -> dict[Path, list[Later]]:
    """Raises EvidenceError for any file that cannot be trusted: the one skipped might be a rejection."""
    found, faults = {}, []
    for path in visible(workspace.reviews / run):
        try:
            found[path] = read_file(path)
        except EvidenceError as error:
            faults += error.faults
    if faults:
        raise EvidenceError(*faults)
    return found


def read_file(path: Path) -> list[Later]:
    if not path.is_file() or path.suffix != ".jsonl" or len(path.stem) != 64:
        raise EvidenceError(Fault("is not evidence, which is named by its hash. Move it elsewhere.", shown(path)))
    lines = path.read_bytes().splitlines()
    hashed.refuse_newer(lines[0] if lines else b"", path)
    if faults := hashed.damage(path, path.stem):
        raise EvidenceError(*faults)
    try:
        return [_adapter().validate_python(from_json(line)) for line in lines]
    except ValueError:
        message = "holds a record that this evalgate cannot read. Install a newer one."
        raise EvidenceError(Fault(message, shown(path))) from None


@cache
def _adapter() -> TypeAdapter[Later]:
    return TypeAdapter(Later)
