"""Draws the result of `cost` in a terminal: what was spent on outputs, the judge and experts, and the totals."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.decision.figures.cost import RunCost, Spending
from evalgate.features.queries.views.cost import CostView
from evalgate.model.verdict import format_count
from evalgate.shared import phrases


@draw.register
def _draw_cost(view: CostView, screen: Screen) -> None:
    title = "Cost" if view.complete else "Cost, as far as it was recorded"
    screen.line((title, "bold"), f"{view.run.name} ({phrases.format_origin(view.run)})")
    screen.gap()
    screen.rows(
        [
            ("outputs", _format_spending(view.outputs)),
            ("judge", _format_spending(view.judge)),
            ("experts", _format_spending(view.reviews, suffix=" minutes")),
        ]
    )
    screen.gap()
    screen.rows(
        [
            ("the run", _format_cost(view.cost, view)),
            (f"per correct case ({view.correct})", _format_cost(view.per_correct, view)),
            (f"per critical failure caught ({view.critical})", _format_cost(view.per_critical, view)),
        ]
    )
    notices = list(view.notices)
    if view.hourly_rate is None and view.reviews.recorded:
        notices.append("--hourly-rate turns the experts' minutes into money.")
    screen.notices(notices)


def _format_spending(spending: Spending, suffix: str = "") -> str:
    """Return text such as "12 minutes for 3 reviews; not recorded for 1 review"."""
    parts = []
    if spending.recorded:
        amount = phrases.format_amount(spending.amount or 0)
        parts.append(f"{amount}{suffix} for {format_count(spending.recorded, spending.unit)}")
    if spending.unrecorded:
        parts.append(f"not recorded for {format_count(spending.unrecorded, spending.unit)}")
    return "; ".join(parts) if parts else f"no {spending.unit}s"


def _format_cost(cost: RunCost | None, view: CostView) -> str:
    """Return text such as "machine 0.42; experts at least 12 minutes (24); in all at least 24.42"."""
    if cost is None:
        return "there is none"
    calls_unrecorded = bool(view.outputs.unrecorded or view.judge.unrecorded or view.retried)
    machine = _format_figure(cost.machine, is_lower_bound=calls_unrecorded)
    experts = _format_figure(cost.expert_minutes, is_lower_bound=view.reviews.unrecorded > 0, suffix=" minutes")
    text = f"machine {machine}; experts {experts}"
    if cost.expert:
        text += f" ({phrases.format_amount(cost.expert)})"
    if cost.total is not None:
        text += f"; in all {_format_figure(cost.total, is_lower_bound=not view.complete)}"
    return text


def _format_figure(amount: float | None, *, is_lower_bound: bool, suffix: str = "") -> str:
    if amount is None:
        return "not recorded"
    text = phrases.format_amount(amount) + suffix
    return f"at least {text}" if is_lower_bound else text
