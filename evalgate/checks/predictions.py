"""Turns what `expect.label` and `expect.fields` observed in one answer into the measurements that a run stores.

Precision, recall and accuracy by field are computed from these. Findings would not do, because a pass leaves none, only
so many are kept for one answer, and a review can remove them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from evalgate.checks.base import Observation
from evalgate.model.case import Case
from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK, normalize_label

PREDICTION_CHECKS = frozenset({LABEL_CHECK, FIELDS_CHECK})


def measure_predictions(case: Case, problems_by_check: Mapping[str, Sequence[Observation]]) -> dict[str, Any]:
    """Return the fields of a `TrialResult` that say which label the answer gave, and which of its fields are wrong.

    `problems_by_check` has each of the two checks that applied, with all that it observed other than passes. A problem
    that names no label or no field means that none could be read, and leaves that measurement out.
    """
    measurements: dict[str, Any] = {}
    if LABEL_CHECK in problems_by_check:
        problems = problems_by_check[LABEL_CHECK]
        label = problems[0].evidence.get("found") if problems else case.expect.label
        if label is not None:
            measurements["label"] = normalize_label(label)
    if FIELDS_CHECK in problems_by_check:
        names = [problem.evidence.get("field") for problem in problems_by_check[FIELDS_CHECK]]
        if None not in names:
            measurements["wrong_fields"] = tuple(dict.fromkeys(names))
    return measurements
