"""Lists the fields of a report that may be shown to an audience, and removes all the others.

`audiences.py` picks the lists for each audience. A field that is on no list is withheld, so one that is added to a view
later stays confidential until it is listed here.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from evalgate.decision.baselines.comparison import ArmMeans, MatchedBaselines, PairedDifference, TraitBalance
from evalgate.decision.figures.cost import RunCost, Spending
from evalgate.decision.figures.coverage import CheckCoverage
from evalgate.decision.figures.intervals import Estimate, RateWithInterval
from evalgate.decision.figures.prediction_scores import FieldScore, FieldScores, LabelScore, LabelScores
from evalgate.decision.figures.retrieval import RetrievalScores, UnmatchedRetrievalScores
from evalgate.decision.figures.trend import Bridge, TrendPoint
from evalgate.decision.judge.corrected_rate import CorrectedRate
from evalgate.decision.judge.provisional import ProvisionalStanding
from evalgate.decision.review.applying import AcceptedOverride
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.queue import QueueItem
from evalgate.decision.review.schedule import DayLoad, Schedule
from evalgate.decision.slices import Slice, SliceBreakdown
from evalgate.decision.work_log import Escalations
from evalgate.features.gate.views import DropView, VaryingCase
from evalgate.features.judge.views.calibration import Calibration, CalibrationView, JudgeAgreement, PassRate
from evalgate.features.outcomes.views import ArmView, Exposure, OutcomeSummaryView, Spread
from evalgate.features.queries.views import case
from evalgate.features.queries.views.cost import CostView
from evalgate.model.result import Finding
from evalgate.model.verdict import Condition, Rate
from evalgate.report import views
from evalgate.shared import sources
from evalgate.shared.chat.lines import ChatLine
from evalgate.shared.chat.parting import Parting
from evalgate.shared.criteria import CriterionView
from evalgate.shared.measures import Measures
from evalgate.shared.views import RunInfo

T = TypeVar("T")

WITHHELD = "(withheld)"
AllowList = Mapping[type, str]
"""For each dataclass, the names of its allowed fields, with spaces between them."""

_FIELDS_WITH_FIXED_KEYS = ("metrics", "intervals", "case", "origin", "partial", "scope", "evidence")
"""Dictionaries whose keys are evalgate's own words. Those are not masked, even if a tenant has one as its name."""

VERDICT: AllowList = {
    views.ReportView: "verdict automatic_verdict stage at run baseline conditions terminals metrics exceptions "
    "notices note audience is_simple drop unlisted_cases",
    DropView: "baseline max_drop drop interval cases baseline_trials trials",
    RunInfo: "name suite created cases origin partial finished",
    Condition: "id state detail required cases signed_off",
    Rate: "n of unit",
    AcceptedOverride: "case criterion severity until before after",
    views.ReleaseNote: "verdict stage at run scope met unmet not_measured controls exceptions approvals expires",
    views.Approval: "what until",
}
"""The verdict, its conditions and the release note. Every audience sees these."""

FIGURES: AllowList = {
    views.ReportView: "measures calibration capacity outcomes cost trend",
    DropView: "further_runs",
    Measures: "criteria coverage retrieval not_measured intervals sliced labels fields",
    LabelScores: "accuracy macro_f1 unanswered not_applicable by_label",
    LabelScore: "label precision recall f1 confusion other unanswered",
    FieldScores: "accuracy unanswered not_applicable by_field",
    FieldScore: "field accuracy unanswered",
    CriterionView: "name unit grader severity owner requires checks fallback",
    CheckCoverage: "criterion check applied not_applicable unknown failed skipped errors",
    RetrievalScores: "k measured recall precision mrr ndcg",
    UnmatchedRetrievalScores: "k measured recall precision mrr ndcg",
    Estimate: "rate interval independent clusters by",
    RateWithInterval: "n of unit interval",
    SliceBreakdown: "slices without left_out",
    Slice: "name required state terminals metrics intervals",
    CalibrationView: "run suite judge criteria",
    Calibration: "confusion recall precision escalations unknown copies unjudged_failures severity pass_rate suite "
    "qualified reasons failures_needed labels_needed notices provisional",
    ProvisionalStanding: "holds reasons tested recall precision planted",
    JudgeAgreement: "confusion recall precision escalations unknown copies unjudged_failures",
    PassRate: "raw unknown unjudged excluded rogan_gladen prediction_powered",
    CorrectedRate: "estimate interval labels",
    Workload: "role items cases labels hours hours_spent hours_stated over due overdue unstaffed schedule",
    Schedule: "days peak first_unmet finish can_finish",
    DayLoad: "day hours items_due hours_due met hours_short",
    OutcomeSummaryView: "run state limits synthetic exposure actions found_later metrics minutes expert_hours untimed "
    "intervals escalations escalation_hours unresolved median_cycle_hours arms matched timing_warning",
    MatchedBaselines: "rules matched observed_difference balance warnings",
    PairedDifference: "mean interval median",
    TraitBalance: "trait value before after",
    ArmMeans: "assisted baseline standardised_difference",
    Exposure: "events synthetic answers documents reviewers first last",
    Spread: "n min median p90 max",
    ArmView: "open cycle paused active",
    Escalations: "in_time late waiting",
    CostView: "run outputs judge reviews retried hourly_rate complete cost correct per_correct critical per_critical "
    "notices",
    Spending: "amount recorded unrecorded unit",
    RunCost: "machine expert_minutes expert total",
    TrendPoint: "run created terminals metrics intervals changed bridge change replays provisional",
    Bridge: "before after shift",
}
"""Statistics over many cases: coverage, slices, labels, fields, the judge's calibration, outcomes, cost and trend."""

