"""Defines how the labels and the fields that cases expect are named, and the minimums that a gate can set for them.

A *label* is the class that a classifier gives an input. A *field* is one value in an extractor's JSON output, and is
named by its keys, as `buyer.city` is. The docstrings of the records also appear in the JSON Schemas that editors use.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from evalgate.model.plain_text import to_comparable_text
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Share

LABEL_CHECK = "expect.label"
FIELDS_CHECK = "expect.fields"
CALLS_CHECK = "expect.calls"
STATE_CHECK = "expect.state"

# Quotation marks and Markdown emphasis, which may stand on both sides of a label.
_WRAPPERS = "\"'`*_「」 "
_FINAL_STOP = re.compile(r"[.!。]$")


def normalize_label(text: str) -> str:
    """Return a label in lower case, without quotation marks or emphasis around it, and without a full stop after it.

    Other punctuation stays, so that "C++" is not "C", and "-1" is not "1". So does a label that is all punctuation.
    """
    label = to_comparable_text(text, keep_markup=True)
    unwrapped = _FINAL_STOP.sub("", label).strip()
    while len(unwrapped) > 1 and unwrapped[0] in _WRAPPERS and unwrapped[-1] in _WRAPPERS:
        unwrapped = _FINAL_STOP.sub("", unwrapped[1:-1]).strip()
    return unwrapped if any(map(str.isalnum, unwrapped)) else label


def walk_fields(fields: dict[str, Any], parents: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield the keys and the value of each field. An object is split into its own fields, and a list is one field."""
    for key, value in fields.items():
        if isinstance(value, dict) and value:
            yield from walk_fields(value, (*parents, key))
        else:
            yield (*parents, key), value


def format_field_name(keys: Iterable[str]) -> str:
    """Return the name by which findings, figures and the gate know a field, such as `buyer.city`."""
    return ".".join(keys)


class LabelMinimums(Record):
    """The least scores that one label must reach."""

    min_precision: Share | None = None
    """Of the cases that were given the label, the least share that expect it."""
    min_recall: Share | None = None
    """Of the cases that expect the label, the least share that were given it."""
    min_f1: Share | None = None
    """The least harmonic mean of precision and recall."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if no minimum is given."""
        if not written:
            yield (), "could never fail as it is. Give it `min_precision`, `min_recall` or `min_f1`."


class FieldMinimums(Record):
    """The least score that one field must reach."""

    min_accuracy: Share
    """Of the cases that expect the field, the least share that have it right."""
