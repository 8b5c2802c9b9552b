"""Draws the result of `compare` for two runs in a terminal: the regressed and fixed cases, and the changed answers."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, format_main_finding
from evalgate.console.score_tables import MAX_TABLE_WIDTH, draw_score_tables
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.features.queries import compare_phrases, side_by_side_phrases
from evalgate.features.queries.terminal import side_by_side
from evalgate.features.queries.terminal.compare import correct_rate_rows
from evalgate.features.queries.views.compare import CaseChange
from evalgate.features.queries.views.pair import PairView
from evalgate.features.queries.views.side_by_side import CaseAnswers
from evalgate.shared import phrases

_MAX_CASES = 30


@draw.register
def _draw_comparison(view: PairView, screen: Screen) -> None:
    baseline = view.baseline.name
    candidate = view.candidate.name
    summary = f"{len(view.regressed)} regressed, {compare_phrases.format_fixed_count(view)}"
    style = "bold red" if view.regressed else "bold"
    screen.line((summary, style), f"{candidate} against {baseline} ({phrases.format_origin(view.candidate)})")
    answers = {case.case: case for case in view.answers}
    # `changed` has the worst cases first, and those are the ones that have their answers.
    positions = {case_id: position for position, case_id in enumerate(view.changed)}
    changes = sorted(view.changes, key=lambda change: positions[change.case])
    for change in changes[:_MAX_CASES]:
        _draw_change(change, screen)
        if change.case in answers:
            _draw_answers(answers[change.case], screen)
    _draw_other_changed_cases(view, screen)

    rows: list[Sequence[Cell]] = []
    if len(view.changes) > _MAX_CASES:
        rows.append(("also moved", phrases.list_some([change.case for change in changes[_MAX_CASES:]])))
    screen.gap()
    usage = [(label, " → ".join(texts)) for label, texts in side_by_side_phrases.format_usage(view.runs).items()]
    screen.rows([*rows, *correct_rate_rows(view), *usage, *compare_phrases.comparison_notes(view)])
    draw_score_tables(side_by_side_phrases.build_score_tables(view.runs, MAX_TABLE_WIDTH), screen)
    screen.notices(view.notices)
    side_by_side.draw_report_path(view, screen)
    if view.regressed:
        screen.next_commands(phrases.format_show_command(candidate, view.regressed[0], baseline))
    else:
        screen.next_commands(phrases.format_command("gate", candidate, "--baseline", baseline))


def _draw_change(change: CaseChange, screen: Screen) -> None:
    """Draw one case that moved, with the worst finding that it lost if fixed, or gained if regressed."""
    fixed = change.after.correct
    move = status_cell("fixed" if fixed else "regressed")
    screen.gap()
    screen.line(move, (change.case, "bold"), compare_phrases.describe_move(change), indent=2)
    finding = format_main_finding(change.cleared if fixed else change.gained)
    if finding:
        screen.line(f"was {finding}" if fixed else finding, indent=4)


def _draw_other_changed_cases(view: PairView, screen: Screen) -> None:
    """Draw the first of the cases that changed and are neither regressed nor fixed, and name some of the rest."""
    moved = {*view.regressed, *view.fixed}
    shown = [case for case in view.answers if case.case not in moved][: side_by_side.MAX_CHANGED_CASES]
    for case in shown:
        before, after = (answer.terminal for answer in case.runs)
        status = phrases.format_status_change(before or "", after or "")
        screen.gap()
        screen.line(status_cell("changed"), (case.case, "bold"), status, indent=2)
        _draw_answers(case, screen)
    left_out = [case_id for case_id in view.changed if case_id not in moved][len(shown) :]
    if left_out:
        screen.gap()
        screen.rows([("also changed" if shown else "changed", phrases.list_some(left_out))])


def _draw_answers(case: CaseAnswers, screen: Screen) -> None:
    before, after = side_by_side.format_excerpts(case)
    screen.rows([(("before", "dim"), before), (("after", "dim"), after)], indent=4)
