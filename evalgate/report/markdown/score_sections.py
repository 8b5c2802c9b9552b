"""Renders the Markdown report's sections on the scores by label and by field. A suite without them has neither."""

from collections.abc import Iterator

from evalgate.report.views import ReportView
from evalgate.shared.markdown import escape_markdown, truncated_table
from evalgate.shared.prediction_tables import ScoreTable, build_field_tables, build_label_tables


def render_score_sections(view: ReportView) -> Iterator[str]:
    """Yield the blocks of both sections, with the baseline's scores if there is a baseline."""
    if not view.measures:
        return
    baseline_labels = view.comparison.labels.get("baseline") if view.comparison else None
    baseline_fields = view.comparison.fields.get("baseline") if view.comparison else None
    sections = {
        "Labels": build_label_tables(view.measures.labels, baseline_labels),
        "Fields": build_field_tables(view.measures.fields, baseline_fields),
    }
    for title, tables in sections.items():
        if tables:
            yield f"## {title}"
        yield from render_score_tables(tables)


def render_score_tables(tables: list[ScoreTable]) -> Iterator[str]:
    """Yield each table after its caption."""
    for table in tables:
        yield escape_markdown(table.caption)
        yield from truncated_table(table.header, table.rows)
