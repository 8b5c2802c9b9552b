"""Lays out the scores by label and by field as tables of text, for the terminal and the reports alike.

Beside a baseline's scores, a figure that changed reads "80% (8/10) → 90% (9/10)". The confusion matrix is always the
candidate's. Where it would be too wide, it becomes a list of the mistakes, the most frequent first.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from evalgate.decision.figures.prediction_scores import FieldScores, LabelScores
from evalgate.model.expected_values import normalize_label
from evalgate.model.verdict import Rate, format_count, format_percent

T = TypeVar("T")

MAX_MATRIX_WIDTH = 120
"""The most characters across a confusion matrix in a report."""
_COLUMN_GAP = 2
_ABSENT = "n/a"


class ScoreTable(NamedTuple):
    """A table with a sentence that introduces it. The first cell of each row names the row."""

    caption: str
    header: list[str]
    rows: list[list[str]]


def build_label_tables(
    scores: LabelScores | None, baseline: LabelScores | None = None, max_width: int = MAX_MATRIX_WIDTH
) -> list[ScoreTable]:
    """Return a table of each label's scores, the worst first, and one of what was taken for what."""
    if not scores:
        return []
    before = {normalize_label(score.label): score for score in baseline.by_label} if baseline else {}
    after = {normalize_label(score.label): score for score in sorted(scores.by_label, key=lambda score: score.f1)}
    rows = []
    for label in after | before:
        spelling = after[label].label if label in after else before[label].label
        precision = _format_change(before, after, label, lambda score: _format_rate(score.precision))
        recall = _format_change(before, after, label, lambda score: _format_rate(score.recall))
        f1 = _format_change(before, after, label, lambda score: format_percent(score.f1))
        rows.append([spelling, precision, recall, f1])

    caption = f"The label is right in {scores.accuracy}, and the macro F1 is {format_percent(scores.macro_f1)}."
    if baseline:
        caption += f" In the baseline: {baseline.accuracy}, and {format_percent(baseline.macro_f1)}."
    caption += "".join(_describe_gaps(scores, baseline, "label"))
    tables = [ScoreTable(caption, ["Label", "Precision", "Recall", "F1"], rows)]
    confusion = _build_confusion_matrix(scores)
    if _measure_width(confusion) > max_width:
        confusion = _list_mistakes(confusion)
    return [*tables, confusion] if confusion.rows else tables


def build_field_tables(scores: FieldScores | None, baseline: FieldScores | None = None) -> list[ScoreTable]:
    """Return a table of each field's accuracy, the worst first."""
    if not scores:
        return []
    before = {score.field: score.accuracy for score in baseline.by_field} if baseline else {}
    worst_first = sorted(scores.by_field, key=lambda score: score.accuracy.n / score.accuracy.of)
    after = {score.field: score.accuracy for score in worst_first}
    rows = [[name, _format_change(before, after, name, _format_rate)] for name in after | before]
    caption = f"Every field is right in {scores.accuracy}."
    if baseline:
        caption += f" In the baseline: {baseline.accuracy}."
    caption += "".join(_describe_gaps(scores, baseline, "fields"))
    return [ScoreTable(caption, ["Field", "Accuracy"], rows)]


def build_tables_by_run(
    labels: Mapping[str, LabelScores | None], fields: Mapping[str, FieldScores | None]
) -> list[ScoreTable]:
    """Return a table of each label's F1 and one of each field's accuracy, with a column for each named run."""
    f1_by_run: dict[str, dict[str, str]] = {run: {} for run in labels}
    accuracy_by_run: dict[str, dict[str, str]] = {run: {} for run in fields}
    for run, label_scores in labels.items():
        if label_scores:
            f1_by_run[run] = {"(macro)": format_percent(label_scores.macro_f1)}
            f1_by_run[run] |= {normalize_label(one.label): format_percent(one.f1) for one in label_scores.by_label}
    for run, field_scores in fields.items():
        if field_scores:
            accuracy_by_run[run] = {"(every field)": _format_rate(field_scores.accuracy)}
            accuracy_by_run[run] |= {one.field: _format_rate(one.accuracy) for one in field_scores.by_field}
    tables = [
        _join_columns(f"F1 by label.{_describe_unanswered(labels)}", "Label", f1_by_run),
        _join_columns(f"Accuracy by field.{_describe_unanswered(fields)}", "Field", accuracy_by_run),
    ]
    return [table for table in tables if table.rows]


