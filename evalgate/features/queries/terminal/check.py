"""Draws the result of `check` in a terminal: the cases with findings, how often each check applied, and the rates."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, measure_rows, summary_rows
from evalgate.console.score_tables import MAX_TABLE_WIDTH, draw_score_tables
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.decision.figures.coverage import CheckCoverage
from evalgate.features.queries.views.check import CheckView
from evalgate.model.verdict import format_count
from evalgate.shared import phrases
from evalgate.shared.prediction_tables import build_field_tables, build_label_tables
from evalgate.shared.views import CaseView

_MAX_CASES = 30
_MAX_FINDINGS_PER_CASE = 4
_MAX_DISAGREEMENTS = 5


@draw.register
def _draw_check(view: CheckView, screen: Screen) -> None:
    not_correct = sum(count for status, count in view.terminals.items() if not status.correct)
    if not_correct:
        summary = (f"{not_correct} of {format_count(len(view.cases), 'case')} not correct", "bold red")
    else:
        summary = ("Every case is correct", "bold green")
    screen.line(summary, f"{view.run.name} ({phrases.format_origin(view.run)})")

    worst_first = sorted((case for case in view.cases if case.findings), key=lambda case: case.terminal.rank)
    for case in worst_first[:_MAX_CASES]:
        _draw_case(case, screen)
    screen.gap()
    if len(worst_first) > _MAX_CASES:
        screen.line(f"{len(worst_first) - _MAX_CASES} more cases have findings: --json lists them all.", indent=2)
        screen.gap()

    _draw_coverage(view.measures.coverage, screen)
    draw_score_tables(build_label_tables(view.measures.labels, max_width=MAX_TABLE_WIDTH), screen)
    draw_score_tables(build_field_tables(view.measures.fields), screen)
    screen.gap()
    disagreements = [("disagree", str(pair)) for pair in view.measures.disagreements[:_MAX_DISAGREEMENTS]]
    screen.rows(
        [*summary_rows(view.terminals, view.metrics, view.measures), *disagreements, *measure_rows(view.measures)]
    )

    notices = list(view.notices)
    if view.recorded:
        notices.append(f"Recorded in {view.recorded}")
    screen.notices(notices)
    if not_correct:
        screen.next_commands(phrases.format_show_command(view.run.name, worst_first[0].id))
    else:
        screen.next_commands(phrases.format_command("gate", view.run.name))


def _draw_case(case: CaseView, screen: Screen) -> None:
    """Draw a case's status, its id and its worst few findings."""
    screen.gap()
    screen.line(status_cell(case.terminal), (case.id, "bold"), indent=2)
    findings = phrases.finding_rows(case.findings)
    rows = [(severity, line) for severity, line, _ in findings[:_MAX_FINDINGS_PER_CASE]]
    if len(findings) > _MAX_FINDINGS_PER_CASE:
        rows.append(("", f"and {len(findings) - _MAX_FINDINGS_PER_CASE} more"))
    screen.rows(rows, indent=4)


def _draw_coverage(coverage: list[CheckCoverage], screen: Screen) -> None:
    """Draw a table of how many answers each check applied to, failed, could not decide or skipped."""
    if not coverage:
        return
    header = [(f"{title:>7}", "dim") for title in ("applied", "failed", "unknown", "skipped", "n/a")]
    rows: list[Sequence[Cell]] = [[*header, ("check", "dim")]]
    for entry in coverage:
        counts = (entry.applied, entry.failed, entry.unknown, entry.skipped, entry.not_applicable)
        rows.append([*(f"{count:7}" for count in counts), f"{entry.criterion}/{entry.check}"])
    screen.rows(rows)
