"""Defines what is needed, besides a run's results, to apply reviews to the run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.carry_over import (
    Wordings,
)
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.withdrawals import RunEvents


@dataclass(frozen=True)
class ReviewContext:
    """Everything besides a run's results that is needed to apply reviews to it."""

    run_digest: str
    """The run's digest. Overrides name it, and it seeds the sample."""
    day: date
    """The date of the decision, against which expiry dates and absences are checked."""
    authority: Authority
    """Who may review what."""
    log: EvidenceLog = field(default_factory=EvidenceLog)
    """The evidence of the whole suite, with signatures already checked."""
    subjects: Mapping[str, ReviewSubject] = field(default_factory=dict)
    """For each case that has a review or a judgement, the digests of its answers and context in this run."""
    model: str | None = None
    """The model behind the system under test, if the run records it."""
    revision: int = GATE_REVISION
    """The revision of the gate's logic to decide by. Only `verify` asks for an earlier one."""
    bases: Collection[str] = ()
    """If the ruleset allows a provisional judge, the digest of each case's question, references and sources."""
    wordings: Mapping[str, Wordings] = field(default_factory=dict)
    """For each case whose answer people have reviewed in other formatting, which answers share a wording."""

    @cached_property
    def events(self) -> RunEvents:
        """Return the business outcomes that were recorded for this run, with withdrawn ones set apart."""
        return RunEvents.collect(self.run_digest, self.log, self.authority)
