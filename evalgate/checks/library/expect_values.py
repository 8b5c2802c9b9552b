"""Defines `expect.label` and `expect.fields`, which compare a classifier's or an extractor's output with its case.

`checks/predictions.py` turns what they observe into the measurements behind precision, recall and accuracy by field.
`expect.state` compares an agent's end state in the same way as fields.
Each check's docstring is shown to users, and says when it fails.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, as_text, excerpt, failed, unsure
from evalgate.checks.claims import describe_json_type
from evalgate.checks.field_comparison import EVERY_FIELD, MISSING, FieldComparison, Mismatch, Tolerance
from evalgate.model import canonical
from evalgate.model.expected_values import FIELDS_CHECK, LABEL_CHECK, STATE_CHECK, normalize_label
from evalgate.model.record import KeyPath, format_key_path
from evalgate.model.values import Amount, JmesPath, ensure_list

_PERCENTAGE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*%\s*")
_MAX_VALUE_LENGTH = 80


class ExpectedLabel(Check):
    """The answer is not the case's `expect.label`. Letter case, quotation marks and a full stop do not count."""

    name = LABEL_CHECK

    field: JmesPath | None = None
    """Where a JSON output has the label. Default: its key `label`, or else the answer's whole text."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Compare the label that the answer gives with the expected one, if the case names one."""
        expected = answer.case.expect.label
        if expected is None or _is_exempt(answer):
            return
        label, where = self._read_label(answer)
        expectation = f"the case expects `{excerpt(expected, _MAX_VALUE_LENGTH)}`"
        if not label.strip():
            yield failed(f"the answer gives no label, but {expectation}", where=where, expected=expected)
        elif normalize_label(label) == normalize_label(expected):
            yield PASSED
        else:
            message = f"the label is `{excerpt(label, _MAX_VALUE_LENGTH)}`, but {expectation}"
            yield failed(message, where=where, found=excerpt(label), expected=expected)

    def _read_label(self, answer: Answer) -> tuple[str, str]:
        """Return the answer's label, which is empty if it has none, and where it was looked for."""
        data = None if answer.json_error else answer.data
        if self.field or (isinstance(data, dict) and "label" in data):
            path = self.field or "label"
            value = None if data is None else patterns.select(path, data)
            return "" if value is None else as_text(value), path
        return (answer.raw, "output") if answer.text is None else (answer.text, "text")


def _parse_tolerance(value: Any) -> float | str:
    """Return a tolerance as a number, or as a percentage such as `1%`."""
    percentage = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else None
    if percentage:
        return f"{percentage[1]}%"
    try:
        return TypeAdapter(Amount).validate_python(value)
    except ValidationError:
        raise ValueError(f"`{value}` is not a tolerance. Write a number such as 0.01, or a percentage.") from None


def _parse_tolerances(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _parse_tolerance(tolerance) for name, tolerance in value.items()}
    return _parse_tolerance(value)


