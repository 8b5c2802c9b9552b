"""Evidence that comes after a run, under `reviews/RUN/`. Each file is JSONL, and named by its own hash."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from evalgate.model.causes import CauseRecord
from evalgate.model.judging import JudgeRecord
from evalgate.model.labels import Override, Reaffirmation, Review, RunRef, Signature, Signoff
from evalgate.model.outcomes import OutcomeRecord
from evalgate.model.record import Record
from evalgate.model.release import Observed
from evalgate.model.run import Digest, Inputs
from evalgate.model.verdict import CaseStatus, Stage, State, Verdict


class Computed(Record):
    """A result, with all that it takes to compute it again."""

    format: int
    run: RunRef
    ruleset: Digest
    revisions: dict[str, str]
    version: str
    terminals: dict[CaseStatus, int]


class RecordedCheck(Computed):
    kind: Literal["check"]
    cases: dict[str, CaseStatus]
    """Those that are not ACCEPTABLE."""


class RecordedVerdict(Computed):
    kind: Literal["verdict"]
    baselines: tuple[RunRef, ...] = ()
    base: str | None = None
    """The commit that it was held to."""
    roster: Digest | None = None
    """That commit's ruleset, whose reviewers counted."""
    observed: dict[str, Observed] = Field(default_factory=dict)
    """`verify` takes these as recorded, since a squash or a later commit changes what they were seen in."""
    evidence: tuple[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*/[0-9a-f]{64}\.jsonl$")], ...] = ()
    """The files under `reviews/` that it leaned on."""
    definitions: Inputs | None = None
    """What sign-offs were held to."""
    stage: Stage
    at: date
    verdict: Verdict
    automatic_verdict: Verdict
    conditions: dict[str, State]


Later = Annotated[
    RecordedCheck
    | RecordedVerdict
    | Review
    | Override
    | Signoff
    | Reaffirmation
    | Signature
    | JudgeRecord
    | OutcomeRecord
    | CauseRecord,
    Field(discriminator="kind"),
]
