"""Defines the records that `check --record` and `gate --record` store, and lists every kind of later record.

Evidence that comes after a run is kept under `reviews/RUN/`, in JSONL files that are named by their own hash. `verify`
computes each recorded result again. The fields are stored keys, so their spelling is fixed.
"""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from evalgate.model.causes import CauseRecord
from evalgate.model.judging import JudgeRecord
from evalgate.model.labels import Acceptance, Override, Reaffirmation, Review, Signature, Signoff
from evalgate.model.outcomes import OutcomeRecord
from evalgate.model.record import Record
from evalgate.model.release import ObservedCondition
from evalgate.model.run import Digest, Inputs, RunRef
from evalgate.model.verdict import CaseStatus, ConditionState, Stage, Verdict


class RecordedResult(Record):
    """The base of a recorded result, with all that it takes to compute it again."""

    format: int
    """The version of the storage format."""
    run: RunRef
    ruleset: Digest
    revisions: dict[str, str]
    """The revision of each check, and of the gate's logic, that the result depends on."""
    findings: dict[Digest, Digest] = Field(default_factory=dict)
    """The pinned findings of each run, by the run's digest, where they are not those that the run itself stores."""
    version: str
    """The version of evalgate that recorded it."""
    terminals: dict[CaseStatus, int]
    """How many cases ended in each status."""


class RecordedCheck(RecordedResult):
    """The status of a run's cases under a ruleset, as `check --record` stores it."""

    kind: Literal["check"]
    cases: dict[str, CaseStatus]
    """The status of each case that is not ACCEPTABLE."""


class RecordedVerdict(RecordedResult):
    """The gate's verdict on a run, as `gate --record` stores it."""

    kind: Literal["verdict"]
    baselines: tuple[RunRef, ...] = ()
    anchor: RunRef | None = None
    """With `gate.max_drop`: the last run that was accepted with a reason, unless it is among the baselines."""
    further_runs: tuple[RunRef, ...] = ()
    """With `gate.max_drop`: the other runs of the same system, whose answers counted as further trials."""
    base: str | None = None
    """The commit of the target branch that the run was checked against."""
    roster: Digest | None = None
    """The digest of that commit's ruleset, whose reviewers counted."""
    observed: dict[str, ObservedCondition] = Field(default_factory=dict)
    """The results of the conditions that depend on git, on the current files or on other runs.

    `verify` takes these as recorded, since a squash or a later commit changes what they were computed from.
    """
    evidence: tuple[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*/[0-9a-f]{64}\.jsonl$")], ...] = ()
    """The files under `reviews/` that the verdict depends on."""
    definitions: Inputs | None = None
    """The digests of the cases, sources and ruleset that a sign-off had to match."""
    stage: Stage
    at: date
    verdict: Verdict
    automatic_verdict: Verdict
    """The verdict without any review, override or sign-off."""
    conditions: dict[str, ConditionState]
    provisional: dict[str, list[str]] = Field(default_factory=dict)
    """The cases that only a provisional judge has cleared, by criterion."""

    @property
    def other_runs(self) -> tuple[RunRef, ...]:
        """Return every run besides its own that the verdict depends on."""
        return (*self.baselines, *([self.anchor] if self.anchor else []), *self.further_runs)


StoredRecord = Annotated[
    RecordedCheck
    | RecordedVerdict
    | Review
    | Override
    | Signoff
    | Acceptance
    | Reaffirmation
    | Signature
    | JudgeRecord
    | OutcomeRecord
    | CauseRecord,
    Field(discriminator="kind"),
]
"""Any record that can be stored under `reviews/`. Its `kind` tells which."""
