"""Renders a report as one CSV table, with a row for the verdict, for each gate condition and for each case."""

from collections.abc import Iterable, Iterator

from evalgate.features.gate import gate_phrases
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import phrases
from evalgate.shared.phrases import truncate
from evalgate.store.formats.sheet_writing import stream_csv

_COLUMNS = ("kind", "id", "state", "required", "automatic", "baseline", "detail", "labels", "question")
"""`state` is the result after review, and `automatic` the result without any review."""
_MAX_CELL_LENGTH = 2000


def render(view: ReportView) -> bytes:
    """Return the content of the CSV file, with the cases that the view lists."""
    return b"".join(stream(view, view.cases))


def stream(view: ReportView, cases: Iterable[CaseRow]) -> Iterator[bytes]:
    """Yield the CSV file a row at a time. Long cells are cut short, and control characters are made visible."""
    body = ([_clean_cell(row.get(column, "")) for column in _COLUMNS] for row in _build_rows(view, cases))
    return stream_csv(_COLUMNS, body)


def _clean_cell(text: str) -> str:
    return phrases.printable(truncate(text, _MAX_CELL_LENGTH))


def _build_rows(view: ReportView, cases: Iterable[CaseRow]) -> Iterator[dict[str, str]]:
    """Yield each row as its cells by column, without the columns that do not apply to its kind."""
    yield {
        "kind": "verdict",
        "id": view.run.name,
        "state": view.verdict,
        "automatic": view.automatic_verdict,
        "detail": " ".join([f"{gate_phrases.format_subject(view)}, on {view.at}.", *view.notices]),
    }
    for condition in view.conditions:
        yield {
            "kind": "condition",
            "id": condition.id,
            "state": condition.state,
            "required": "yes" if condition.required else "no",
            "detail": condition.detail,
        }
    for case in cases:
        yield {
            "kind": "case",
            "id": case.id,
            "state": case.terminal,
            "automatic": case.automatic_terminal,
            "baseline": case.baseline_terminal or "",
            "detail": "\n".join(line for _, line, _ in phrases.finding_rows(case.findings)),
            "labels": "; ".join(case.labels),
            "question": case.question,
        }
