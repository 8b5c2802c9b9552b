"""Scores a classifier by label and an extractor by field: precision, recall, F1, a confusion matrix and accuracy.

Every case that expects a label or a field is in the denominator of its recall or accuracy. One from which no label or
no fields could be read is *unanswered*: it has no output, it escalated or abstained, or the check did not run. It
counts as a miss, and its number is shown. The scores describe what the system said, so no review changes them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from evalgate.decision.run_results import RunResults
from evalgate.model.expected_values import normalize_label
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class LabelScore:
    """The scores of one label, and its row of the confusion matrix."""

    label: str
    precision: Rate
    """Of the cases that were given the label, those that expect it."""
    recall: Rate
    """Of the cases that expect the label, those that were given it."""
    f1: float
    confusion: tuple[int, ...]
    """How many of the cases that expect the label were given each label, in the order of `by_label`."""
    other: int
    """How many were given something that no case expects."""
    unanswered: int


@dataclass(frozen=True, slots=True)
class LabelScores:
    """How well a run's answers match the labels that its cases expect."""

    accuracy: Rate
    macro_f1: float
    """The mean of the labels' F1, in which a rare label counts as much as a common one."""
    unanswered: int
    not_applicable: int
    """The number of cases that are not checked for a label, and so are in none of these figures."""
    by_label: list[LabelScore]


@dataclass(frozen=True, slots=True)
class FieldScore:
    """The accuracy of one field."""

    field: str
    accuracy: Rate
    """Of the cases that expect the field, those that have it right."""
    unanswered: int


@dataclass(frozen=True, slots=True)
class FieldScores:
    """How well a run's answers match the fields that its cases expect."""

    accuracy: Rate
    """The cases in which every field is right."""
    unanswered: int
    not_applicable: int
    """The number of cases that are not checked for fields, and so are in none of these figures."""
    by_field: list[FieldScore]


def score_labels(results: RunResults) -> LabelScores | None:
    """Return a run's scores by label, or None if no case's label is checked."""
    counts = Counter(case.label_prediction for case in results.cases.values() if case.label_prediction)
    if not counts:
        return None
    spellings: dict[str, str] = {}
    rows: dict[str, Counter[str | None]] = defaultdict(Counter)
    given_counts = Counter[str | None]()
    for prediction, count in counts.items():
        label = normalize_label(prediction.expected)
        spellings[label] = min(prediction.expected, spellings.get(label, prediction.expected))
        rows[label][prediction.given] += count
        given_counts[prediction.given] += count

    labels = sorted(rows)
    by_label = []
    for label in labels:
        row = rows[label]
        precision = Rate(row[label], given_counts[label], "case")
        recall = Rate(row[label], row.total(), "case")
        f1 = f1_as_rate(precision, recall)
        confusion = tuple(row[given] for given in labels)
        other = row.total() - sum(confusion) - row[None]
        by_label.append(LabelScore(spellings[label], precision, recall, f1.n / f1.of, confusion, other, row[None]))
    return LabelScores(
        accuracy=Rate(sum(score.recall.n for score in by_label), counts.total(), "case"),
        macro_f1=sum(score.f1 for score in by_label) / len(by_label),
        unanswered=given_counts[None],
        not_applicable=len(results.cases) - counts.total(),
        by_label=by_label,
    )


def f1_as_rate(precision: Rate, recall: Rate) -> Rate:
    """Return F1 as a ratio of whole numbers, which can be compared with a minimum exactly."""
    return Rate(2 * recall.n, precision.of + recall.of, "case")


def score_fields(results: RunResults) -> FieldScores | None:
    """Return a run's accuracy by field, or None if no case's fields are checked."""
    applicable = [case.fields_prediction for case in results.cases.values() if case.fields_prediction]
    if not applicable:
        return None
    unanswered = [prediction for prediction in applicable if prediction.wrong is None]
    expected_counts = _count_names(prediction.expected for prediction in applicable)
    unanswered_counts = _count_names(prediction.expected for prediction in unanswered)
    wrong_counts = _count_names(prediction.wrong or () for prediction in applicable)
    by_field = []
    for name, total in sorted(expected_counts.items()):
        right = total - wrong_counts[name] - unanswered_counts[name]
        by_field.append(FieldScore(name, Rate(right, total, "case"), unanswered_counts[name]))
    return FieldScores(
        accuracy=Rate(sum(prediction.wrong == () for prediction in applicable), len(applicable), "case"),
        unanswered=len(unanswered),
        not_applicable=len(results.cases) - len(applicable),
        by_field=by_field,
    )


def _count_names(names_by_case: Iterable[tuple[str, ...]]) -> Counter[str]:
    return Counter(name for names in names_by_case for name in set(names))
