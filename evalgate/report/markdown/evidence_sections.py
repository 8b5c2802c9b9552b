"""Renders the Markdown report's sections on the judge, the review queue, business outcomes, cost and the trend.

Each function yields blocks (headings, paragraphs, lists and tables), which the caller joins with blank lines.
"""

from collections.abc import Iterator
from decimal import Decimal

from evalgate.decision.figures.cost import Spending
from evalgate.decision.figures.trend import TrendPoint
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.queue import QueueItem
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes import matched_phrases
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.views.cost import CostView
from evalgate.features.review import capacity_phrases
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus, format_count
from evalgate.report.simple import list_used_sections
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases
from evalgate.shared.markdown import MAX_ROWS, bullets, escape_markdown, table, truncated_table
from evalgate.shared.phrases import format_status


def render_evidence_sections(view: ReportView) -> Iterator[str]:
    """Yield the blocks of each of these sections for which the report has data."""
    if view.calibration:
        yield from _render_calibration(view.calibration)
    if view.queue:
        yield from _render_review_queue(view.queue)
    for workload in view.capacity:
        yield from _render_workload(workload)
    if view.outcomes:
        yield from _render_outcomes(view.outcomes)
    if view.cost and "cost" in list_used_sections(view):
        yield from _render_cost(view.cost)
    if len(view.trend) > 1:
        yield "## Trend"
        yield "Each run is under the ruleset that it pinned."
        yield table(("Run", "Day", "Correct", "Critical", "Change"), map(_format_trend_row, view.trend[-MAX_ROWS:]))


def _render_calibration(view: CalibrationView) -> Iterator[str]:
    """Yield, for each criterion, how well the model judge agrees with experts, with a confusion matrix."""
    yield f"## The judge {escape_markdown(view.judge)}"
    for criterion, calibration in view.criteria.items():
        yield f"### {escape_markdown(criterion)}: {calibration.status}"
        agreement = calibration.suite
        rates = f"Over the suite, recall of failures is {agreement.recall}, and precision {agreement.precision}."
        yield bullets([rates, *calibration.reasons, *calibration.notices])
        if calibration.provisional:
            yield bullets(calibration.provisional.describe())
        rows = []
        for expert_label in Label:
            counts = [str(agreement.confusion[expert_label][judge_label]) for judge_label in Label]
            rows.append([f"experts: {expert_label}", *counts])
        yield table(("Answers", *(f"judge: {label}" for label in Label)), rows)


def _render_review_queue(queue: list[QueueItem]) -> Iterator[str]:
    """Yield the items that wait for a reviewer, the most severe first."""
    yield "## Review queue"
    severities = list(Severity)
    items = sorted(queue, key=lambda item: severities.index(item.severity), reverse=True)
    rows = [(item.case, item.criterion, item.severity, item.role or "any", ", ".join(item.reasons)) for item in items]
    yield from truncated_table(("Case", "Criterion", "Severity", "Role", "Why"), rows)


def _render_workload(workload: Workload) -> Iterator[str]:
    """Yield one role's open work against its time, and the days ahead."""
    yield f"## Capacity: {escape_markdown(workload.role or 'any reviewer')}"
    yield bullets([statement.text for statement in capacity_phrases.describe_workload(workload)])
    days = workload.schedule.days if workload.schedule else []
    if days:
        columns = capacity_phrases.DAY_COLUMNS
        if not any(load.on_duty for load in days):
            columns = columns[:-1]
        yield table(columns, (capacity_phrases.format_day_row(load)[: len(columns)] for load in days))


