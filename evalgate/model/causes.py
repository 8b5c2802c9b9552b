"""From failure to fix: why a case fails, and bad answers that reached real work."""

from datetime import date
from enum import StrEnum
from typing import Any, Literal

from evalgate.model.labels import EvidenceRecord, RunRef
from evalgate.model.output import Output
from evalgate.model.record import Record
from evalgate.model.run import Digest
from evalgate.model.values import Choice


class RootCause(Choice):
    CASE = "case"
    RETRIEVAL = "retrieval"
    GENERATION = "generation"
    POLICY_OR_TOOL = "policy_or_tool"
    GRADER = "grader"
    WORKFLOW = "workflow"
    BUSINESS = "business"

    @classmethod
    def _missing_(cls, value: object) -> Any:
        return super()._missing_("policy_or_tool" if str(value).strip().casefold() in ("policy", "tool") else value)


class Diagnosis(EvidenceRecord):
    """Why one case fails. It holds in each run where the case fails on none but these criteria."""

    kind: Literal["cause"]
    run: RunRef
    case: str
    criteria: tuple[str, ...]
    primary: RootCause
    also: tuple[RootCause, ...] = ()
    owner: str
    due: date
    reason: str
    supersedes: tuple[Digest, ...] = ()


class Gap(StrEnum):
    COVERAGE = "coverage"
    """No layer saw it."""
    GOVERNANCE = "governance"
    """A layer saw it, and it shipped."""


class Testimony(Record):
    """One thing that a layer said."""

    layer: Literal["rules", "judge", "review", "outcomes", "verdict"]
    said: str
    saw: bool = False
    """It objected, in time for the release."""


class Incident(EvidenceRecord):
    """Its replay is kept as it stood, so that what is said in hindsight does not change the gap."""

    kind: Literal["incident"]
    name: str
    run: RunRef
    """Of the version that gave the answer."""
    case: str | None = None
    """The case of that run that asks the same."""
    input: Any
    outputs: tuple[Output, ...]
    """The bad answer, or the trials among which it is. Each names the regression case."""
    pasted: bool = False
    """The run does not hold that answer."""
    owner: str
    reason: str
    replay: tuple[Testimony, ...]
    gap: Gap
    why: str
    supersedes: tuple[Digest, ...] = ()

    @property
    def regression(self) -> str:
        return regression_id(self.name)


class Closure(EvidenceRecord):
    kind: Literal["closure"]
    incident: Digest
    run: RunRef
    """The passing run."""
    remedy: str
    fix: str


def regression_id(incident: str) -> str:
    return f"incident-{incident}"


CauseRecord = Diagnosis | Incident | Closure
