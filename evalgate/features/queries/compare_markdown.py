"""Renders the comparison of two runs as a section of Markdown, for the report and for the gate's summary."""

from collections.abc import Iterator

from evalgate.features.queries import compare_phrases
from evalgate.features.queries.views.compare import CaseChange, CompareView
from evalgate.model.verdict import format_count
from evalgate.shared import interval_phrases, phrases
from evalgate.shared.markdown import MAX_ROWS, escape_markdown, table


def render_comparison(view: CompareView, level: str = "##") -> Iterator[str]:
    """Yield the section's blocks: a heading, a summary, a table of the cases that moved, and further notes.

    `level` starts the heading, as in "##".
    """
    yield f"{level} Against {escape_markdown(view.baseline.name)}"
    yield f"{format_count(len(view.regressed), 'case')} regressed, and {compare_phrases.format_fixed_count(view)}."
    if view.difference:
        yield f"Difference in correct cases: {interval_phrases.format_difference(view.difference)}."
    # Each direction has its own limit, so that many regressions never hide the fixes.
    moves = {
        "regressed": [change for change in view.changes if not change.after.correct],
        "fixed": [change for change in view.changes if change.after.correct],
    }
    if view.changes:
        rows = [_change_row(change) for changes in moves.values() for change in changes[:MAX_ROWS]]
        yield table(("Case", "Move", "Before", "After", "Finding"), rows)
    for move, changes in moves.items():
        if len(changes) > MAX_ROWS:
            yield f"Left out: {len(changes) - MAX_ROWS} more {move}. The JSON report lists all."
    notes = compare_phrases.comparison_notes(view)
    if notes:
        yield "\n".join(f"- **{label}**: {escape_markdown(note)}" for label, note in notes)


def _change_row(change: CaseChange) -> list[str]:
    """Return the table's row for one case, with the worst finding that it lost if fixed, or gained if regressed."""
    move = "fixed" if change.after.correct else "regressed"
    reason = compare_phrases.explain_move(change)
    return [change.case, move, phrases.format_status(change.before), phrases.format_status(change.after), reason]
