"""Gathers everything that a report shows into one `ReportView`, which all formats then render. Nothing is written.

It starts from the gate's verdict on a run, and adds a row for each case, the worst cases in full, the release note,
and figures on the judge, business outcomes, cost and trend. A report for an audience, such as one tenant, is then
filtered down to what that audience may see. A case's status is in the fields that are named `terminal`.
"""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path

from evalgate.decision.figures.trend import TrendPoint
from evalgate.decision.review.capacity import Workload, estimate_workloads
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gate import decide_on_run, open_gate_options
from evalgate.features.gate.views import GateView
from evalgate.features.judge.calibrate import calibrate
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes.summary import summarise_events
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.cost import build_cost_view
from evalgate.features.queries.show import GradedRun, build_case_details
from evalgate.features.queries.trend import compute_trend
from evalgate.features.queries.views.case import CaseDetail
from evalgate.features.review.open_run import OpenRun
from evalgate.model.verdict import CaseStatus, Stage
from evalgate.report.audiences import filter_for_audience
from evalgate.report.case_rows import choose_case_rows, describe_unlisted_cases
from evalgate.report.chats import shorten_conversations
from evalgate.report.release_note import build_release_note
from evalgate.report.shares import Audience, AudienceShare, find_audience_share
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import json_output
from evalgate.shared.progress import Progress, no_progress

_MAX_DETAILED_CASES = 1000
_MAX_DETAILS_BYTES = 4_000_000
"""No further case is shown in full once the JSON of those before it is larger than this."""


def load_report_view(
    run: str,
    *,
    baseline: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    audience: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> ReportView:
    """Evaluate the gate on the named run, and return its report. A damaged run has one too, which says INVALID."""
    with open_gate_options(workspace, base=None, staged=False, stage=stage, at=at, progress=progress) as setting:
        gate_view, result = decide_on_run(setting, run, baseline)
        return build_report_view(gate_view, result, None if audience is None else Audience.parse(audience))


def build_report_view(
    gate_view: GateView,
    result: GateResult | None,
    audience: Audience | None = None,
    *,
    with_figures: bool = True,
    with_trend: bool = True,
    share: AudienceShare | None = None,
) -> ReportView:
    """Return the report on a verdict that is already decided. `result` is None if the evidence could not be read.

    The figures are the judge's calibration, the outcomes, the cost and the trend. They are left out without
    `with_figures`, and for an audience outside the organisation. `share` takes the place of the audience's usual one.
    """
    view = ReportView(**vars(gate_view), note=build_release_note(gate_view, result))
    if audience and not share:
        share = find_audience_share(audience, result)
    if result:
        rows, unlisted = choose_case_rows(result, share.cases if share else None)
        if unlisted:
            notices = [*view.notices, describe_unlisted_cases(unlisted, is_filtered=share is not None)]
            view = replace(view, unlisted_cases=unlisted, notices=notices)
        visible_rows = [row for row in rows if row.id in share.cases] if share else rows
        view = replace(view, cases=rows, details=_build_case_details(visible_rows, gate_view, result))
        if with_figures and not (audience and audience.is_external):
            view = replace(
                view,
                calibration=_calibrate_judge(result),
                capacity=_estimate_capacity(result),
                outcomes=_summarize_outcomes(result),
                cost=build_cost_view(result.inputs.run, result.candidate.after, result.inputs.evidence.log),
                trend=_build_trend(result) if with_trend else [],
            )
    if share:
        view = filter_for_audience(view, share, result)
    # Chats are cut only now, since a name that was cut would slip past an audience's mask.
    return replace(view, details=[shorten_conversations(detail) for detail in view.details])


def _build_case_details(rows: list[CaseRow], gate_view: GateView, result: GateResult) -> list[CaseDetail]:
    """Return as many of these cases in full as fit in a report, the most urgent first."""
    case_ids = [row.id for row in _sort_by_urgency(rows, gate_view)[:_MAX_DETAILED_CASES]]
    candidate = GradedRun(result.inputs.run, result.candidate, result.review_contexts[0])
    baseline = (
        GradedRun(result.inputs.baselines[0], result.baselines[0], result.review_contexts[1])
        if result.baselines
        else None
    )
    details_by_id = build_case_details(candidate, baseline, set(case_ids))
    included = []
    total_bytes = 0
    for case_id in case_ids:
        included.append(details_by_id[case_id])
        total_bytes += len(json_output.render(shorten_conversations(details_by_id[case_id])))
        if total_bytes > _MAX_DETAILS_BYTES:
            break
    return included


def _sort_by_urgency(rows: list[CaseRow], gate_view: GateView) -> list[CaseRow]:
    """Sort cases from the worst status to the correct ones.

    Within a status, first come those that regressed, then those that wait for review, those with findings, and those
    whose status differs from the baseline's or from the one before review.
    """
    regressed = set(gate_view.comparison.regressed) if gate_view.comparison else set()
    if gate_view.drop:  # Most of those only wobbled.
        regressed = {*gate_view.drop.broken, *gate_view.drop.suspects}
    queued = {item.case for item in gate_view.queue}

    def sort_key(row: CaseRow) -> tuple[int, ...]:
        status_rank = len(CaseStatus) if row.terminal.correct else row.terminal.rank
        unchanged = row.automatic_terminal == row.terminal and row.baseline_terminal in (row.terminal, None)
        return status_rank, row.id not in regressed, row.id not in queued, not row.findings, unchanged

    return sorted(rows, key=sort_key)


def _estimate_capacity(result: GateResult) -> list[Workload]:
    """Return the open review work of each role, or nothing if the ruleset states no time for any."""
    if not result.inputs.ruleset.review.capacity:
        return []
    candidate = result.candidate
    return estimate_workloads(candidate, result.candidate_context, result.inputs.run.header, candidate.open_items)


def _summarize_outcomes(result: GateResult) -> OutcomeSummaryView | None:
    """Return what happened to the run's answers in real work, or None if no event was recorded."""
    inputs = result.inputs
    events = result.review_contexts[0].events
    if not events.active and not events.withdrawn:
        return None
    return summarise_events(inputs.run.header.name, events, inputs.ruleset.outcomes, inputs.at)


def _calibrate_judge(result: GateResult) -> CalibrationView | None:
    """Return how well the model judge agrees with experts, or None if no criterion is graded by a judge."""
    inputs = result.inputs
    if not inputs.ruleset.judge or not inputs.ruleset.judged_criteria():
        return None
    start_of_day = datetime.combine(inputs.at, time(), UTC)
    opened = OpenRun(inputs.run.workspace, inputs.run, result.candidate.before, result.review_contexts[0], start_of_day)
    return calibrate(opened)


def _build_trend(result: GateResult) -> list[TrendPoint]:
    """Return a point for each run of the suite, up to and including this one."""
    run = result.inputs.run
    known_results = {run.header.name: result.candidate}
    for baseline_run, baseline in zip(result.inputs.baselines, result.baselines, strict=True):
        known_results[baseline_run.header.name] = baseline
    trend_view = compute_trend(run.header.suite, workspace=run.workspace.root, known=known_results)
    points = trend_view.suites.get(run.header.suite, [])
    for index, point in enumerate(points):
        if point.run == run.header.name:
            return points[: index + 1]
    return []
