"""Collects the cases and answers that are read from another eval tool's file, for `evalgate import`.

The promptfoo and Inspect readers both fill an `ImportBatch`, which masks secrets and validates each record. A trial is
one of several attempts at the same case. A slice is a label by which cases are grouped, such as `language=de`.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from evalgate.checks import catalog
from evalgate.features.importing.node import Node
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputProblem
from evalgate.model.output import Output
from evalgate.model.redaction import Redactor, is_secret_name
from evalgate.store.formats.entry import Entry

R = TypeVar("R", Case, Output)

FINGERPRINT_KEY = "imported"
"""The key, in a case's `meta`, of the fingerprint that the case had when it was imported."""
_FINGERPRINT_LENGTH = len("sha256:") + 16
_MAX_SLICE_VALUE_LENGTH = 40
_STACK_FRAME_START = "\n    at "


@dataclass
class ImportBatch:
    """Everything that one import has read so far."""

    tool: str
    """The other tool's name."""
    save_output: Callable[[Output], None]
    """Receives each answer as it is read, so that only the cases stay in memory."""
    cases: dict[str, Case] = field(default_factory=dict)
    redactor: Redactor = field(default_factory=lambda: Redactor(os.environ))
    model: str | None = None
    """The model or provider that gave the answers."""
    trials: int = 1
    planned_cases: int | None = None
    """The least number of cases that there should be. It is set only if the evaluation is incomplete."""
    failed_by_tool: set[tuple[str, int]] = field(default_factory=set)
    """The case id and trial number of each answer that the other tool graded as a failure."""
    notices: list[str] = field(default_factory=list)
    """Sentences to show to the user."""
    systems: list[dict[str, Any]] = field(default_factory=list)
    """The keys of each system file to write."""

    def add_notice(self, notice: str) -> None:
        """Add a sentence for the user, without secrets, unless it is there already."""
        notice = self.redactor.redact_value(notice)
        if notice not in self.notices:
            self.notices.append(notice)

    def mask_secrets_in(self, settings: object) -> None:
        """Find the secrets among the other tool's settings, and mask them in everything that is added afterwards."""
        self.redactor = Redactor(os.environ, json.dumps(settings), _find_secrets(settings))

    def add_case(self, node: Node, fields: dict[str, Any], metadata: Mapping[str, Any]) -> None:
        """Add a case with these fields. If it is not valid, raise an error that points at `node`.

        Short values of `metadata` become slices, by which results can be grouped. The rest goes into `meta`.
        """
        fields, metadata = self.redactor.redact_value([fields, _replace_nan_with_null(dict(metadata))])
        slices = {key: value for key, value in metadata.items() if key != "description" and _is_slice_value(value)}
        meta = {key: value for key, value in metadata.items() if key not in slices}
        fields = fields | {"slices": slices}
        filled_fields = {key: value for key, value in fields.items() if value or key == "input"}
        case = _validate_record(node, Case, filled_fields | {"meta": meta})
        meta_with_fingerprint = case.meta | {FINGERPRINT_KEY: fingerprint_case(case)}
        self.cases[case.id] = case.model_copy(update={"meta": meta_with_fingerprint})

    def add_output(self, node: Node, fields: dict[str, Any], *, failed: bool = False) -> None:
        """Save one answer, or the error in its place. `failed` says that the other tool graded it as a failure."""
        fields = self.redactor.redact_value({key: value for key, value in fields.items() if value is not None})
        if "error" in fields:
            # A stack trace is dropped, because it holds the paths of another machine.
            message, _, _ = fields["error"].partition(_STACK_FRAME_START)
            fields["error"] = self.redactor.redact_message(message)
        output = _validate_record(node, Output, fields)
        self.save_output(output)
        if failed:
            self.failed_by_tool.add((output.case, output.trial))


def fingerprint_case(case: Case) -> str:
    """Return a short hash of every part of the case that can change its result, which shows whether it was edited."""
    graded_fields = {key: value for key, value in case.dump_written_keys().items() if key not in ("meta", "slices")}
    return canonical.digest(canonical.to_line(graded_fields))[:_FINGERPRINT_LENGTH]


def _validate_record(node: Node, record_type: type[R], fields: dict[str, Any]) -> R:
    """Return the fields as a record, or raise the first reason why they are not one, at `node`."""
    errors: list[InputProblem] = []
    record = Entry(fields, node.entry.file, 0).validate_as(record_type, errors, catalog.validate_options)
    if not record:
        raise node.error(f"cannot be imported: its `{errors[0].key}` {errors[0].message}")
    return record


def _is_slice_value(value: object) -> bool:
    return isinstance(value, str | int) and 0 < len(str(value)) <= _MAX_SLICE_VALUE_LENGTH


def _replace_nan_with_null(value: Any) -> Any:
    """Return the value with None for each NaN or infinity. Python tools write these, but JSON does not have them."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def _find_secrets(value: object, key: str = "") -> Iterator[str]:
    """Yield each string, at any depth, whose key is named like a secret."""
    if isinstance(value, dict):
        for child_key, child in value.items():
            yield from _find_secrets(child, child_key)
    elif isinstance(value, list):
        for item in value:
            yield from _find_secrets(item, key)
    elif isinstance(value, str) and is_secret_name(key):
        yield value
