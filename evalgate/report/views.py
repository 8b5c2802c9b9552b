"""What every report shows, whatever its format, and one case whole."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.figures.trend import Point
from evalgate.decision.review.reviewed import Accepted
from evalgate.features.gate.views import GateView
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.views.case import (
    CaseDetail,
)
from evalgate.features.queries.views.figures import CostView
from evalgate.model.verdict import CaseStatus, Condition, Stage, Verdict
from evalgate.shared.views import CaseView


@dataclass(frozen=True, slots=True)
class CaseRow(CaseView):
    """Its terminal and findings are those after review."""

    automatic_terminal: CaseStatus
    baseline_terminal: CaseStatus | None
    question: str
    """The start of its input."""
    labels: tuple[str, ...]
    """The slices that it is in, each as `key=value`."""
    trials: tuple[CaseStatus, ...]
    flaky: bool
    pending: bool
    claims: int
    supported: int


@dataclass(frozen=True, slots=True)
class Approval:
    """A named approval, the sign-off of a condition, or the withdrawal of a critical event, that holds today."""

    what: str
    reviewer: str
    reason: str
    scope: str | None
    until: date | None


@dataclass(frozen=True)
class ReleaseNote:
    verdict: Verdict
    stage: Stage
    at: date
    run: str
    scope: dict[str, str]
    """What the verdict is about, such as the suite, its cases and the ruleset."""
    met: list[Condition]
    unmet: list[Condition]
    """Required, and not passed."""
    not_measured: list[str]
    controls: list[str]
    """What people still have to do."""
    exceptions: list[Accepted]
    approvals: list[Approval]
    expires: date | None
    """The last day of whichever approval or exception ends first."""


@dataclass(frozen=True)
class ReportView(GateView):
    """A part is None or empty where the run has none, is damaged, or `audience` may not see it."""

    cases: list[CaseRow] = field(default_factory=list)  # type: ignore[assignment]
    """Every case."""
    details: list[CaseDetail] = field(default_factory=list)
    """As many cases whole as fit, the worst first."""
    note: ReleaseNote | None = None
    calibration: CalibrationView | None = None
    outcomes: OutcomeSummaryView | None = None
    cost: CostView | None = None
    trend: list[Point] = field(default_factory=list)
    """The suite's runs up to this one, each under the ruleset that it pinned."""
    audience: str | None = None
    """Whom it was filtered for. The verdict, conditions and rates are still those of the whole run."""
