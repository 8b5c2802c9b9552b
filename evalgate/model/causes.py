"""Defines the stored records of failure analysis: the root causes of failing cases, and incidents.

An incident is a bad answer that reached real work. `cause add`, `incident open` and `incident close` write these
records under `reviews/`. A record never changes: a correction is a new record that supersedes it.
"""

from datetime import date
from enum import StrEnum
from typing import Any, Literal

from evalgate.model.labels import EvidenceRecord, Statement
from evalgate.model.output import Output
from evalgate.model.record import Record
from evalgate.model.run import Digest, RunRef
from evalgate.model.values import Choice


class RootCause(Choice):
    """Where the error behind a failing case lies."""

    CASE = "case"
    """In the question, or in what is expected of its answer."""
    RETRIEVAL = "retrieval"
    """In the passages that were found."""
    GENERATION = "generation"
    """In what the model made of them."""
    POLICY_OR_TOOL = "policy_or_tool"
    """In the system's instructions, permissions or tools."""
    INTERFACE = "interface"
    """In how the product showed an answer: it dropped or changed what the model wrote."""
    GRADER = "grader"
    """In a check, rubric, judge or reviewer."""
    WORKFLOW = "workflow"
    """In how work is handed over, reviewed or released."""
    BUSINESS = "business"
    """In a decision or a source that the business has yet to provide."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """Accept `policy` and `tool` as short for `policy_or_tool`."""
        if str(value).strip().casefold() in ("policy", "tool"):
            value = "policy_or_tool"
        return super()._missing_(value)


class Diagnosis(EvidenceRecord):
    """The root cause of one failing case, with who is to fix it and by when."""

    kind: Literal["cause"]
    run: RunRef
    """The run in which the failure was diagnosed."""
    case: str
    criteria: tuple[str, ...]
    """The criteria that the case failed. The diagnosis applies in every run where the case fails on no others."""
    primary: RootCause
    also: tuple[RootCause, ...] = ()
    """Further causes that contribute."""
    owner: str
    due: date
    reason: str
    supersedes: tuple[Digest, ...] = ()
    """The ids of the earlier diagnoses that this one corrects."""


class Gap(StrEnum):
    """Why an incident's bad answer was not stopped."""

    COVERAGE = "coverage"
    """No layer of grading saw that it was wrong."""
    GOVERNANCE = "governance"
    """A layer saw it, and it shipped all the same."""


Layer = Literal["rules", "judge", "review", "outcomes", "verdict"]
"""The four layers that grade an answer, and the gate's verdict on its run."""


class LayerReport(Record):
    """One thing that a layer of grading said about an incident's case."""

    layer: Layer
    said: str
    """What it said, as text for people."""
    saw: bool = False
    """The layer objected to the answer, in time for the release."""


class Incident(EvidenceRecord):
    """A bad answer that reached real work, with what each layer of grading had said about it."""

    kind: Literal["incident"]
    name: str
    run: RunRef
    """The run of the system's version that gave the answer."""
    case: str | None = None
    """The id of that run's case with the same question, if there is one."""
    input: Any
    outputs: tuple[Output, ...]
    """The bad answer, or the trials among which it is. Each has the regression case's id as its `case`."""
    pasted: bool = False
    """The answer was supplied in a file, and the run does not contain it."""
    owner: str
    reason: str
    replay: tuple[LayerReport, ...]
    """What the layers said. It is stored, so that what is said in hindsight does not change the gap."""
    gap: Gap
    why: str
    """The explanation of `gap`, for people."""
    supersedes: tuple[Digest, ...] = ()
    """The ids of the earlier records of this incident that this one corrects."""

    @property
    def regression_case_id(self) -> str:
        """Return the id of the regression case that guards against a repeat of the incident."""
        return regression_case_id_for(self.name)


class Closure(EvidenceRecord):
    """The record that closes an incident."""

    kind: Literal["closure"]
    incident: Digest
    """The id of the incident's record."""
    run: RunRef
    """The passing run that gets the incident's regression case right."""
    remedy: str
    """What was done for those whom the bad answer reached."""
    fix: str
    """What was changed so that it does not recur."""


class IncidentWithdrawal(Statement):
    """A person's statement that an incident was opened in error. It stays stored, and the gate leaves it out."""

    kind: Literal["incident_withdrawal"]
    incident: Digest
    """The id of the incident's record."""


def regression_case_id_for(incident_name: str) -> str:
    """Return the id of the case that `incident open` adds to the suite for an incident of this name."""
    return f"incident-{incident_name}"


CauseRecord = Diagnosis | Incident | Closure | IncidentWithdrawal
"""Any of the records that this module defines."""
