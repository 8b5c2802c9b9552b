"""The sections of a Markdown report on the judge, the reviewers, real work, cost and the trend."""

from collections.abc import Iterator
from decimal import Decimal

from evalgate.decision.figures.cost import Spent
from evalgate.decision.figures.trend import Point
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.views.figures import CostView
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus, quantity
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases
from evalgate.shared.markdown import ROWS, bullets, escaped, first_rows, table


def sections(view: ReportView) -> Iterator[str]:
    if view.calibration:
        yield from _calibration(view.calibration)
    if view.queue:
        yield "## Review queue"
        queue = sorted(view.queue, key=lambda item: -list(Severity).index(item.severity))
        rows = [(i.case, i.criterion, i.severity, i.role or "any", ", ".join(i.reasons)) for i in queue]
        yield from first_rows(("Case", "Criterion", "Severity", "Role", "Why"), rows)
    if view.outcomes:
        yield from _outcomes(view.outcomes)
    if view.cost:
        yield from _cost(view.cost)
    if len(view.trend) > 1:
        yield "## Trend"
        yield "Each run is under the ruleset that it pinned."
        yield table(("Run", "Day", "Correct", "Critical", "Change"), map(_point, view.trend[-ROWS:]))


def _calibration(view: CalibrationView) -> Iterator[str]:
    yield f"## The judge {escaped(view.judge)}"
    for name, found in view.criteria.items():
        yield f"### {escaped(name)}: {'qualified' if found.qualified else 'not qualified'}"
        figures = f"Over the suite, recall of failures is {found.suite.recall}, and precision {found.suite.precision}."
        yield bullets([figures, *found.reasons, *found.notices])
        rows = ((f"experts: {one}", *(str(found.suite.confusion[one][other]) for other in Label)) for one in Label)
        yield table(("Answers", *(f"judge: {label}" for label in Label)), rows)


def _outcomes(view: OutcomeSummaryView) -> Iterator[str]:
    seen = view.exposure
    yield f"## Outcomes: {view.state}"
    basis = f"From {quantity(seen.answers, 'answer')} in {quantity(seen.documents, 'document')}."
    yield basis + f" {seen.synthetic} of {quantity(seen.events, 'event')} synthetic." * view.synthetic
    yield table(("Limit", "State", "Detail"), ((limit.id, limit.state, limit.detail) for limit in view.limits))
    yield table(("Action", "Answers"), ((action, str(count)) for action, count in view.actions.items()))
    yield from filter(
        None, [bullets([f"{k.replace('_', ' ')}: {interval_phrases.stated(v)}" for k, v in view.intervals.items()])]
    )
    critical = [(one.document, one.answer, one.reviewer or "", one.reason or "") for one in view.critical]
    yield from first_rows(("Critical event in", "Answer", "Reviewer", "Reason"), critical)
    cycles = [(arm, f"{a.cycle.median:g}", str(a.cycle.n), str(a.open)) for arm, a in view.arms.items() if a.cycle]
    yield from first_rows(("Arm", "Observed median cycle in hours", "Ready", "Open"), cycles)
    gone = [(w.action, w.document, w.answer or "", w.reviewer, w.reason) for w in view.withdrawn]
    yield from first_rows(("Withdrawn event", "Document", "Answer", "Withdrawn by", "Reason"), gone)


def _cost(view: CostView) -> Iterator[str]:
    yield "## Cost"
    parts = (("outputs", view.outputs, ""), ("judge", view.judge, ""), ("experts", view.reviews, " minutes"))
    yield bullets([*(f"{label}: {_spent(part, unit)}" for label, part, unit in parts), *view.notices])
    bills = {"for each correct case": view.per_correct, "for each critical case caught": view.per_critical}
    rows = [(label, _amount(bill.machine), _amount(bill.expert_minutes)) for label, bill in bills.items() if bill]
    yield from first_rows(("As far as recorded", "Machine", "Experts' minutes"), rows)


def _amount(amount: float | None) -> str:
    return "not recorded" if amount is None else f"{Decimal(f'{amount:.6g}'):f}"


def _spent(part: Spent, unit: str) -> str:
    known = [f"{_amount(part.amount)}{unit} for {quantity(part.recorded, part.unit)}"] * bool(part.recorded)
    unknown = [f"not recorded for {quantity(part.unrecorded, part.unit)}"] * bool(part.unrecorded)
    return "; ".join(known + unknown) or f"no {part.unit}s"


def _point(point: Point) -> tuple[str, ...]:
    notes = [] if point.change is None else [interval_phrases.points(point.change)]
    notes += [f"replays {point.replays}"] * bool(point.replays)
    if point.changed:
        notes.append(f"the {' and '.join(point.changed)} changed, {'bridged' if point.bridge else 'so no comparison'}")
    correct = interval_phrases.counted(point.metrics["correct"], point.terminals)
    return point.run, point.created[:10], correct, str(point.terminals[CaseStatus.CRITICAL_WRONG]), "; ".join(notes)
