"""Finds, for `evalgate validate`, expected labels and fields that nothing checks, and minimums that name none."""

from collections.abc import Iterable, Iterator

from evalgate.decision.predictions import is_checked
from evalgate.model.case import Case
from evalgate.model.errors import suggest_known_word
from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK, format_field_name, normalize_label, walk_fields
from evalgate.model.record import ValidationProblem
from evalgate.model.ruleset import Ruleset


def find_prediction_warnings(ruleset: Ruleset, cases: Iterable[Case]) -> Iterator[ValidationProblem]:
    """Yield each warning with the path of its key in the ruleset. `cases` must include all with a label or fields."""
    labels: set[str] = set()
    fields: set[str] = set()
    first_unchecked: dict[str, str] = {}
    for case in cases:
        if case.expect.label is not None:
            labels.add(normalize_label(case.expect.label))
        fields.update(format_field_name(keys) for keys, _ in walk_fields(case.expect.fields or {}))
        for check, expected in ((LABEL_CHECK, case.expect.label), (FIELDS_CHECK, case.expect.fields)):
            if expected and not is_checked(check, case, ruleset):
                first_unchecked.setdefault(check, case.id)

    for check, case_id in first_unchecked.items():
        yield (), f"nothing checks `{check}` of the case `{case_id}`. Add the check `{check}` to a criterion."
    for label in ruleset.gate.labels:
        if normalize_label(label) not in labels:
            yield ("gate", "labels", label), f"no case expects this label. {suggest_known_word(label, sorted(labels))}"
    for name in ruleset.gate.fields:
        if name not in fields:
            yield ("gate", "fields", name), f"no case expects this field. {suggest_known_word(name, sorted(fields))}"
