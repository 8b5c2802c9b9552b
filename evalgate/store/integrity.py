"""Checks stored files against their hashes, and stores a run's inputs in files that are named by their hashes.

To pin an input (the cases, the sources or the ruleset) is to keep an unchanging copy of it in `runs/_inputs/`. A run
refers to the copy by its digest, which is `sha256:` and the hash, so later edits do not affect the run.
"""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from evalgate.model.errors import EvidenceError, InputError, InputProblem
from evalgate.model.json_parser import parse_json
from evalgate.model.ruleset import Ruleset
from evalgate.model.version import FORMAT
from evalgate.store.formats.entry import display_path
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_evidence_folder, write_file

RESTORE_ADVICE = "Restore it from git."
LINE_ENDINGS_MESSAGE = (
    "only its line endings differ, so git or an editor converted them. "
    "Commit the .gitattributes of runs/ and reviews/, and check the file out again."
)


def file_sha256(path: Path) -> str:
    """Return the SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_lines(lines: Iterable[bytes]) -> str:
    """Return the digest of the lines joined together, as `sha256:` and the hash."""
    digest = hashlib.sha256()
    for line in lines:
        digest.update(line)
    return f"sha256:{digest.hexdigest()}"


def digest_with_lf_endings(path: Path) -> str:
    """Return the digest that a file would have with LF in place of every CRLF."""
    with path.open("rb") as file:
        return digest_lines(line.replace(b"\r\n", b"\n") for line in file)


def find_hash_errors(path: Path, expected_sha256: str) -> list[InputProblem]:
    """Return the error of a file that is missing or does not have this hash. The list is empty if it is intact."""
    if not path.is_file():
        return [InputProblem(f"is missing. {RESTORE_ADVICE}", display_path(path))]
    if file_sha256(path) == expected_sha256:
        return []
    if digest_with_lf_endings(path) == f"sha256:{expected_sha256}":
        return [InputProblem(LINE_ENDINGS_MESSAGE, display_path(path))]
    return [
        InputProblem(
            f"was changed after it was stored, and differs from its hash. {RESTORE_ADVICE}", display_path(path)
        )
    ]


def require_known_format(content: bytes, path: Path) -> None:
    """Raise InputError if a stored JSON record says that it has a newer format than this evalgate reads.

    Call this before checking any hash, since a newer format may be hashed in another way.
    """
    try:
        record = parse_json(content)
    except ValueError:
        return
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        message = f"is evidence of format {version}, and this evalgate reads format {FORMAT}. Install a newer evalgate."
        raise InputError(InputProblem(message, display_path(path)))


def pinned_path(workspace: Workspace, digest: str) -> Path:
    """Return the file that holds the pinned input with this digest."""
    return workspace.inputs / f"{digest.removeprefix('sha256:')}.jsonl"


def pin_input(workspace: Workspace, lines: Collection[bytes]) -> str:
    """Store the lines as a pinned input, unless an intact copy is there already, and return their digest."""
    digest = digest_lines(lines)
    path = pinned_path(workspace, digest)
    prepare_evidence_folder(workspace.runs)
    if find_hash_errors(path, path.stem):
        write_file(path, lines)
    return digest


def load_pinned_ruleset(workspace: Workspace, digest: str) -> Ruleset:
    """Return the pinned ruleset with this digest. Raises EvidenceError if its file is missing or damaged."""
    path = pinned_path(workspace, digest)
    workspace.fetch(path)
    errors = find_hash_errors(path, path.stem)
    if errors:
        raise EvidenceError(*errors)
    try:
        return Ruleset.model_validate(parse_json(path.read_bytes()))
    except ValueError:
        message = "is a ruleset that this evalgate cannot read. Install a newer one."
        raise InputError(InputProblem(message, display_path(path))) from None
