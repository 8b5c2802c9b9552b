"""`compare`."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, main_finding
from evalgate.console.screen import Cell, Screen, state
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.views.compare import CompareView
from evalgate.shared import interval_phrases, phrases

_CASES_IN_A_LIST = 30


@draw.register
def _compare(view: CompareView, screen: Screen) -> None:
    old, new = view.baseline.name, view.candidate.name
    summary = f"{len(view.regressed)} regressed, {len(view.fixed)} fixed"
    summary += f" by the system and {len(view.measurement.fixed)} by measurement" * bool(view.measurement.fixed)
    screen.line(
        (summary, "bold red" if view.regressed else "bold"), f"{new} against {old} ({phrases.origin(view.candidate)})"
    )
    for change in view.changes[:_CASES_IN_A_LIST]:
        move = "fixed" if change.after.correct else "regressed"
        screen.gap()
        screen.line(state(move), (change.case, "bold"), f"{change.before} → {change.after}", indent=2)
        if why := main_finding(change.cleared if change.after.correct else change.gained):
            screen.line("was " * change.after.correct + why, indent=4)
    screen.gap()
    rest = [change.case for change in view.changes[_CASES_IN_A_LIST:]]
    more = [("also moved", phrases.some(rest))] * bool(rest)
    screen.rows([*more, *before_and_after(view), *compare_phrases.comparison_notes(view)])
    screen.next(
        phrases.show_command(new, view.regressed[0], old)
        if view.regressed
        else phrases.command("gate", new, "--baseline", old)
    )


def before_and_after(view: CompareView) -> list[Sequence[Cell]]:
    sides = " → ".join(phrases.rates(view.metrics[side], view.terminals[side])["correct"] for side in view.metrics)
    return [
        ("correct", sides),
        *([("difference", interval_phrases.difference(view.difference))] if view.difference else []),
    ]
