"""Draws the result of `compare` in a terminal: the regressed and fixed cases, and what else differs."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, main_finding
from evalgate.console.screen import Cell, Screen, state
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.views.compare import Change, CompareView
from evalgate.shared import interval_phrases, phrases

_MAX_CASES = 30


def before_and_after(view: CompareView) -> list[Sequence[Cell]]:
    """Return rows with the share of correct cases in the baseline and in the candidate, and with their difference."""
    shares = [phrases.rates(view.metrics[run], view.terminals[run])["correct"] for run in ("baseline", "candidate")]
    rows: list[Sequence[Cell]] = [("correct", " → ".join(shares))]
    if view.difference:
        rows.append(("difference", interval_phrases.difference(view.difference)))
    return rows


@draw.register
def _draw_comparison(view: CompareView, screen: Screen) -> None:
    baseline = view.baseline.name
    candidate = view.candidate.name
    summary = f"{len(view.regressed)} regressed, {compare_phrases.format_fixed_count(view)}"
    style = "bold red" if view.regressed else "bold"
    screen.line((summary, style), f"{candidate} against {baseline} ({phrases.origin(view.candidate)})")
    for change in view.changes[:_MAX_CASES]:
        _draw_change(change, screen)

    rows: list[Sequence[Cell]] = []
    if len(view.changes) > _MAX_CASES:
        rows.append(("also moved", phrases.some([change.case for change in view.changes[_MAX_CASES:]])))
    screen.gap()
    screen.rows([*rows, *before_and_after(view), *compare_phrases.comparison_notes(view)])
    if view.regressed:
        screen.next(phrases.show_command(candidate, view.regressed[0], baseline))
    else:
        screen.next(phrases.command("gate", candidate, "--baseline", baseline))


def _draw_change(change: Change, screen: Screen) -> None:
    """Draw one case that moved, with the worst finding that it lost if fixed, or gained if regressed."""
    fixed = change.after.correct
    move = state("fixed" if fixed else "regressed")
    screen.gap()
    screen.line(move, (change.case, "bold"), f"{change.before} → {change.after}", indent=2)
    finding = main_finding(change.cleared if fixed else change.gained)
    if finding:
        screen.line(f"was {finding}" if fixed else finding, indent=4)
