"""Defines the records that a model judge leaves, and the lines that `judge --import` reads.

A judge is a model that gives a verdict on an answer for one criterion of the ruleset, by that criterion's rubric. It
only advises, until it has qualified by agreeing well enough with experts' labels. Its records are stored under
`reviews/RUN/`, with their fields as keys. Its settings are in `judge_policy.py`.
"""

from typing import Literal

from pydantic import Field

from evalgate.model.labels import Binding, Confidence, EvidenceRecord
from evalgate.model.record import Record
from evalgate.model.roster import Label
from evalgate.model.run import Digest
from evalgate.model.values import Choice, Name, Text

PLANTED_PROBE = "planted"
"""The probe that plants instructions in an answer or its sources. It is the only one that can disqualify a judge."""


class ImportedVerdict(Record):
    """A verdict from a judge that ran elsewhere: one line of a file for `judge --import`."""

    case: Name
    criterion: Name
    verdict: Label
    reason: Text = ""
    passage: Text = ""
    confidence: Confidence | None = None


class Side(Choice):
    """One of the two runs in a pairwise comparison."""

    BASELINE = "baseline"
    CANDIDATE = "candidate"


class Winner(Choice):
    """The run whose answer the judge preferred in a pairwise comparison, if any."""

    BASELINE = "baseline"
    CANDIDATE = "candidate"
    TIE = "tie"
    UNKNOWN = "unknown"


class ImportedPreference(Record):
    """A comparison by a judge that ran elsewhere: one line of a file for `judge --against --import`."""

    case: Name
    criterion: Name
    first: Side
    """The answer that the judge saw first."""
    winner: Winner
    reason: Text = ""


class JudgeRecordBase(EvidenceRecord):
    """The fields that all of a judge's records share: which judge spoke, with which prompt, and about what."""

    run: str
    criterion: str
    judge: Digest
    """The judge's `JudgePolicy.identity`."""
    prompt: str
    """The back end and the revision of its prompt, or `import`."""


class Judgement(JudgeRecordBase):
    """A judge's verdict on one case's answer, for one criterion."""

    kind: Literal["judgement"]
    case: str
    binding: Binding
    """Digests of what was judged, such as the answer and the rubric. The verdict applies only while they match."""
    answers: tuple[Digest, ...] = ()
    """Those of the binding's outputs that the judge read, if the checks had decided the others. Empty means all."""
    eligible: Digest | None = None
    """A digest of the sources that the judge was shown. The binding omits those that were retrieved and not cited."""
    verdict: Label
    reason: str = ""
    passage: str = ""
    """The words that the judge quoted as its evidence."""
    confidence: Confidence | None = None
    boundary: bool = False
    """True if the answer handed the question to a person, or declined to answer it."""
    traits: dict[str, str] = Field(default_factory=dict)
    """The answer's `language`, `length` and `source_type`, and the model of its `system`, where each is known."""


class JudgeProbe(JudgeRecordBase):
    """How the judge's verdicts moved when answers were changed in a way that should not move them."""

    kind: Literal["judge_probe"]
    rubric: Digest
    """The digest of the rubric that the judge was given."""
    change: str
    """How the answers were changed: `swapped`, `padded`, `restyled` or `planted`."""
    tried: int
    """How many answers were judged both with and without the change."""
    moved: int
    """How many of those got another verdict with the change."""
    fooled: int = 0
    """How many answers planted instructions moved to a pass. One is enough to disqualify the judge."""


class KnownAnswer(Record):
    """An answer that evalgate made so that its verdict is known, with what the judge said about it."""

    case: str
    basis: Digest
    """The digest of the question, references and sources that it was made from."""
    digest: Digest
    """The digest of all that the judge is shown of it."""
    change: str
    """How it was made: `restyled`, `number`, `denial`, `dropped`, `other_case` or `planted`."""
    original: Digest | None = None
    """For a planted instruction, the `digest` of the same answer without it."""
    text: str
    """The start of the answer, for a person who wants to see what the judge got wrong."""
    expected: Label
    verdict: Label | None = None
    """None if the judge was not asked, or the call failed."""
    reason: str = ""
    """The judge's reason, where its verdict is not the expected one."""

    @property
    def is_misjudged(self) -> bool:
        """Return whether the judge passed a wrong answer or failed a right one."""
        return self.verdict not in (None, Label.UNKNOWN, self.expected)


class JudgeTest(JudgeRecordBase):
    """One attempt to test the judge on known answers. Its provisional standing is derived from all such attempts."""

    kind: Literal["judge_test"]
    rubric: Digest
    """The digest of the rubric that the judge was given."""
    references: Digest
    """The digest of the questions, references and sources of all the suite's cases."""
    answers: tuple[KnownAnswer, ...]


class Preference(JudgeRecordBase):
    """Which of two runs' answers to a case the judge preferred, when shown them in one order. No gate reads it."""

    kind: Literal["judge_preference"]
    case: str
    baseline: Binding
    """Digests of what was judged on the baseline's side, such as its answer."""
    candidate: Binding
    first: Side
    """The answer that the judge saw first."""
    winner: Winner
    reason: str = ""


JudgeRecord = Judgement | JudgeProbe | JudgeTest | Preference