def _render_outcomes(view: OutcomeSummaryView) -> Iterator[str]:
    """Yield what happened to the answers in real work. An arm is one of the ways of working that are compared."""
    yield f"## Outcomes: {format_status(view.state)}"
    exposure = view.exposure
    basis = f"From {format_count(exposure.answers, 'answer')} in {format_count(exposure.documents, 'document')}."
    if view.synthetic:
        basis += f" {exposure.synthetic} of {format_count(exposure.events, 'event')} synthetic."
    yield basis
    yield table(
        ("Limit", "State", "Detail"), ((limit.id, format_status(limit.state), limit.detail) for limit in view.limits)
    )
    yield table(("Action", "Answers"), ((action, str(count)) for action, count in view.actions.items()))
    estimates = [
        f"{name.replace('_', ' ')}: {interval_phrases.format_estimate(estimate)}"
        for name, estimate in view.intervals.items()
    ]
    if estimates:
        yield bullets(estimates)

    critical = [(event.document, event.answer, event.reviewer or "", event.reason or "") for event in view.critical]
    yield from truncated_table(("Critical event in", "Answer", "Reviewer", "Reason"), critical)
    cycles = [
        (name, f"{arm.cycle.median:g}", str(arm.cycle.n), str(arm.open)) for name, arm in view.arms.items() if arm.cycle
    ]
    yield from truncated_table(("Arm", "Observed median cycle in hours", "Ready", "Open"), cycles)
    if view.timing_warning:
        yield escape_markdown(view.timing_warning)
    if view.matched:
        yield bullets([*matched_phrases.describe_matching(view.matched), *view.matched.warnings])
        yield from truncated_table(matched_phrases.BALANCE_HEADER, matched_phrases.list_balance_rows(view.matched))
        unmatched = [(one.document, one.arm, one.reason) for one in view.matched.unmatched]
        yield from truncated_table(("Found no match", "Arm", "Why"), unmatched)
    withdrawn = [
        (event.action, event.document, event.answer or "", event.reviewer, event.reason) for event in view.withdrawn
    ]
    yield from truncated_table(("Withdrawn event", "Document", "Answer", "Withdrawn by", "Reason"), withdrawn)


def _render_cost(view: CostView) -> Iterator[str]:
    """Yield what the answers, the judge and the reviewers cost, in all and for each case."""
    yield "## Cost"
    totals = [
        f"outputs: {_format_spending(view.outputs)}",
        f"judge: {_format_spending(view.judge)}",
        f"experts: {_format_spending(view.reviews, ' minutes')}",
    ]
    yield bullets([*totals, *view.notices])
    unit_costs = {"for each correct case": view.per_correct, "for each critical case caught": view.per_critical}
    rows = [
        (label, _format_amount(cost.machine), _format_amount(cost.expert_minutes))
        for label, cost in unit_costs.items()
        if cost
    ]
    yield from truncated_table(("As far as recorded", "Machine", "Experts' minutes"), rows)


def _format_amount(amount: float | None) -> str:
    """Return an amount with six significant digits, and never with an exponent."""
    if amount is None:
        return "not recorded"
    rounded = Decimal(f"{amount:.6g}")
    return f"{rounded:f}"


def _format_spending(spent: Spending, amount_suffix: str = "") -> str:
    """Return a phrase such as "12 minutes for 3 reviews; not recorded for 1 review"."""
    parts = []
    if spent.recorded:
        parts.append(f"{_format_amount(spent.amount)}{amount_suffix} for {format_count(spent.recorded, spent.unit)}")
    if spent.unrecorded:
        parts.append(f"not recorded for {format_count(spent.unrecorded, spent.unit)}")
    return "; ".join(parts) or f"no {spent.unit}s"


def _format_trend_row(point: TrendPoint) -> list[str]:
    """Return the cells for one run: its name, day, correct and critical cases, and change from the run before."""
    notes = []
    if point.change is not None:
        notes.append(interval_phrases.format_points(point.change))
    if point.replays:
        notes.append(f"replays {point.replays}")
    if point.changed:
        consequence = "bridged" if point.bridge else "so no comparison"
        notes.append(f"the {' and '.join(point.changed)} changed, {consequence}")
    if point.provisional:
        notes.append(f"{point.provisional} cleared by a provisional judge")
    day = point.created[: len("YYYY-MM-DD")]
    correct = interval_phrases.format_rate_with_excluded(point.metrics["correct"], point.terminals)
    return [point.run, day, correct, str(point.terminals[CaseStatus.CRITICAL_WRONG]), "; ".join(notes)]
