"""What people say about a run: as they hand it in, and as it is kept under `reviews/RUN/`."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from evalgate.model import canonical
from evalgate.model.record import Problem, Record
from evalgate.model.roster import Label, person
from evalgate.model.run import Digest, Inputs
from evalgate.model.values import Amount, Choice, Name, Text

Person = Annotated[Name, AfterValidator(person)]


class Confidence(Choice):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Cause(Choice):
    """Why reviewers disagreed."""

    CASE = "case"
    RUBRIC = "rubric"
    SOURCE = "source"
    POSITION = "position"
    SLIP = "slip"


class Purpose(Choice):
    LABEL = "label"
    ANCHOR = "anchor"
    """Of a planted answer. It bears on no verdict."""
    RELABEL = "relabel"
    """A second look at the reviewer's own label. It can reopen an item, and never closes one."""


class Opinion(Record):
    """One reviewer's verdict on one criterion of one case."""

    case: Name
    criterion: Name
    reviewer: Person
    verdict: Label
    reason: Name
    evidence: Text | None = None
    """The passage that the verdict rests on."""
    revision: Text | None = None
    """What the answer would have to say instead."""
    confidence: Confidence | None = None
    minutes: Amount | None = None
    outside: bool = False
    """The reviewer needed material that is not in the run, so the item cannot pass."""
    adjudication: bool = False
    """It is an adjudicator's ruling."""
    cause: Cause | None = None
    """In a ruling: why the reviewers disagreed."""
    conflict: bool = False
    """In a ruling: owners in different roles really conflict, and the item stays open."""


class Submission(Opinion):
    """One line of a file for `review import`."""

    item: Name | None = None
    """From an exported sheet. It ties the row to the answer and rubric that the reviewer saw."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        for key in ("cause", "conflict"):
            if _is_set(written.get(key)) and not _is_set(written.get("adjudication")):
                yield (key,), "belongs to a ruling. Add `adjudication: true`, or remove it."


def _is_set(value: Any) -> bool:
    return bool(value) and str(value).strip().casefold() not in ("false", "no", "n", "f", "off", "0")


class RunRef(Record):
    name: str
    digest: Digest
    """Of its SHA256SUMS."""


class Binding(Record):
    """What a review is about. It holds in any run where these are the same."""

    outputs: tuple[Digest, ...]
    """Each distinct answer among the trials."""
    context: Digest
    """The case, the sources that it names or cites, and the tool calls."""
    rubric: Digest


class EvidenceRecord(Record):
    """Anything that is said about a suite's runs, and that a verdict may lean on."""

    format: int
    suite: str
    at: datetime
    """Shown, and never used to order records: a correction names what it supersedes."""

    @cached_property
    def id(self) -> str:
        return canonical.digest(canonical.line(self.model_dump(mode="json", exclude_defaults=True)))


class Statement(EvidenceRecord):
    """A note in a person's name."""

    reviewer: Person
    reason: Name


class Review(Opinion, Statement):
    kind: Literal["review"]
    run: str
    binding: Binding
    ruleset: Digest
    """Pinned, so that the rubric which the reviewer saw can be shown again."""
    purpose: Purpose = Purpose.LABEL
    expected: Label | None = None
    """An anchor's known verdict, or for a relabel the first label."""
    reasons: tuple[str, ...] = ()
    """Why the item was in the queue."""
    labels: dict[str, Label] = Field(default_factory=dict)
    """In a ruling: what each reviewer had said."""
    supersedes: tuple[Digest, ...] = ()
    """Earlier records of the same reviewer that this one corrects."""
    despite: tuple[Digest, ...] = ()
    """Failures of this answer that were known when it was given, and so do not reopen the item."""


class Override(Statement):
    kind: Literal["override"]
    run: RunRef
    case: str
    criterion: str
    rubric: Digest
    until: date
    scope: Text | None = None


class Signoff(Statement):
    kind: Literal["signoff"]
    run: RunRef
    condition: str
    definitions: Inputs
    """The cases, sources and ruleset on the day of signing."""
    until: date | None = None
    scope: Text | None = None


class Signature(EvidenceRecord):
    """An SSH signature over the ids of one reviewer's statements, each id on a line. It is kept in their file."""

    kind: Literal["signature"]
    signer: Person
    covers: tuple[Digest, ...]
    signature: str


class Reaffirmation(Statement):
    """The owner's word that labels given under an earlier wording hold under this one."""

    kind: Literal["reaffirmation"]
    criterion: str
    rubric: Digest
    labels: tuple[Digest, ...]
