"""Defines the result of `evalgate calibrate`, which compares a model judge's verdicts with experts' labels.

The fields are the keys of `--json`. A judge is qualified on a criterion once it agrees well enough with the experts,
over all of the suite's runs, for the gate to rely on its verdicts.
"""

from dataclasses import dataclass

from evalgate.decision.figures.intervals import RateWithInterval
from evalgate.decision.judge.confusion import JudgeMetrics, MetricsBySlice
from evalgate.decision.judge.corrected_rate import CorrectedRate
from evalgate.decision.judge.provisional import ProvisionalStanding
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A case on which the judge's verdict differs from the experts' label, with the reasons of both."""

    case: str
    expert: Label
    judge: Label
    expert_reason: str
    judge_reason: str


@dataclass(frozen=True)
class PassRate:
    """The share of a run's cases that pass one criterion: by the judge's word, and corrected for its errors."""

    raw: RateWithInterval
    """The share of the judged cases that the judge passed. A verdict of `unknown` is no pass."""
    unknown: RateWithInterval
    """The share of the judged cases on which it could not tell."""
    unjudged: int
    excluded: int
    """How many cases could not be evaluated at all."""
    rogan_gladen: CorrectedRate | None
    """The rate corrected by the judge's sensitivity and specificity. None unless the judge beats chance."""
    prediction_powered: CorrectedRate | None
    """The rate corrected by experts' labels on a random sample of this run. None without such a sample."""


@dataclass(frozen=True)
class JudgeAgreement(JudgeMetrics):
    """How well the judge agrees with the experts on one set of answers, such as a run's or a whole suite's.

    The confusion matrix, recall and precision are inherited.
    """

    slices: MetricsBySlice
    """The same figures for each kind of answer: by a trait such as `language`, and then by its value."""
    copies: int
    """How many items were left out because an identical answer is counted already."""
    unjudged_failures: int
    """How many answers the experts failed and the judge never saw."""


@dataclass(frozen=True)
class Calibration(JudgeAgreement):
    """The report on one criterion. The inherited figures are of this run, and qualification is of the whole suite."""

    severity: Severity
    prompt: str | None
    """The name of the judge's latest prompt, which the figures are about. None if it has judged nothing."""
    disagreements: list[Disagreement]
    """Those in this run."""
    pass_rate: PassRate
    suite: JudgeAgreement
    """The figures over all of the suite's runs, which decide whether the judge is qualified."""
    qualified: bool
    reasons: list[str]
    """Why the judge is not qualified."""
    other_prompts: dict[str, bool]
    """The other prompts that judged this run, and whether the judge is qualified under each."""
    failures_needed: int
    """How many more failures the experts have to find before the judge can qualify."""
    labels_needed: int | None
    """About how many more labels that will take. None until they have found a first failure."""
    notices: list[str]
    provisional: ProvisionalStanding | None = None
    """How it did on known answers. None if it is qualified, or may not be provisional on this criterion."""

    @property
    def status(self) -> str:
        """Return "qualified", "provisional" or "not qualified"."""
        if self.qualified:
            return "qualified"
        return "provisional" if self.provisional and self.provisional.holds else "not qualified"


@dataclass(frozen=True)
class SampleFile:
    """The file of answers that was written for experts to label, and how many items it has."""

    file: str
    items: int


@dataclass(frozen=True)
class CalibrationView:
    """The whole result of `calibrate` for one run."""

    run: str
    suite: str
    judge: str
    """The judge's name in the ruleset."""
    criteria: dict[str, Calibration]
    sample: SampleFile | None
    """None unless `--output` was given."""
