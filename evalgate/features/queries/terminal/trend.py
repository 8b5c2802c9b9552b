"""Draws the result of `trend` in a terminal: a table of each suite's runs, with their shares of correct cases.

A line between two rows marks where the cases, the ruleset or the sources changed. That is a break, unless it is
bridged: the same answers were graded on both sides, which shows how far the change alone shifted the figure.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.figures.trend import TrendPoint
from evalgate.features.queries.views.trend import TrendView
from evalgate.model.verdict import CaseStatus
from evalgate.shared import interval_phrases

_HEADER = ["run", "day", "correct", "95% interval", "change"]


@draw.register
def _draw_trend(view: TrendView, screen: Screen) -> None:
    if not view.suites:
        screen.line("There is no run of the whole suite yet.")
    has_break = False
    for suite, points in view.suites.items():
        screen.heading(suite, ("correct cases, each run under its own ruleset", ""))
        _draw_table(points, screen)
        if any(point.changed and not point.bridge for point in points):
            has_break = True
    notices = [f"{run} is left out: {reason}." for run, reason in view.left_out.items()]
    if any(point.provisional for points in view.suites.values() for point in points):
        notices.append("The judge cleared some cases. It is provisional and was not compared with experts.")
    if has_break:
        notices.append(
            "To compare across a break, run the earlier answers again: `evalgate run` with --from or --outputs."
        )
        notices.append("`evalgate ablation RUN RUN` splits a step into the system's change and the measurement's.")
    screen.notices(notices)


def _draw_table(points: list[TrendPoint], screen: Screen) -> None:
    """Draw a row for each run. The columns are aligned here, since lines of another shape come between the rows."""
    rows = [_point_row(point) for point in points]
    widths = [max(len(cell) for cell in column) for column in zip(_HEADER, *rows, strict=True)]

    def draw_row(row: list[str]) -> None:
        padded = [cell.ljust(width) for cell, width in zip(row[:-1], widths, strict=False)]
        screen.line(*padded, row[-1], indent=2, wrap=False)

    draw_row(_HEADER)
    for point, row in zip(points, rows, strict=True):
        if point.changed:
            screen.line(_describe_measurement_change(point), indent=2)
        draw_row(row)


def _describe_measurement_change(point: TrendPoint) -> Cell:
    changed = f"the {' and '.join(point.changed)} changed"
    bridge = point.bridge
    if not bridge:
        return f"-- break: {changed}, so the figures cannot be compared", "yellow"
    shift = interval_phrases.format_points(bridge.shift)
    return f"-- bridged: {changed}, which moved the same answers by {shift} ({bridge.before} → {bridge.after})", "dim"


def _point_row(point: TrendPoint) -> list[str]:
    critical = point.terminals[CaseStatus.CRITICAL_WRONG]
    excluded = point.terminals[CaseStatus.EXCLUDED]
    notes = []
    if point.change is not None:
        notes.append(interval_phrases.format_points(point.change))
    if point.replays:
        notes.append(f"replays {point.replays}")
    if critical:
        notes.append(f"{critical} critical")
    if excluded:
        notes.append(f"{excluded} excluded")
    if point.provisional:
        notes.append(f"{point.provisional} provisional")
    day = point.created[: len("YYYY-MM-DD")]
    correct = str(point.metrics["correct"]).replace(" cases", "").replace(" case", "")
    return [point.run, day, correct, interval_phrases.format_bounds(point.intervals["correct"]), ", ".join(notes)]
