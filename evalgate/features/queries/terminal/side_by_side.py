"""Draws the result of `compare` for more than two runs in a terminal: their figures, and where their answers differ."""

from collections.abc import Sequence

from evalgate.console.drawing import draw
from evalgate.console.score_tables import draw_score_tables
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.features.queries import side_by_side_phrases
from evalgate.features.queries.excerpts import cut_around_difference, shorten
from evalgate.features.queries.views.side_by_side import CaseAnswers, SideBySideView
from evalgate.shared import phrases

MAX_CHANGED_CASES = 10
_EXCERPT_LENGTH = 140
_QUESTION_LENGTH = 70


@draw.register
def _draw_side_by_side(view: SideBySideView, screen: Screen) -> None:
    screen.line((f"{len(view.runs)} runs", "bold"), f"suite {view.runs[0].run.suite}")
    for header, *rows in side_by_side_phrases.build_tables(view):
        screen.gap()
        screen.rows([[(title, "dim") for title in header], *rows])
    draw_score_tables(side_by_side_phrases.build_score_tables(view.runs), screen)

    screen.heading(side_by_side_phrases.format_changed_count(view))
    for case in view.answers[:MAX_CHANGED_CASES]:
        screen.gap()
        screen.line((case.case, "bold"), shorten(_to_one_line(case.question), _QUESTION_LENGTH), indent=2)
        excerpts = format_excerpts(case)
        answer_rows: list[Sequence[Cell]] = [
            (answer.run, status_cell(answer.terminal or ""), excerpt)
            for answer, excerpt in zip(case.runs, excerpts, strict=True)
        ]
        screen.rows(answer_rows, indent=4)
    if len(view.changed) > MAX_CHANGED_CASES:
        screen.gap()
        screen.rows([("also differ", phrases.list_some(view.changed[MAX_CHANGED_CASES:]))])
    screen.notices(view.notices)
    if not view.report:
        names = [figures.run.name for figures in view.runs]
        screen.next_commands(phrases.format_command("compare", *names, "-o", "compare.html"))
    draw_report_path(view, screen)


def draw_report_path(view: SideBySideView, screen: Screen) -> None:
    """Say which file was written, if one was."""
    if view.report:
        screen.gap()
        screen.line(("Wrote", "bold"), view.report, wrap=False)


def format_excerpts(case: CaseAnswers) -> list[Cell]:
    """Return each run's answer to a case as a short line, or a remark in its place."""
    lines = {answer.answer: _to_one_line(answer.answer) for answer in case.runs if answer.answer}
    excerpts = dict(zip(lines, cut_around_difference(list(lines.values()), _EXCERPT_LENGTH), strict=True))
    only_spacing_differs = len(lines) > 1 and len(set(lines.values())) == 1
    cells: list[Cell] = []
    for answer in case.runs:
        if not answer.answer or answer.same_as:
            cells.append((side_by_side_phrases.format_stand_in(answer), "dim"))
        elif only_spacing_differs and answer.answer != next(iter(lines)):
            cells.append(("(only the spacing differs)", "dim"))
        else:
            cells.append(excerpts[answer.answer])
    return cells


def _to_one_line(text: str) -> str:
    return " ".join(text.split())
