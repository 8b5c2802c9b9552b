"""Sums up, for one case, the label and the fields that it expects and what the system made of them in all its trials.

A case is right only if every trial is. It is *unanswered* if no label or no fields could be read: there is no output,
the system escalated or abstained, or the check did not run. `figures/prediction_scores.py` scores a whole run.
"""

from typing import NamedTuple

from evalgate.model.case import Case
from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK, format_field_name, normalize_label, walk_fields
from evalgate.model.result import CaseResult
from evalgate.model.ruleset import Ruleset


class LabelPrediction(NamedTuple):
    """The label that one case expects, and the one that it was given."""

    expected: str
    """As the case spells it."""
    given: str | None
    """Normalised, or None if the case is unanswered."""


class FieldsPrediction(NamedTuple):
    """The fields that one case expects, and which of them are wrong."""

    expected: tuple[str, ...]
    wrong: tuple[str, ...] | None
    """None if the case is unanswered."""


def find_label_prediction(case: Case, result: CaseResult, ruleset: Ruleset) -> LabelPrediction | None:
    """Return the case's worst prediction, or None if it expects no label or nothing checks it.

    A wrong label is worse than none, since it costs another label's precision too.
    """
    expected = case.expect.label
    if expected is None or not is_checked(LABEL_CHECK, case, ruleset):
        return None
    right = normalize_label(expected)
    given = min((trial.label for trial in result.trials), key=lambda label: (label == right, label is None))
    return LabelPrediction(expected, given)


def find_fields_prediction(case: Case, result: CaseResult, ruleset: Ruleset) -> FieldsPrediction | None:
    """Return the fields that are wrong in any trial, or None if the case expects no fields or nothing checks them."""
    if not case.expect.fields or not is_checked(FIELDS_CHECK, case, ruleset):
        return None
    expected = tuple(format_field_name(keys) for keys, _ in walk_fields(case.expect.fields))
    wrong: set[str] = set()
    for trial in result.trials:
        if trial.wrong_fields is None:
            return FieldsPrediction(expected, wrong=None)
        wrong.update(trial.wrong_fields)
    return FieldsPrediction(expected, tuple(sorted(wrong)))


def is_checked(check: str, case: Case, ruleset: Ruleset) -> bool:
    """Return whether the ruleset, or the case itself, has the named check."""
    return check in ruleset.check_names() or any(check in rule for rule in case.checks)
