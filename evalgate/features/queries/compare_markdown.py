"""Renders the comparison of two runs as Markdown."""

from collections.abc import Iterator

from evalgate.features.queries import compare_phrases
from evalgate.features.queries.views.compare import CompareView
from evalgate.model.verdict import quantity
from evalgate.shared import interval_phrases, phrases
from evalgate.shared.markdown import ROWS, escaped, table


def comparison(view: CompareView, level: str = "##") -> Iterator[str]:
    yield f"{level} Against {escaped(view.baseline.name)}"
    apart = f" by the system and {len(view.measurement.fixed)} by measurement" * bool(view.measurement.fixed)
    yield f"{quantity(len(view.regressed), 'case')} regressed, and {len(view.fixed)} fixed{apart}."
    if view.difference:
        yield f"Difference in correct cases: {interval_phrases.difference(view.difference)}."
    rows = []
    for change in view.changes[:ROWS]:
        move, findings = ("fixed", change.cleared) if change.after.correct else ("regressed", change.gained)
        why = phrases.finding_line(phrases.worst_first(findings)[0]) if findings else ""
        rows.append((change.case, move, change.before, change.after, why))
    if rows:
        yield table(("Case", "Move", "Before", "After", "Finding"), rows)
    if len(view.changes) > ROWS:
        yield f"Left out: {len(view.changes) - ROWS} more. The JSON report lists all."
    if notes := compare_phrases.comparison_notes(view):
        yield "\n".join(f"- **{label}**: {escaped(note)}" for label, note in notes)
