"""Parses the lines of one evidence file, and builds each record only when it is needed.

Building a record is slow, and after a year nearly all records are labels of answers that no current run gives. So only
a summary of each label is read at first. A label is an ordinary review or judgement, which can affect only the answers
that it names. Every other record is called general, and is built at once.
"""

from collections.abc import Container
from functools import cache, cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal, cast

from msgspec import DecodeError, Meta, Struct
from msgspec.json import Decoder
from pydantic import TypeAdapter
from pydantic_core import from_json

from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputProblem
from evalgate.model.labels import EvidenceRecord, Signature
from evalgate.model.recorded import StoredRecord
from evalgate.store.formats.entry import display_path

_RECORDS_REMEMBERED = 4096


class _BindingSummary(Struct, gc=False):
    outputs: Annotated[tuple[str, ...], Meta(min_length=1)]
    """The digests of the only answers that the label can affect."""


class LabelSummary(Struct, gc=False):
    """The few keys of a label that say whether a decision needs its record.

    A line that does not fit these types exactly is not taken for a label, so an unusual one is never passed over.
    """

    kind: Literal["review", "judgement"]
    suite: str
    run: str
    case: str
    criterion: str
    binding: _BindingSummary
    verdict: Literal["pass", "fail", "unknown"]
    reviewer: str = ""
    letters: tuple[str, ...] = ()
    supersedes: None = None
    """A correction has a value here. It affects the review that it names, so it is general."""
    purpose: None = None
    """So does a review that only tests its reviewer."""
    line: bytes = b""
    """The stored line. It is set after decoding."""


_decode_summary = Decoder(LabelSummary).decode


class EvidenceFile:
    """The records of one evidence file. Raises EvidenceError whenever a record that is built proves unreadable."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self.labels: list[LabelSummary] = []
        self._lines = BytesIO(content).readlines()
        self._records_by_line: dict[bytes, StoredRecord] = {}
        self._general_lines: list[bytes] = []
        for line in self._lines:
            try:
                label = _decode_summary(line)
            except (DecodeError, UnicodeError, RecursionError):
                self._general_lines.append(line)
                continue
            # Validation strips these two, after which the record would differ from its summary.
            if label.case == label.case.strip() and label.criterion == label.criterion.strip():
                label.line = line
                self.labels.append(label)
            else:
                self._general_lines.append(line)
        self.general_records = [self._build(line) for line in self._general_lines]

    def build_all(self) -> list[StoredRecord]:
        """Return every record, in the order of the file."""
        return [self._build(line) for line in self._lines]

    def build_labels(self, outputs: frozenset[str] | None) -> list[EvidenceRecord]:
        """Return the records of the labels of the answers with these digests, or for None those of all labels."""
        if outputs is None:
            labels = self.labels
        elif outputs.isdisjoint(self._labelled_outputs):
            labels = []
        else:
            labels = [label for label in self.labels if not outputs.isdisjoint(label.binding.outputs)]
        return cast(list[EvidenceRecord], [self._build(label.line) for label in labels])

    def drop_incomplete_signatures(self) -> int:
        """Leave out each signature that covers a record which is missing from the file, and return how many did.

        Otherwise someone could cut the rejections out of a signed submission, and its passes would still count.
        """
        signatures = [record for record in self.general_records if isinstance(record, Signature)]
        if not signatures:
            return 0
        record_ids = {canonical.digest(label.line.rstrip() + b"\n") for label in self.labels}
        record_ids.update(record.id for record in self.general_records if isinstance(record, EvidenceRecord))
        incomplete = [signature for signature in signatures if not record_ids.issuperset(signature.covers)]
        self._drop_lines({line for line in self._general_lines if self._build(line) in incomplete})
        return len(incomplete)

    def keep_suite(self, suite: str) -> None:
        """Leave out the records of other suites, and recorded verdicts and check results, which name none."""
        others = {label.line for label in self.labels if label.suite != suite}
        others.update(line for line in self._general_lines if getattr(self._build(line), "suite", None) != suite)
        self._drop_lines(others)

    @cached_property
    def _labelled_outputs(self) -> set[str]:
        return {output for label in self.labels for output in label.binding.outputs}

    def _drop_lines(self, dropped: Container[bytes]) -> None:
        if not dropped:
            return
        self._lines = [line for line in self._lines if line not in dropped]
        self._general_lines = [line for line in self._general_lines if line not in dropped]
        self.labels = [label for label in self.labels if label.line not in dropped]
        self.general_records = [self._build(line) for line in self._general_lines]

    def _build(self, line: bytes) -> StoredRecord:
        """Return the validated record of a line, building it on first use."""
        record = self._records_by_line.get(line)
        if record is None:
            try:
                record = _parse_record(line)
            except ValueError:
                message = "holds a record that this evalgate cannot read. Install a newer one."
                raise EvidenceError(InputProblem(message, display_path(self.path))) from None
            self._records_by_line[line] = record
        return record


@lru_cache(maxsize=_RECORDS_REMEMBERED)
def _parse_record(line: bytes) -> StoredRecord:
    """Return the record in a line, or raise ValueError. Callers share it, so they must not change it.

    `evalgate serve` needs the same records to gate a run and then to review it.
    """
    record = _record_adapter().validate_python(from_json(line))
    if record.kind in ("review", "judgement", "signature"):  # The kinds of which there are many.
        record.take_id_from_line(line)
    return record


@cache
def _record_adapter() -> TypeAdapter[StoredRecord]:
    """Return the validator for every kind of record. It is built on first use, to keep start-up fast."""
    return TypeAdapter(StoredRecord)
