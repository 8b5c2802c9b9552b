"""The views of `cause`, `ablation` and `incident`."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from evalgate.decision.failures.ablation import Split
from evalgate.decision.failures.causes import Failure, Problem
from evalgate.model.causes import Gap, RootCause
from evalgate.model.verdict import Rate


@dataclass(frozen=True)
class CauseAddedView:
    run: str
    cases: list[str]
    primary: RootCause
    corrected: list[str]
    """The cases that had a cause before."""
    recorded: str


@dataclass(frozen=True)
class CausesView:
    run: str
    failing: int
    causes: list[Problem]
    unexplained: list[Failure]
    notices: list[str]


@dataclass(frozen=True)
class AblationStep:
    run: str
    correct: Rate
    critical: int
    excluded: int
    changed: list[str]
    """What differs from the run before, as far as the runs record it."""
    moved: Split | None


@dataclass(frozen=True)
class AblationView:
    suite: str
    steps: list[AblationStep]
    system: int
    measurement: int
    undecided: int
    """These three are net numbers of correct cases, over all steps."""
    notices: list[str]


@dataclass(frozen=True)
class LayerView:
    layer: str
    said: str
    saw: bool


@dataclass(frozen=True)
class ClosureView:
    run: str
    on: date
    remedy: str
    fix: str


@dataclass(frozen=True)
class IncidentView:
    name: str
    suite: str
    run: str
    case: str | None
    opened: date
    owner: str
    reason: str
    input: Any
    answers: list[Any]
    replay: list[LayerView]
    gap: Gap
    why: str
    regression_case: str
    caught_by: list[str]
    """What stops the bad answer under today's case and ruleset."""
    unguarded: str | None
    """Why nothing does."""
    closed: ClosureView | None
    notices: list[str]


@dataclass(frozen=True)
class IncidentsView:
    incidents: list[IncidentView]
