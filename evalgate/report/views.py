"""Defines what a report shows, whatever its format. The fields are the keys of the JSON report.

A field named `terminal` holds a case's status, such as ACCEPTABLE or CRITICAL_WRONG. "Automatic" means without any
review. A condition is one of the gate's requirements for a release. The ruleset is the suite's file of checks and
limits.
"""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.trend import TrendPoint
from evalgate.decision.review.applying import AcceptedOverride
from evalgate.decision.review.capacity import Workload
from evalgate.features.gate.views import GateView
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.views.case import CaseDetail
from evalgate.features.queries.views.cost import CostView
from evalgate.model.verdict import CaseStatus, Condition, Stage, Verdict
from evalgate.shared.views import CaseView


@dataclass(frozen=True, slots=True)
class CaseRow(CaseView):
    """One case in the report's list of all cases. Its inherited status and findings are those after review."""

    automatic_terminal: CaseStatus
    baseline_terminal: CaseStatus | None
    """None if there is no baseline run, or if that lacks the case."""
    question: str
    """The start of its input."""
    labels: tuple[str, ...]
    """The slices (groups of cases) that it is in, each as `key=value`."""
    trials: tuple[CaseStatus, ...]
    """The status of each attempt at the case."""
    flaky: bool
    """Whether it is not correct although some trial is, under a ruleset that tolerates such cases."""
    pending: bool
    """Whether it is INCOMPLETE only because a reviewer or a judge has yet to give a verdict."""
    claims: int
    """The number of claims (separate statements) in its answers."""
    supported: int
    """How many of those cite a source, and have no finding against them."""


@dataclass(frozen=True, slots=True)
class Approval:
    """A person's decision that is in force: a named approval, a condition's sign-off, or a withdrawn critical event."""

    what: str
    """What was approved, signed off or withdrawn."""
    reviewer: str
    reason: str
    scope: str | None
    """Any limit that the reviewer put on it, in their own words."""
    until: date | None
    """Its last day, if it has one."""


@dataclass(frozen=True)
class ReleaseNote:
    """A short statement of what a verdict covers, what it does not cover, and who approved what."""

    verdict: Verdict
    stage: Stage
    at: date
    """The day for which the verdict was decided."""
    run: str
    scope: dict[str, str]
    """What the verdict is about, such as the suite, its cases and the ruleset."""
    met: list[Condition]
    unmet: list[Condition]
    """The conditions that are required and did not pass."""
    not_measured: list[str]
    """The known gaps in what was tested."""
    controls: list[str]
    """What people still have to do."""
    exceptions: list[AcceptedOverride]
    """The failures that someone has accepted."""
    approvals: list[Approval]
    expires: date | None
    """The last day of whichever approval or exception ends first."""


@dataclass(frozen=True)
class ReportView(GateView):
    """The gate's verdict on a run, with the cases and figures behind it.

    A part is None or empty if the run has none, if the run is damaged, or if `audience` may not see it.
    """

    cases: list[CaseRow] = field(default_factory=list)  # type: ignore[assignment]
    """A row for every case, but for those that `unlisted_cases` counts."""
    details: list[CaseDetail] = field(default_factory=list)
    """As many cases in full as fit, the worst first."""
    note: ReleaseNote | None = None
    calibration: CalibrationView | None = None
    """How well the model judge agrees with experts."""
    capacity: list[Workload] = field(default_factory=list)
    """Each role's open review work against its time, if the ruleset has `review.capacity`."""
    outcomes: OutcomeSummaryView | None = None
    """What happened to the answers in real work."""
    cost: CostView | None = None
    trend: list[TrendPoint] = field(default_factory=list)
    """The suite's runs up to this one, each graded by the ruleset that it was made with."""
    audience: str | None = None
    """Whom the report was filtered for. The verdict, conditions and rates are still those of the whole run."""
    tenant_correct: Estimate | None = None
    """In a tenant's report, the share of its own cases that are correct. It is None if all of them are excluded."""
    unlisted_cases: int = 0
    """How many cases have no row because the run is huge. All of them passed with no finding."""
