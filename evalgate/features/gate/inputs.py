"""Everything that a verdict is computed from."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.release import Observed
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Inputs
from evalgate.model.verdict import Stage
from evalgate.store.runs import StoredRun


@dataclass(frozen=True)
class GateInputs:
    """All that a verdict is a function of."""

    run: StoredRun
    baselines: list[StoredRun]
    ruleset: Ruleset
    said: SuiteEvidence
    stage: Stage
    at: date
    definitions: Inputs | None = None
    """Today's cases, sources and ruleset, where a sign-off has to be held to them."""
    damage: tuple[str, ...] = ()
    """Why the baseline that was asked for cannot be trusted."""
    base: str | None = None
    roster: Ruleset | None = None
    """The target branch's commit, and its ruleset."""
    observed: dict[str, Observed] = field(default_factory=dict)
