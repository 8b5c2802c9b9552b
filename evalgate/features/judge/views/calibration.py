"""What `calibrate` has to say."""

from dataclasses import dataclass

from evalgate.decision.figures.intervals import Bounded
from evalgate.decision.judge.confusion import Figures, Slices
from evalgate.decision.judge.corrected import Corrected
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity


@dataclass(frozen=True, slots=True)
class Disagreement:
    case: str
    expert: Label
    judge: Label
    expert_reason: str
    judge_reason: str


@dataclass(frozen=True)
class PassRate:
    raw: Bounded
    """Of the run's judged cases. An `unknown` is no pass."""
    unknown: Bounded
    unjudged: int
    excluded: int
    rogan_gladen: Corrected | None
    prediction_powered: Corrected | None


@dataclass(frozen=True)
class Scope(Figures):
    slices: Slices
    copies: int
    """Items left out because their answer is counted already."""
    unjudged_failures: int
    """Answers that experts failed and the judge never saw."""


@dataclass(frozen=True)
class Calibration(Scope):
    """Its own figures are of the run. From `suite` on they are of all the suite's runs."""

    severity: Severity
    prompt: str | None
    disagreements: list[Disagreement]
    pass_rate: PassRate
    suite: Scope
    qualified: bool
    reasons: list[str]
    """Why it is not."""
    other_prompts: dict[str, bool]
    """That also judged this run, and whether each is qualified."""
    failures_needed: int
    labels_needed: int | None
    notices: list[str]


@dataclass(frozen=True)
class Drawn:
    file: str
    items: int


@dataclass(frozen=True)
class CalibrationView:
    run: str
    suite: str
    judge: str
    criteria: dict[str, Calibration]
    sample: Drawn | None
