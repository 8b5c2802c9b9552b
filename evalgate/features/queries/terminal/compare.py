"""Draws the result of `compare` in a terminal: the regressed and fixed cases, and what else differs."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, format_main_finding
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.views.compare import CaseChange, CompareView
from evalgate.shared import interval_phrases, phrases

_MAX_CASES = 30


def correct_rate_rows(view: CompareView) -> list[Sequence[Cell]]:
    """Return rows with the share of correct cases in the baseline and in the candidate, and with their difference."""
    shares = [
        phrases.format_rates(view.metrics[run], view.terminals[run])["correct"] for run in ("baseline", "candidate")
    ]
    rows: list[Sequence[Cell]] = [("correct", " → ".join(shares))]
    if view.difference:
        rows.append(("difference", interval_phrases.format_difference(view.difference)))
    return rows


@draw.register
def _draw_comparison(view: CompareView, screen: Screen) -> None:
    baseline = view.baseline.name
    candidate = view.candidate.name
    summary = f"{len(view.regressed)} regressed, {compare_phrases.format_fixed_count(view)}"
    style = "bold red" if view.regressed else "bold"
    screen.line((summary, style), f"{candidate} against {baseline} ({phrases.format_origin(view.candidate)})")
    for change in view.changes[:_MAX_CASES]:
        _draw_change(change, screen)

    rows: list[Sequence[Cell]] = []
    if len(view.changes) > _MAX_CASES:
        rows.append(("also moved", phrases.list_some([change.case for change in view.changes[_MAX_CASES:]])))
    screen.gap()
    screen.rows([*rows, *correct_rate_rows(view), *compare_phrases.comparison_notes(view)])
    if view.regressed:
        screen.next_commands(phrases.format_show_command(candidate, view.regressed[0], baseline))
    else:
        screen.next_commands(phrases.format_command("gate", candidate, "--baseline", baseline))


def _draw_change(change: CaseChange, screen: Screen) -> None:
    """Draw one case that moved, with the worst finding that it lost if fixed, or gained if regressed."""
    fixed = change.after.correct
    move = status_cell("fixed" if fixed else "regressed")
    screen.gap()
    screen.line(move, (change.case, "bold"), f"{change.before} → {change.after}", indent=2)
    finding = format_main_finding(change.cleared if fixed else change.gained)
    if finding:
        screen.line(f"was {finding}" if fixed else finding, indent=4)
