"""Checks evidence against its hashes, and keeps the pinned inputs, which are named by theirs."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from evalgate.model.errors import EvidenceError, Fault, InputError
from evalgate.model.json_parser import parse_json
from evalgate.model.ruleset import Ruleset
from evalgate.model.version import FORMAT
from evalgate.store.formats.entry import shown
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_evidence_folder, write_file

RESTORE = "Restore it from git."
LINE_ENDINGS = (
    "only its line endings differ, so git or an editor converted them. "
    "Commit the .gitattributes of runs/ and reviews/, and check the file out again."
)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damage(path: Path, expected: str) -> list[Fault]:
    """Nothing if the file has the expected SHA-256, or else what is wrong with it."""
    if not path.is_file():
        return [Fault(f"is missing. {RESTORE}", shown(path))]
    if sha256(path) == expected:
        return []
    with path.open("rb") as file:
        converted = _sha256_of(line.replace(b"\r\n", b"\n") for line in file) == expected
    return [Fault(LINE_ENDINGS if converted else f"differs from its hash. {RESTORE}", shown(path))]


def refuse_newer(content: bytes, path: Path) -> None:
    """A newer format may be hashed in another way, so this is asked before anything else."""
    try:
        value: Any = parse_json(content)
    except ValueError:
        return
    if isinstance(value, dict) and isinstance(found := value.get("format"), int) and found > FORMAT:
        message = f"is evidence of format {found}, and this evalgate reads format {FORMAT}. Install a newer evalgate."
        raise InputError(Fault(message, shown(path)))


def pinned_path(workspace: Workspace, digest: str) -> Path:
    return workspace.inputs / f"{digest.removeprefix('sha256:')}.jsonl"


def digest_of(lines: Iterable[bytes]) -> str:
    return f"sha256:{_sha256_of(lines)}"


def pin(workspace: Workspace, lines: Collection[bytes]) -> str:
    """Stores the lines once, and returns their digest."""
    path = pinned_path(workspace, digest := digest_of(lines))
    prepare_evidence_folder(workspace.runs)
    if damage(path, path.stem):
        write_file(path, lines)
    return digest


def pinned_ruleset(workspace: Workspace, digest: str) -> Ruleset:
    workspace.fetch(path := pinned_path(workspace, digest))
    if faults := damage(path, path.stem):
        raise EvidenceError(*faults)
    try:
        return Ruleset.model_validate(parse_json(path.read_bytes()))
    except ValueError:
        raise InputError(
            Fault("is a ruleset that this evalgate cannot read. Install a newer one.", shown(path))
        ) from None


def _sha256_of(lines: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(line)
    return digest.hexdigest()
