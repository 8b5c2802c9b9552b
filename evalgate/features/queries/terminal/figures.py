"""`slices`, `cost` and `trend`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen, state
from evalgate.decision.figures.cost import RunCost, Spent
from evalgate.decision.figures.trend import Point
from evalgate.decision.slices import Slice, key_of
from evalgate.features.queries.views.figures import CostView, SlicesView, TrendView
from evalgate.model.verdict import CaseStatus, State, quantity
from evalgate.shared import interval_phrases, phrases

_SLICES_OF_A_KEY = 50


@draw.register
def _slices(view: SlicesView, screen: Screen) -> None:
    screen.line((quantity(len(view.slices), "slice"), "bold"), f"{view.run.name} ({phrases.origin(view.run)})")
    notices = [*view.notices, *interval_phrases.slice_gaps(view.without, view.left_out)]
    for key, group in groupby(view.slices, lambda part: key_of(part.name)):
        parts = sorted(group, key=_worst_first)
        screen.gap()
        screen.rows(row for part in parts[:_SLICES_OF_A_KEY] for row in _slice(part))
        if rest := parts[_SLICES_OF_A_KEY:]:
            notices.append(f"Left out: {quantity(len(rest), 'more slice')} by `{key}`. --json lists them all.")
    if not view.slices and not view.left_out:
        notices.append("No key parts the cases. Give them `slices`, such as {topic: refunds}.")
    screen.gap()
    whole = {name: interval_phrases.stated(found) for name, found in view.intervals.items() if name == "correct"}
    screen.line(("All cases", "bold"), indent=2)
    screen.rows((whole | interval_phrases.further(view.intervals, view.terminals)).items())
    screen.notices(notices)
    if wrong := next((part.not_correct for part in sorted(view.slices, key=_worst_first) if part.not_correct), None):
        screen.next(phrases.show_command(view.run.name, wrong[0]))


def _worst_first(part: Slice) -> tuple[bool, float]:
    correct = part.metrics["correct"]
    return part.state is not State.FAIL, correct.n / correct.of if correct.of else -1


def _slice(part: Slice) -> Iterator[Sequence[Cell]]:
    lines: list[Cell] = []
    if part.cases:
        interval = f"; {interval_phrases.bounds(found)}" if (found := part.intervals.get("correct")) else ""
        interval += f" by {found.by}" if found and found.by else ""
        lines.append(f"correct: {interval_phrases.counted(part.metrics['correct'], part.terminals)}{interval}")
    if part.state:
        lines.append((interval_phrases.slice_state(part), state(part.state)[1]))
    if part.not_correct:
        critical = part.terminals[CaseStatus.CRITICAL_WRONG]
        lines.append(f"not correct{f' ({critical} critical)' * bool(critical)}: {phrases.some(part.not_correct, 5)}")
    return (((part.name * (n == 0), "bold"), line) for n, line in enumerate(lines))


@draw.register
def _cost(view: CostView, screen: Screen) -> None:
    title = "Cost" if view.complete else "Cost, as far as it was recorded"
    screen.line((title, "bold"), f"{view.run.name} ({phrases.origin(view.run)})")
    screen.gap()
    parts = (("outputs", view.outputs, ""), ("judge", view.judge, ""), ("experts", view.reviews, " minutes"))
    screen.rows((label, _spent(part, unit)) for label, part, unit in parts)
    bills = {
        "the run": view.cost,
        f"per correct case ({view.correct})": view.per_correct,
        f"per critical caught ({view.critical})": view.per_critical,
    }
    screen.gap()
    screen.rows((label, _bill(bill, view) if bill else "there is none") for label, bill in bills.items())
    unpriced = view.hourly_rate is None and view.reviews.recorded
    screen.notices(view.notices + ["--hourly-rate turns the experts' minutes into money."] * bool(unpriced))


def _spent(part: Spent, unit: str) -> str:
    known = [f"{_amount(part.amount or 0)}{unit} for {quantity(part.recorded, part.unit)}"] * bool(part.recorded)
    unknown = [f"not recorded for {quantity(part.unrecorded, part.unit)}"] * bool(part.unrecorded)
    return "; ".join(known + unknown) or f"no {part.unit}s"


def _bill(bill: RunCost, view: CostView) -> str:
    def figure(amount: float | None, partly: object, unit: str = "") -> str:
        return "not recorded" if amount is None else f"{'at least ' * bool(partly)}{_amount(amount)}{unit}"

    machine = figure(bill.machine, view.outputs.unrecorded or view.judge.unrecorded or view.retried)
    experts = figure(bill.expert_minutes, view.reviews.unrecorded, " minutes")
    money = f" ({_amount(bill.expert)})" if bill.expert else ""
    total = f"; in all {figure(bill.total, not view.complete)}" * (bill.total is not None)
    return f"machine {machine}; experts {experts}{money}{total}"


def _amount(amount: float) -> str:
    """A small cost keeps its digits."""
    return f"{amount:,.2f}".removesuffix(".00") if amount >= 1 else f"{Decimal(f'{amount:.3g}'):f}"


@draw.register
def _trend(view: TrendView, screen: Screen) -> None:
    if not view.suites:
        screen.line("There is no whole run yet.")
    for suite, points in view.suites.items():
        screen.heading(suite, ("correct cases, each run under its own ruleset", ""))
        rows = [("run", "day", "correct", "95% interval", "change"), *map(_point, points)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row, point in zip(rows, [None, *points], strict=True):
            if point and point.changed:
                screen.line(_seam(point), indent=2)
            screen.line(*map(str.ljust, row[:-1], widths), row[-1], indent=2, wrap=False)
    notices = [f"{run} is left out: {why}." for run, why in view.left_out.items()]
    if any(point.changed and not point.bridge for points in view.suites.values() for point in points):
        notices.append("To bridge a break, run the earlier answers again: `evalgate run` with --from or --outputs.")
        notices.append("`evalgate ablation RUN RUN` splits a step into the system's change and the measurement's.")
    screen.notices(notices)


def _seam(point: Point) -> Cell:
    changed = f"the {' and '.join(point.changed)} changed"
    if not (bridge := point.bridge):
        return f"-- break: {changed}, so the figures do not compare", "yellow"
    return (
        f"-- bridged: {changed}, by {interval_phrases.points(bridge.shift)} ({bridge.before} → {bridge.after})",
        "dim",
    )


def _point(point: Point) -> tuple[str, ...]:
    critical = point.terminals[CaseStatus.CRITICAL_WRONG]
    notes = [] if point.change is None else [interval_phrases.points(point.change)]
    notes += [f"replays {point.replays}"] * bool(point.replays) + [f"{critical} critical"] * bool(critical)
    notes += [f"{point.terminals[CaseStatus.EXCLUDED]} excluded"] * bool(point.terminals[CaseStatus.EXCLUDED])
    correct = str(point.metrics["correct"]).replace(" cases", "").replace(" case", "")
    return point.run, point.created[:10], correct, interval_phrases.bounds(point.intervals["correct"]), ", ".join(notes)
