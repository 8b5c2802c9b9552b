"""Declares the gate's `labels` and `fields` conditions: each label or field reaches the minimums that it is given.

They apply only where the ruleset has `gate.labels` or `gate.fields`. A name that no case is checked for cannot be
measured, so a misspelling never passes. Unanswered cases count as misses, and the detail says how many there are.
"""

from collections.abc import Iterator

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility, join_first
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.figures.prediction_scores import FieldScore, LabelScore, f1_as_rate, score_fields, score_labels
from evalgate.decision.run_results import RunResults
from evalgate.model.errors import suggest_known_word
from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK, LabelMinimums, normalize_label
from evalgate.model.verdict import MEASURED_STATES_WORST_FIRST, ConditionState, Rate, format_count, format_percent

_MAX_MINIMUMS_SHOWN = 5


def _measure_labels(facts: GateFacts) -> Measurement | None:
    minimums_by_label = facts.run.ruleset.gate.labels
    if not minimums_by_label:
        return None
    scores = score_labels(facts.run)
    by_label = {normalize_label(score.label): score for score in scores.by_label} if scores else {}
    measurements: list[Measurement] = []
    for label, minimums in sorted(minimums_by_label.items()):
        score = by_label.get(normalize_label(label))
        if score:
            measurements += _check_label(facts.run, score, minimums)
        else:
            measurements.append(_report_unknown_name("label", label, list(by_label), LABEL_CHECK))
    return _combine(measurements, scores.unanswered if scores else 0)


def _check_label(run: RunResults, score: LabelScore, minimums: LabelMinimums) -> Iterator[Measurement]:
    """Yield a measurement for each of a label's minimums."""
    label = normalize_label(score.label)
    missed: list[str] = []
    mistaken: list[str] = []
    for case in run.cases.values():
        prediction = case.label_prediction
        if prediction and (normalize_label(prediction.expected) == label) != (prediction.given == label):
            (mistaken if prediction.given == label else missed).append(case.id)

    subject = f"`{score.label}` has"
    if minimums.min_precision is not None:
        description = f"{subject} a precision of {score.precision}"
        yield _check_minimum(score.precision, minimums.min_precision, description, mistaken)
    if minimums.min_recall is not None:
        yield _check_minimum(score.recall, minimums.min_recall, f"{subject} a recall of {score.recall}", missed)
    if minimums.min_f1 is not None:
        f1 = f1_as_rate(score.precision, score.recall)
        yield _check_minimum(f1, minimums.min_f1, f"{subject} an F1 of {format_percent(score.f1)}", missed + mistaken)


def _measure_fields(facts: GateFacts) -> Measurement | None:
    minimums_by_field = facts.run.ruleset.gate.fields
    if not minimums_by_field:
        return None
    scores = score_fields(facts.run)
    by_field = {score.field: score for score in scores.by_field} if scores else {}
    measurements = []
    for name, minimums in sorted(minimums_by_field.items()):
        if name in by_field:
            measurements.append(_check_field(facts.run, by_field[name], minimums.min_accuracy))
        else:
            measurements.append(_report_unknown_name("field", name, list(by_field), FIELDS_CHECK))
    return _combine(measurements, scores.unanswered if scores else 0)


def _check_field(run: RunResults, score: FieldScore, min_accuracy: float) -> Measurement:
    missed = []
    for case in run.cases.values():
        prediction = case.fields_prediction
        if prediction and score.field in (prediction.expected if prediction.wrong is None else prediction.wrong):
            missed.append(case.id)
    return _check_minimum(score.accuracy, min_accuracy, f"`{score.field}` is right in {score.accuracy}", missed)


def _check_minimum(rate: Rate, minimum: float, description: str, cases: list[str]) -> Measurement:
    """Compare a rate with its minimum. The precision of a label that was never given has no value."""
    detail = f"{description}, and needs {minimum * 100:g}%"
    if not rate.of:
        return Measurement(ConditionState.NOT_MEASURED, f"{detail}, but no answer gave that label")
    if rate.compare_to(minimum) < 0:
        return Measurement(ConditionState.FAIL, detail, tuple(cases))
    return Measurement(ConditionState.PASS, detail)


def _report_unknown_name(noun: str, name: str, known: list[str], check: str) -> Measurement:
    remedy = suggest_known_word(name, known) if known else f"Give cases `{check}`, and a criterion the check `{check}`."
    return Measurement(ConditionState.NOT_MEASURED, f"no case is checked for the {noun} `{name}`. {remedy}".rstrip("."))


def _combine(measurements: list[Measurement], unanswered: int) -> Measurement:
    """Return the worst state, with the details and the cases of the minimums that are not met."""
    worst_first = sorted(measurements, key=lambda measurement: MEASURED_STATES_WORST_FIRST.index(measurement.state))
    shown = [measurement for measurement in worst_first if measurement.state is not ConditionState.PASS] or worst_first
    detail = join_first([measurement.detail for measurement in shown], _MAX_MINIMUMS_SHOWN)
    if unanswered:
        detail += f"; {format_count(unanswered, 'unanswered case')} counted as missed"
    cases = tuple(dict.fromkeys(case for measurement in shown for case in measurement.cases))
    return Measurement(worst_first[0].state, detail, cases)


LABELS = ConditionDeclaration(
    id="labels",
    measure=_measure_labels,
    headline="A label does not reach the score that the ruleset requires.",
    visibility=Visibility.INTERNAL_AUDIENCES,
    ruleset_key="gate.labels",
)
FIELDS = ConditionDeclaration(
    id="fields",
    measure=_measure_fields,
    headline="A field does not reach the accuracy that the ruleset requires.",
    visibility=Visibility.INTERNAL_AUDIENCES,
    ruleset_key="gate.fields",
)