ANSWERS: AllowList = {
    views.ReportView: "cases details",
    DropView: "broken suspects varying",
    VaryingCase: "case before after",
    views.CaseRow: "id terminal findings automatic_terminal baseline_terminal question trials flaky pending claims "
    "supported",
    case.CaseDetail: "run id terminal automatic_terminal case findings trials applied",
    case.TrialView: "trial terminal answer chat rendered",
    ChatLine: "kind turn text recorded cut",
    Finding: "check criterion status severity message evidence trial nth",
}
"""The cases, their answers, and which checks they failed. A vendor gets general sentences for findings' messages."""

EXPLANATIONS: AllowList = {
    case.CaseDetail: "sources reviews judgements",
    case.TrialView: "claims",
    case.ClaimView: "where text cites type passages",
    case.PassageView: "ref source quote before marked after match",
    sources.SourceView: "id text cited standing tenants",
    case.ReviewView: "criterion verdict standing",
    case.JudgementView: "criterion verdict",
}
"""Why a case ended as it did: the sources, the claims, and the reviews' verdicts."""

REVIEW_DETAILS: AllowList = {
    views.ReportView: "queue",
    views.CaseRow: "labels",
    QueueItem: "case criterion reasons severity role unstaffed",
    Workload: "available away conflicted escalate_to",
    DayLoad: "on_duty",
    case.CaseDetail: "baseline",
    case.BaselineView: "run terminal diff partings",
    Parting: "before after calls_only",
    ChatLine: "tool result is_error result_cut parts",
    case.TrialView: "error attempts tool_calls latency_ms first_token_ms cost state",
    case.ReviewView: "reviewer reason",
    case.JudgementView: "reason passage",
    AcceptedOverride: "reviewer reason scope",
    views.Approval: "reviewer",
}
"""What a reviewer needs: the queue, who decided what and why, the baseline's answer, and each call's details."""


def keep_allowed_fields(view: T, lists: Iterable[AllowList], mask: Callable[[str], str]) -> T:
    """Return a deep copy of a view with only the fields on these lists, and with `mask` applied to each text."""
    allowed_by_type: dict[type, set[str]] = {}
    for allow_list in lists:
        for record_type, names in allow_list.items():
            allowed_by_type.setdefault(record_type, set()).update(names.split())

    def copy_record(record: Any) -> Any:
        allowed_names = allowed_by_type.get(type(record), set())
        values = {}
        for field in fields(record):
            value = getattr(record, field.name)
            values[field.name] = copy_value(value, field.name) if field.name in allowed_names else _blank(value)
        return type(record)(**values)

    def copy_value(value: Any, field_name: str = "") -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            return copy_record(value)
        if isinstance(value, dict):
            if field_name in _FIELDS_WITH_FIXED_KEYS:
                return {key: copy_value(item) for key, item in value.items()}
            return {copy_value(key): copy_value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(copy_value, value))
        # The type is compared exactly, so that the members of string enums are not masked.
        return mask(value) if type(value) is str else value

    filtered_view: T = copy_value(view)
    return filtered_view


def _blank(value: Any) -> Any:
    """Return what stands in for a withheld value: a marker for a text, an empty collection, or None."""
    if isinstance(value, str):
        return WITHHELD if value else value
    if isinstance(value, dict | list | tuple):
        return type(value)()
    return None
