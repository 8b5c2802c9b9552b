"""Adds a criterion for labels and fields to the ruleset of `evalgate init --from`, if the sheet expects any."""

from collections.abc import Iterable
from typing import Any

from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK

_CRITERIA_KEY = b"\ncriteria:\n"


def add_prediction_criterion(ruleset: bytes, cases: Iterable[dict[str, Any]]) -> bytes:
    """Return the text of a ruleset with a first criterion that checks what the cases expect, or else as it is."""
    expected_keys = {f"expect.{key}" for case in cases for key in case.get("expect", ())}
    checks = [check for check in (LABEL_CHECK, FIELDS_CHECK) if check in expected_keys]
    if not checks:
        return ruleset
    criterion = f"  as-expected:\n    severity: major\n    checks: [{', '.join(checks)}]\n\n"
    return ruleset.replace(_CRITERIA_KEY, _CRITERIA_KEY + criterion.encode(), 1)
