"""A report as one table: a row for the verdict, for each gate condition, and for each case."""

from collections.abc import Iterator

from evalgate.features.gate import gate_phrases
from evalgate.report.views import ReportView
from evalgate.shared import phrases
from evalgate.shared.phrases import cut
from evalgate.store.formats.sheet_writing import Column, csv_bytes

_COLUMNS = ("kind", "id", "state", "required", "automatic", "baseline", "detail", "labels", "question")
_LONGEST = 2000


def render(view: ReportView) -> bytes:
    rows = [{key: phrases.printable(cut(text, _LONGEST)) for key, text in row.items()} for row in _rows(view)]
    return csv_bytes([Column(name, 0) for name in _COLUMNS], rows)


def _rows(view: ReportView) -> Iterator[dict[str, str]]:
    about = " ".join([f"{gate_phrases.subject(view)}, on {view.at}.", *view.notices])
    verdicts = {"state": view.verdict, "automatic": view.automatic_verdict}
    yield {"kind": "verdict", "id": view.run.name, **verdicts, "detail": about}
    for condition in view.conditions:
        said = {"state": condition.state, "required": "yes" if condition.required else "no"}
        yield {"kind": "condition", "id": condition.id, **said, "detail": condition.detail}
    for case in view.cases:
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