def _join_columns(caption: str, row_title: str, cells_by_run: dict[str, dict[str, str]]) -> ScoreTable:
    names = dict.fromkeys(name for cells in cells_by_run.values() for name in cells)
    rows = [[name, *(cells.get(name, _ABSENT) for cells in cells_by_run.values())] for name in names]
    return ScoreTable(caption, [row_title, *cells_by_run], rows)


def _describe_unanswered(scores_by_run: Mapping[str, LabelScores | FieldScores | None]) -> str:
    """Return a sentence, with a space before it, on each run's unanswered cases, or "" if there are none."""
    counts = [f"{scores.unanswered} in {run}" for run, scores in scores_by_run.items() if scores and scores.unanswered]
    return f" Unanswered cases count as missed: {', '.join(counts)}." if counts else ""


def _describe_gaps(
    scores: LabelScores | FieldScores, baseline: LabelScores | FieldScores | None, noun: str
) -> Iterator[str]:
    """Yield a sentence, with a space before it, for the unanswered cases and for those outside the figures."""
    if scores.unanswered or (baseline and baseline.unanswered):
        in_baseline = f" ({baseline.unanswered} in the baseline)" if baseline else ""
        yield f" No {noun} could be read in {format_count(scores.unanswered, 'case')}{in_baseline}, counted as missed."
    if scores.not_applicable:
        yield f" Left out: {format_count(scores.not_applicable, 'case')} with no {noun} to check."


def _build_confusion_matrix(scores: LabelScores) -> ScoreTable:
    """Return the matrix, with a column for other answers and one for unanswered cases if there are any."""
    header = ["Expected", *(score.label for score in scores.by_label)]
    has_other = any(score.other for score in scores.by_label)
    if has_other:
        header.append("(other)")
    if scores.unanswered:
        header.append("(none)")
    rows = []
    for score in scores.by_label:
        counts = list(score.confusion)
        if has_other:
            counts.append(score.other)
        if scores.unanswered:
            counts.append(score.unanswered)
        rows.append([score.label, *map(str, counts)])
    return ScoreTable("Confusion matrix: a row is the expected label, and a column is the one given.", header, rows)


def _list_mistakes(matrix: ScoreTable) -> ScoreTable:
    """Return the cells of a confusion matrix that are off its diagonal and not zero."""
    rows = []
    for row_index, (expected, *counts) in enumerate(matrix.rows):
        for column_index, count in enumerate(counts):
            if column_index != row_index and count != "0":
                rows.append([expected, matrix.header[column_index + 1], count])
    rows.sort(key=lambda row: -int(row[2]))
    return ScoreTable("Confusions, the most frequent first.", ["Expected", "Given", "Cases"], rows)


def _measure_width(table: ScoreTable) -> int:
    return sum(max(map(len, column)) + _COLUMN_GAP for column in zip(table.header, *table.rows, strict=True))


def _format_change(before: Mapping[str, T], after: Mapping[str, T], key: str, format_figure: Callable[[T], str]) -> str:
    """Return the candidate's figure, after the baseline's if there is a baseline and its figure differs."""
    new = format_figure(after[key]) if key in after else _ABSENT
    old = format_figure(before[key]) if key in before else _ABSENT
    return f"{old} → {new}" if before and old != new else new


def _format_rate(rate: Rate) -> str:
    return f"{format_percent(rate.n / rate.of)} ({rate.n}/{rate.of})" if rate.of else f"{_ABSENT} (0/0)"