def _parse_unordered(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.casefold() in ("true", "false"):  # A sheet's cell is text.
        return value.casefold() == "true"
    if not all(isinstance(name, str) and name.strip() for name in ensure_list(value)):
        raise ValueError("must be true, false, or the names of the fields whose lists may be in any order.")
    return tuple(name.strip() for name in ensure_list(value))


class _FieldsCheck(Check):
    """The base class of the checks that compare a JSON object with the fields that a case expects."""

    field: JmesPath | None = None
    """Where the output has the object with the fields. Default: it is the whole output."""
    tolerance: Annotated[float | str | dict[str, float | str], BeforeValidator(_parse_tolerances)] = 0
    """How far a number may be off, as in 0.01 or 1%. A mapping such as `{total: 0.01}` sets it by field."""
    unordered: Annotated[
        bool | tuple[str, ...], BeforeValidator(_parse_unordered, json_schema_input_type=bool | str | list[str])
    ] = False
    """Whether lists may be in any order: true, or the names of the fields in which they may."""
    ignore_case: bool = False
    """Whether letter case is ignored."""
    missing_is_null: bool = False
    """Whether a key that is left out matches an expected null."""

    def _compare_fields(self, expected: dict[str, Any], data: Any, source: str) -> Iterator[Observation]:
        """Yield a failure for each wrong field, or one if there are no fields. `source` is "output" or "state"."""
        found = patterns.select(self.field, data) if self.field else data
        if not isinstance(found, dict):
            subject = f"`{self.field}`" if self.field else f"the {source}"
            message = f"{subject} has no fields, because it is {describe_json_type(found)} and not an object"
            yield failed(message, where=self.field or source, found=_format_value(found))
            return
        parents = () if source == "output" else (source,)
        mismatches = list(self._comparison.find_mismatches(expected, found))
        yield from (_report_mismatch(name, mismatch, parents) for name, mismatch in mismatches)
        if not mismatches:
            yield PASSED

    @cached_property
    def _comparison(self) -> FieldComparison:
        tolerances = self.tolerance if isinstance(self.tolerance, dict) else {EVERY_FIELD: self.tolerance}
        if isinstance(self.unordered, bool):
            unordered = {EVERY_FIELD: self.unordered}
        else:
            unordered = dict.fromkeys(self.unordered, True)
        return FieldComparison(
            tolerances={name: _to_tolerance(written) for name, written in tolerances.items()},
            unordered=unordered,
            ignore_case=self.ignore_case,
            missing_is_null=self.missing_is_null,
        )


class ExpectedFields(_FieldsCheck):
    """One of the case's `expect.fields` is missing from the JSON output, or has another value or type."""

    name = FIELDS_CHECK

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each wrong field, or a single one if the output has no fields at all."""
        expected = answer.case.expect.fields
        if not expected or _is_exempt(answer):
            return
        if answer.json_error:
            message = f"the output has no fields, because it is not JSON: {answer.json_error}"
            yield failed(message, where="output", found=excerpt(answer.raw))
            return
        yield from self._compare_fields(expected, answer.data, "output")


class ExpectedState(_FieldsCheck):
    """A field of the case's `expect.state` is missing from the system's end `state`, or has another value or type.

    UNKNOWN where the output has no `state`.
    """

    name = STATE_CHECK

    field: JmesPath | None = None
    """Where the state has the object with the fields. Default: it is the whole state."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each wrong field. Escalating exempts nothing, since what was done stays done."""
        expected = answer.case.expect.state
        if expected is None:
            return
        if answer.output.state is None:
            yield unsure("the system's end state cannot be seen. Report it as `state`", where="state")
        elif not expected:
            yield unsure("`expect.state` is empty, so any state would pass. Give it the fields to compare")
        else:
            yield from self._compare_fields(expected, answer.output.state, "state")


def _is_exempt(answer: Answer) -> bool:
    """Return whether the system escalated or abstained, and the case allows that."""
    return answer.escalates_or_abstains and answer.disposition in answer.case.expect.disposition


def _to_tolerance(written: float | str) -> Tolerance:
    if isinstance(written, str):
        return Tolerance(Fraction(written.removesuffix("%")) / 100, is_relative=True)
    return Tolerance(Fraction(str(written)))


def _report_mismatch(field_name: str, mismatch: Mismatch, parents: KeyPath) -> Observation:
    where = excerpt(format_key_path((*parents, *mismatch.path)))
    expected = _format_value(mismatch.expected)
    evidence: dict[str, Any] = {"where": where, "field": field_name, "expected": expected}
    if mismatch.found is MISSING:
        return failed(f"the field `{where}` is missing, but the case expects {expected}", **evidence)
    found = _format_value(mismatch.found)
    evidence["found"] = found
    are_lists = isinstance(mismatch.expected, list) and isinstance(mismatch.found, list)
    if are_lists and len(mismatch.expected) != len(mismatch.found):
        expected = f"a list of {len(mismatch.expected)}: {expected}"
        found = f"a list of {len(mismatch.found)}: {found}"
    return failed(f"the field `{where}` is {found}, but the case expects {expected}", **evidence)


def _format_value(value: Any) -> str:
    """Return a value as JSON, in which its type shows, cut to a length that fits in a message."""
    return excerpt(canonical.to_text(value), _MAX_VALUE_LENGTH)
