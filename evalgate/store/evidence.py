"""Reads and writes the evidence files under `reviews/RUN/`.

They hold everything that is added after a run: reviews, a judge's verdicts, sign-offs, recorded gate verdicts and so
on. Each submission is one immutable JSONL file, named by the SHA-256 of its content. A file that cannot be trusted is
an error and is never skipped, because it might hold a rejection.
"""

from collections.abc import Container, Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputProblem
from evalgate.model.json_parser import parse_json
from evalgate.model.recorded import StoredRecord
from evalgate.store import integrity
from evalgate.store.fact_cache import FactCache
from evalgate.store.formats.entry import display_path
from evalgate.store.workspace import Workspace, list_visible
from evalgate.store.writing import prepare_evidence_folder, write_file

_SHA256_HEX_LENGTH = 64


class EvidenceLine:
    """One line of an evidence file, with the few keys that are needed to decide whether to build its record.

    Building a record is slow, and most reviews and judgements are about answers that no current run gives. So if the
    file is known to be valid, such a record is built only when `record` is read. Any other is built at once.
    """

    __slots__ = (
        "_path",
        "_record",
        "_text",
        "case",
        "doubted_outputs",
        "is_rejection",
        "letters",
        "outputs",
        "reviewed_criterion",
        "reviewer",
        "run",
        "suite",
    )
    suite: str | None
    """None for a recorded gate verdict or check result, which names no suite."""
    case: str
    outputs: tuple[str, ...]
    """The digests of the only answers that the record can affect. Empty if it may affect any."""
    doubted_outputs: tuple[str, ...]
    """The digests of the answers, if it is a review or a judgement with any verdict but `pass`."""
    reviewer: str
    letters: tuple[str, ...]
    is_rejection: bool
    """Whether it is a review with the verdict `fail`."""
    reviewed_criterion: str
    """The criterion of a review. It is empty for any other record."""
    run: str
    """The name of the run in which a review was given. It is empty for any other record."""

    def __init__(self, path: Path, text: bytes, known_valid: bool) -> None:
        self._path = path
        self._text = text
        self._record: StoredRecord | None = None
        try:
            # The strict parser, which refuses a repeated key, takes three times as long.
            keys = from_json(text) if known_valid else parse_json(text)
            is_doubt = keys["kind"] in ("review", "judgement") and keys["verdict"] != "pass"
            self.doubted_outputs = tuple(keys["binding"]["outputs"]) if is_doubt else ()
            self.is_rejection = keys["kind"] == "review" and keys["verdict"] not in ("pass", "unknown")
            self.reviewed_criterion = keys["criterion"].strip() if keys["kind"] == "review" else ""
            self.run = keys["run"] if keys["kind"] == "review" else ""
            self.reviewer = keys.get("reviewer")
            self.letters = tuple(keys.get("letters", ()))
            self.suite = keys.get("suite")
            self.case = keys.get("case")
            self.outputs = _affected_outputs(keys)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._unreadable_error() from None
        can_wait = known_valid and self.outputs
        if not can_wait:
            self._record = self._build_record(keys)

    @property
    def record(self) -> StoredRecord:
        """Return the validated record, building it on first use."""
        if self._record is None:
            self._record = self._build_record(parse_json(self._text))
        return self._record

    @property
    def record_id(self) -> str | None:
        """Return the id of the record without building it. A recorded gate verdict or check result has none."""
        if self._record is None:
            return canonical.digest(self._text.rstrip() + b"\n")
        return getattr(self._record, "id", None)

    def _build_record(self, keys: object) -> StoredRecord:
        try:
            record = _record_adapter().validate_python(keys)
        except ValueError:
            raise self._unreadable_error() from None
        if record.kind in ("review", "judgement", "signature"):  # The kinds of which there are many.
            record.take_id_from_line(self._text)
        self._text = b""  # Free the memory.
        return record

    def _unreadable_error(self) -> EvidenceError:
        message = "holds a record that this evalgate cannot read. Install a newer one."
        return EvidenceError(InputProblem(message, display_path(self._path)))


def _affected_outputs(keys: dict[str, Any]) -> tuple[str, ...]:
    """Return the answer digests of an ordinary review or judgement, and nothing for any other record.

    A correction, an anchor or a relabel is not ordinary. Nor is a record whose case id validation would strip.
    """
    if keys["kind"] not in ("review", "judgement") or "supersedes" in keys or "purpose" in keys:
        return ()
    case_id = keys.get("case")
    if case_id != str(case_id).strip():
        return ()
    return tuple(keys["binding"]["outputs"])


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
    lines_by_file = read_run_lines(workspace, run, FactCache())
    return {path: [line.record for line in lines] for path, lines in lines_by_file.items()}


def read_file(path: Path) -> list[StoredRecord]:
    """Return the records in one evidence file, using no cache. Raises EvidenceError if it is damaged."""
    return [line.record for line in read_file_lines(path, FactCache())]


def read_run_lines(
    workspace: Workspace, run: str, facts: FactCache, merged_files: Container[str] = ()
) -> dict[Path, list[EvidenceLine]]:
    """Return the lines of each of a run's evidence files. Raises one EvidenceError that lists every damaged file.

    `merged_files` are the paths, within the workspace, of the files that a change's target branch already holds.
    """
    lines_by_file = {}
    errors = []
    for path in list_visible(workspace.reviews / run):
        try:
            lines_by_file[path] = read_file_lines(path, facts, f"reviews/{run}/{path.name}" in merged_files)
        except EvidenceError as error:
            errors += error.faults
    if errors:
        raise EvidenceError(*errors)
    return lines_by_file


def read_file_lines(path: Path, facts: FactCache, is_merged: bool = False) -> list[EvidenceLine]:
    """Return the lines of one evidence file, after checking its content against its name.

    Every byte is always hashed, and every line parsed. `facts` only saves validating the same bytes again. The
    records of a merged file are validated only when a decision needs them. Raises EvidenceError if the name is not the
    hash of the content.
    """
    if not path.is_file() or path.suffix != ".jsonl" or len(path.stem) != _SHA256_HEX_LENGTH:
        raise EvidenceError(
            InputProblem(
                "is not one of evalgate's records, which are named by their hash. Move it elsewhere.",
                display_path(path),
            )
        )
    content = path.read_bytes()
    texts = BytesIO(content).readlines()
    integrity.require_known_format(texts[0] if texts else b"", path)
    if canonical.digest(content) != f"sha256:{path.stem}":
        raise EvidenceError(*integrity.find_hash_errors(path, path.stem))

    file_is_valid = ["valid", path.stem]
    known_valid = file_is_valid in facts
    lines = [EvidenceLine(path, text, known_valid or is_merged) for text in texts]
    if known_valid:
        return lines
    kept_lines = _drop_incomplete_signatures(lines)
    if len(kept_lines) == len(lines) and not is_merged:
        facts.add(file_is_valid)
    return kept_lines


def _drop_incomplete_signatures(lines: list[EvidenceLine]) -> list[EvidenceLine]:
    """Return the lines without any signature that covers a record which is missing from the file.

    Otherwise someone could cut the rejections out of a signed submission, and its passes would still count.
    """
    covered_ids = {line: line.record.covers for line in lines if not line.outputs and line.record.kind == "signature"}
    if not covered_ids:
        return lines
    record_ids = {line.record_id for line in lines}
    return [line for line in lines if record_ids.issuperset(covered_ids.get(line, ()))]


@cache
def _record_adapter() -> TypeAdapter[StoredRecord]:
    """Return the validator for every kind of record. It is built on first use, to keep start-up fast."""
    return TypeAdapter(StoredRecord)
