"""Defines what reviewers submit about a run, and the records in which it is stored under `reviews/RUN/`.

An item is one criterion of one case. A label is a reviewer's verdict on an item, and a ruling is an adjudicator's
verdict on an item about which reviewers disagree. Field names are stored keys, so their spelling cannot change.
"""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model import canonical
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.roster import Label, normalise_reviewer_id
from evalgate.model.run import Digest, Inputs, RunRef
from evalgate.model.values import Amount, Choice, Name, Text

ReviewerId = Annotated[Name, AfterValidator(normalise_reviewer_id)]
"""A reviewer's id, normalised so that letter case makes no difference."""

_OptionalReason = Annotated[Text, AfterValidator(str.strip)]

UNDECIDED = "undecided"
"""Why an item is queued for review when neither the checks nor a judge have decided it."""

_FALSE_WORDS = ("false", "no", "n", "f", "off", "0")


def split_marks(written: Any) -> Any:
    """Return the marked phrases in a text, which has `|` or line breaks between them. Any other value is kept."""
    if isinstance(written, bool) or not isinstance(written, str | int | float):
        return written
    phrases = (phrase.strip() for phrase in str(written).replace("|", "\n").splitlines())
    return tuple(dict.fromkeys(filter(None, phrases)))


class Confidence(Choice):
    """How sure a reviewer or a judge is of a verdict."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class DisagreementCause(Choice):
    """Why reviewers disagreed: an unclear case, rubric or source, a real difference of position, or a slip."""

    CASE = "case"
    RUBRIC = "rubric"
    SOURCE = "source"
    POSITION = "position"
    SLIP = "slip"


class Purpose(Choice):
    """Why a reviewer was asked for a verdict."""

    LABEL = "label"
    """To decide a real item."""
    ANCHOR = "anchor"
    """To test the reviewer on a planted answer whose verdict is known. It affects no result."""
    RELABEL = "relabel"
    """To test the reviewer's consistency on an item that they labelled. It can reopen the item, but not close it."""


class Opinion(Record):
    """One reviewer's verdict on one criterion of one case."""

    case: Name
    criterion: Name
    reviewer: ReviewerId
    verdict: Label
    reason: _OptionalReason = ""
    """Why. Only a reviewer's pass on a criterion that is not critical may go without."""
    evidence: Text | None = None
    """The passage that the verdict rests on."""
    revision: Text | None = None
    """What the answer would have to say instead."""
    marks: Annotated[tuple[Name, ...], BeforeValidator(split_marks, json_schema_input_type=str | list[str])] = ()
    """The answer's own words that make it right, for a pass, or wrong, for a fail."""
    confidence: Confidence | None = None
    minutes: Amount | None = None
    """How long the review took."""
    outside: bool = False
    """The reviewer needed material that is not in the run, so the item cannot pass."""
    adjudication: bool = False
    """Whether this is an adjudicator's ruling."""
    cause: DisagreementCause | None = None
    """In a ruling: why the reviewers disagreed."""
    conflict: bool = False
    """In a ruling: owners in different roles really conflict, and the item stays open."""


class Submission(Opinion):
    """An opinion as it is handed in: one row of a file for `review import`, or one verdict of a review session."""

    item: Name | None = None
    """The token from an exported sheet. It ties the row to the answer and rubric that the reviewer saw."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each key that only a ruling may have, if this row is not a ruling."""
        for key in ("cause", "conflict"):
            if _is_set(written.get(key)) and not _is_set(written.get("adjudication")):
                yield (key,), "is only for an adjudicator's ruling. Add `adjudication: true`, or remove it."


def _is_set(value: Any) -> bool:
    """Return whether an unvalidated cell holds something other than a blank or a word for false."""
    return bool(value) and str(value).strip().casefold() not in _FALSE_WORDS


class Binding(Record):
    """Digests of what a reviewer saw. The review counts in any run in which all three are the same."""

    outputs: tuple[Digest, ...]
    """Each distinct answer among the trials."""
    context: Digest
    """The case, the sources that it names or cites, and the tool calls."""
    rubric: Digest
    """The criterion's rubric text and checks."""


