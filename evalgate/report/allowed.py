"""The fields that may leave the team, by record. Any other is withheld, so one that is added later is too."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from evalgate.decision.figures.cost import RunCost, Spent
from evalgate.decision.figures.coverage import Coverage
from evalgate.decision.figures.intervals import Bounded, Estimate
from evalgate.decision.figures.retrieval import Retrieval
from evalgate.decision.figures.trend import Bridge, Point
from evalgate.decision.judge.corrected import Corrected
from evalgate.decision.review.queue import Item
from evalgate.decision.review.reviewed import Accepted
from evalgate.decision.slices import Slice, Sliced
from evalgate.decision.work import Escalations
from evalgate.features.judge.views.calibration import Calibration, CalibrationView, PassRate, Scope
from evalgate.features.outcomes.views import ArmView, Exposure, OutcomeSummaryView, Spread
from evalgate.features.queries.views import case
from evalgate.features.queries.views.figures import CostView
from evalgate.model.result import Finding
from evalgate.model.verdict import Condition, Rate
from evalgate.report import views
from evalgate.shared import sources
from evalgate.shared.criteria import CriterionView
from evalgate.shared.views import Measures, RunInfo

T = TypeVar("T")

WITHHELD = "(withheld)"
Allowed = Mapping[type, str]
"""The names of each record's fields, with spaces between."""

_OUR_KEYS = ("metrics", "intervals", "case", "origin", "partial", "scope", "evidence")
"""Fields whose keys are evalgate's own words, even where a tenant has one of them as its name."""

VERDICT: Allowed = {
    views.ReportView: "verdict automatic_verdict stage at run baseline conditions terminals metrics exceptions "
    "notices note audience",
    RunInfo: "name suite created cases origin partial finished",
    Condition: "id state detail required cases signed_off",
    Rate: "n of unit",
    Accepted: "case criterion severity until before after",
    views.ReleaseNote: "verdict stage at run scope met unmet not_measured controls exceptions approvals expires",
    views.Approval: "what until",
}
FIGURES: Allowed = {
    views.ReportView: "measures calibration outcomes cost trend",
    Measures: "criteria coverage retrieval not_measured intervals sliced",
    CriterionView: "name unit grader severity owner requires checks fallback",
    Coverage: "criterion check applied not_applicable unknown failed skipped errors",
    Retrieval: "k measured recall precision mrr ndcg",
    Estimate: "rate interval independent clusters by",
    Bounded: "n of unit interval",
    Sliced: "slices without left_out",
    Slice: "name required state terminals metrics intervals",
    CalibrationView: "run suite judge criteria",
    Calibration: "confusion recall precision escalations unknown copies unjudged_failures severity pass_rate suite "
    "qualified reasons failures_needed labels_needed notices",
    Scope: "confusion recall precision escalations unknown copies unjudged_failures",
    PassRate: "raw unknown unjudged excluded rogan_gladen prediction_powered",
    Corrected: "estimate interval labels",
    OutcomeSummaryView: "run state limits synthetic exposure actions found_later metrics minutes expert_hours untimed "
    "intervals escalations escalation_hours unresolved median_cycle_hours arms",
    Exposure: "events synthetic answers documents reviewers first last",
    Spread: "n min median p90 max",
    ArmView: "open cycle paused active",
    Escalations: "in_time late waiting",
    CostView: "run outputs judge reviews retried hourly_rate complete cost correct per_correct critical per_critical "
    "notices",
    Spent: "amount recorded unrecorded unit",
    RunCost: "machine expert_minutes expert total",
    Point: "run created terminals metrics intervals changed bridge change replays",
    Bridge: "before after shift",
}
ANSWERS: Allowed = {
    views.ReportView: "cases details",
    views.CaseRow: "id terminal findings automatic_terminal baseline_terminal question trials flaky pending claims "
    "supported",
    case.CaseDetail: "run id terminal automatic_terminal case findings trials applied",
    case.TrialView: "trial terminal answer",
    Finding: "check criterion status severity evidence trial nth",
}
GROUNDS: Allowed = {
    case.CaseDetail: "sources reviews judgements",
    case.TrialView: "claims",
    case.ClaimView: "where text cites type passages",
    case.PassageView: "ref source quote before marked after match",
    sources.SourceView: "id text cited standing tenants",
    case.ReviewView: "criterion verdict standing",
    case.JudgementView: "criterion verdict",
    Finding: "message",
}
DELIBERATION: Allowed = {
    views.ReportView: "queue",
    views.CaseRow: "labels",
    Item: "case criterion reasons severity role unstaffed",
    case.CaseDetail: "baseline",
    case.BaselineView: "run terminal diff",
    case.TrialView: "error attempts tool_calls latency_ms cost",
    case.ReviewView: "reviewer reason",
    case.JudgementView: "reason passage",
    Accepted: "reviewer reason scope",
    views.Approval: "reviewer",
}


def sifted(view: T, lists: tuple[Allowed, ...], mask: Callable[[str], str]) -> T:
    """A copy with only the fields on these lists, and with `mask` applied to each text that is left."""
    allowed: dict[type, set[str]] = {}
    for record, names in (entry for listed in lists for entry in listed.items()):
        allowed.setdefault(record, set()).update(names.split())

    def sift(value: Any, field: str = "") -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            names, own = allowed.get(type(value), set()), ((f.name, getattr(value, f.name)) for f in fields(value))
            return type(value)(**{name: sift(part, name) if name in names else _withheld(part) for name, part in own})
        if isinstance(value, dict):
            return {key if field in _OUR_KEYS else sift(key): sift(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(sift, value))
        return mask(value) if type(value) is str else value

    kept: T = sift(view)
    return kept


def _withheld(value: Any) -> Any:
    if isinstance(value, str):
        return value and WITHHELD
    return type(value)() if isinstance(value, dict | list | tuple) else None
