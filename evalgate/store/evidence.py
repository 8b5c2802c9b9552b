"""Reads and adds the evidence under `reviews/RUN/`: one immutable file for each submission."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path

from pydantic import TypeAdapter

from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, Fault
from evalgate.model.json_parser import parse_json
from evalgate.model.recorded import Later
from evalgate.store import hashed
from evalgate.store.fact_cache import FactCache
from evalgate.store.formats.entry import shown
from evalgate.store.workspace import Workspace, visible
from evalgate.store.writing import prepare_evidence_folder, write_file


class Line:
    """One stored record. A plain review or judgement that is known to be valid is made only when it is asked for."""

    __slots__ = ("_path", "_record", "_text", "case", "is_objection", "outputs", "suite")
    suite: str | None
    """Only notes have one."""
    case: str
    outputs: tuple[str, ...]
    """The only answers that it bears on. Empty if it may bear on any."""
    is_objection: bool
    """It is a review, and no plain pass."""

    def __init__(self, path: Path, text: bytes, valid: bool) -> None:
        self._path, self._text = path, text
        self._record: Later | None = None
        try:
            keys = parse_json(text)
            kind, case = keys["kind"], keys.get("case")
            self.suite, self.case = keys.get("suite"), case
            self.is_objection = kind == "review" and keys["verdict"] != "pass"
            plain = kind in ("review", "judgement") and "supersedes" not in keys and "purpose" not in keys
            self.outputs = tuple(keys["binding"]["outputs"]) if plain and case == str(case).strip() else ()
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._unreadable() from None
        if not (valid and self.outputs):
            self._record = self._validated(keys)

    @property
    def record(self) -> Later:
        if self._record is None:
            self._record = self._validated(parse_json(self._text))
        return self._record

    def _validated(self, keys: object) -> Later:
        try:
            record = _adapter().validate_python(keys)
        except ValueError:
            raise self._unreadable() from None
        if record.kind in ("review", "judgement", "signature"):
            # There are many of these, and the line is the canonical form that `id` would spell out again.
            vars(record)["id"] = canonical.digest(self._text.rstrip() + b"\n")
        self._text = b""
        return record

    def _unreadable(self) -> EvidenceError:
        message = "holds a record that this evalgate cannot read. Install a newer one."
        return EvidenceError(Fault(message, shown(self._path)))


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
    return {
        path: [line.record for line in lines] for path, lines in read_run_lines(workspace, run, FactCache()).items()
    }


def read_file(path: Path) -> list[Later]:
    return [line.record for line in skim_file(path, FactCache())]


def read_run_lines(workspace: Workspace, run: str, facts: FactCache) -> dict[Path, list[Line]]:
    """Raises as `read` does."""
    found, faults = {}, []
    for path in visible(workspace.reviews / run):
        try:
            found[path] = skim_file(path, facts)
        except EvidenceError as error:
            faults += error.faults
    if faults:
        raise EvidenceError(*faults)
    return found


def skim_file(path: Path, facts: FactCache) -> list[Line]:
    """Every byte is hashed, and every line parsed. All that `facts` saves is to validate the same bytes again."""
    if not path.is_file() or path.suffix != ".jsonl" or len(path.stem) != 64:
        raise EvidenceError(Fault("is not evidence, which is named by its hash. Move it elsewhere.", shown(path)))
    texts = BytesIO(content := path.read_bytes()).readlines()
    hashed.refuse_newer(texts[0] if texts else b"", path)
    if canonical.digest(content) != f"sha256:{path.stem}":
        raise EvidenceError(*hashed.damage(path, path.stem))
    valid = (fact := ["valid", path.stem]) in facts
    lines = [Line(path, text, valid) for text in texts]
    if valid:
        return lines
    # A signature is for a whole submission. Or its rejections could be cut out, and its passes would still count.
    held = {getattr(line.record, "id", None) for line in lines}
    whole = [line for line in lines if line.record.kind != "signature" or held.issuperset(line.record.covers)]
    if len(whole) == len(lines):
        facts.add(fact)
    return whole


@cache
def _adapter() -> TypeAdapter[Later]:
    return TypeAdapter(Later)