class EvidenceRecord(Record):
    """The base of every record that is added to a suite after a run, and that a gate verdict may depend on."""

    format: int
    """The version of the storage format."""
    suite: str
    at: datetime
    """When it was made. It does not order records: a correction names what it supersedes."""

    @cached_property
    def id(self) -> str:
        """Return the digest of the record as it is stored: one line of canonical JSON."""
        return canonical.digest(canonical.to_line(self.model_dump(mode="json", exclude_defaults=True)))

    def take_id_from_line(self, line: bytes) -> None:
        """Set `id` from the stored line that this record was read from, so that it need not be serialised again.

        Serialising would add two thirds to the time that it takes to load a record.
        """
        self.id = canonical.digest(line.rstrip() + b"\n")


class Statement(EvidenceRecord):
    """The base of every evidence record that a person makes, with their id and their reason."""

    reviewer: ReviewerId
    reason: Name


class Review(Opinion, Statement):
    """A stored label or ruling, with what its author saw and knew."""

    kind: Literal["review"]
    reason: _OptionalReason = ""
    run: str
    """The name of the run in which it was given. `binding` decides in which runs it counts."""
    binding: Binding
    ruleset: Digest
    """The ruleset at the time. A copy is stored under this digest, so that the old rubric can be shown again."""
    purpose: Purpose = Purpose.LABEL
    expected: Label | None = None
    """An anchor's known verdict, or for a relabel the first label."""
    reasons: tuple[str, ...] = ()
    """Why the item was in the queue."""
    labels: dict[str, Label] = Field(default_factory=dict)
    """In a ruling: what each reviewer had said."""
    supersedes: tuple[Digest, ...] = ()
    """The ids of the same reviewer's earlier reviews that this one corrects."""
    despite: tuple[Digest, ...] = ()
    """The ids of the objections on this item that were known at the time, and so do not reopen it."""
    letters: tuple[str, ...] = ()
    """A short digest of the letters of each answer. One with other letters differs in more than formatting."""


class Override(Statement):
    """An owner's acceptance of a rule's failure on one case of one run. It can lift only a major failure."""

    kind: Literal["override"]
    run: RunRef
    case: str
    criterion: str
    rubric: Digest
    """The criterion's rubric text and checks at the time. The override lapses if they change."""
    until: date
    """The last day on which it holds."""
    scope: Text | None = None
    """What it covers, in words."""


class WorkspaceListing(Record):
    """The runs and the releases that a workspace had at one time."""

    runs: tuple[str, ...]
    releases: tuple[str, ...]
    """The suites that `runs/release.yaml` named."""


class Signoff(Statement):
    """A person's approval of a gate condition that waits for one, for one run."""

    kind: Literal["signoff"]
    run: RunRef
    condition: str
    definitions: Inputs
    """Digests of the cases, sources and ruleset on the day of signing. The sign-off lapses if they change."""
    until: date | None = None
    """The last day on which it holds."""
    scope: Text | None = None
    """What it covers, in words."""
    workspace: WorkspaceListing | None = None
    """For a sign-off of one change or of `reruns`: what was there at signing, which sets how far it reaches."""


class Acceptance(Statement):
    """A person's sign-off of a run as its suite's baseline, and of the cases that it newly gets wrong."""

    kind: Literal["acceptance"]
    run: RunRef
    failures: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Each case that becomes a known failure, with the criteria that it fails."""
    has_reason: bool = False
    """Whether the person gave the reason. Otherwise it is a default, for a run that needed none."""
    further_runs: tuple[RunRef, ...] = ()
    """With `gate.max_drop`: the other runs of the same system, whose answers counted as further trials."""


class Signature(EvidenceRecord):
    """An SSH signature over the ids of one reviewer's statements, one id a line. It is stored in the same file."""

    kind: Literal["signature"]
    signer: ReviewerId
    covers: tuple[Digest, ...]
    """The ids of the signed statements."""
    signature: str


class Reaffirmation(Statement):
    """An owner's statement that labels given under an earlier wording of a rubric still hold under a new one."""

    kind: Literal["reaffirmation"]
    criterion: str
    rubric: Digest
    """The new rubric."""
    labels: tuple[Digest, ...]
    """The ids of the reviews that are carried over."""
