"""Renders the result of `compare` as a Markdown file: each run's figures, and the answers in which the runs differ."""

from collections.abc import Iterator

from evalgate.features.queries import side_by_side_phrases
from evalgate.features.queries.compare_markdown import render_comparison
from evalgate.features.queries.views.pair import PairView
from evalgate.features.queries.views.side_by_side import CaseAnswers, RunAnswer, SideBySideView
from evalgate.model.verdict import format_count
from evalgate.report.markdown.score_sections import render_score_tables
from evalgate.shared.markdown import escape_markdown, table


def render(view: SideBySideView) -> bytes:
    """Return the content of the Markdown file."""
    return "\n\n".join(_render_blocks(view)).encode() + b"\n"


def _render_blocks(view: SideBySideView) -> Iterator[str]:
    names = [figures.run.name for figures in view.runs]
    yield f"# Comparison of {escape_markdown(', '.join(names))}"
    for notice in view.notices:
        yield f"> {escape_markdown(notice)}"
    for header, *rows in side_by_side_phrases.build_tables(view):
        yield table([title[0].upper() + title[1:] for title in header], rows)
    yield from render_score_tables(side_by_side_phrases.build_score_tables(view.runs))
    if isinstance(view, PairView):
        yield from render_comparison(view)

    yield "## Changed answers"
    yield side_by_side_phrases.format_changed_count(view)
    if view.answers:
        yield table(("Case", "Question", *names), map(_format_case_row, view.answers))
    left_out = len(view.changed) - len(view.answers)
    if left_out:
        yield f"Left out: {format_count(left_out, 'more case')}. `--json` names them all."


def _format_case_row(case: CaseAnswers) -> list[str]:
    return [f"{case.case} (edited)" if case.edited else case.case, case.question, *map(_format_answer, case.runs)]


def _format_answer(answer: RunAnswer) -> str:
    """Return a run's status in a case, and then its answer or a remark in its place."""
    text = side_by_side_phrases.format_stand_in(answer) or answer.answer or ""
    return f"{answer.terminal}: {text}" if answer.terminal else text
