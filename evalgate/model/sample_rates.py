"""Defines a ruleset's `review.sample`: the share of passing answers that people check, by criterion and scope.

It is written as one share for everything, or as a list of entries. The docstrings of `SampleRate` and its fields are
published in the ruleset's JSON Schema.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, WrapValidator

from evalgate.model.errors import suggest_known_word
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Name, Share, ensure_list


class SampleRate(Record):
    """The share of passing answers that people check on one criterion, in one scope, or both."""

    rate: Share
    criterion: Name | None = None
    """Without it, the rate is for every criterion."""
    scope: dict[str, Name] = Field(default_factory=dict)
    """The values that a case must have in its `scope` or `slices`, or as its tenant, language, risk or document."""

    @cached_property
    def labels(self) -> frozenset[str]:
        """Return the scope as `key=value` texts in lower case."""
        return frozenset(f"{key}={value}".casefold() for key, value in self.scope.items())

    def is_narrower_than(self, other: "SampleRate") -> bool:
        """Return whether this entry names everything that the other does, and something more."""
        includes_other = other.criterion in (None, self.criterion) and self.labels >= other.labels
        return includes_other and (self.criterion, self.labels) != (other.criterion, other.labels)


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _validate_one_form(value: Any, _: object) -> Any:
    """Validate a share as a share and a list as a list, so that an error is about the form that was written."""
    if isinstance(value, dict) and not value.keys() & SampleRate.model_fields.keys():
        raise ValueError("must be a share, or a list such as `[{rate: 20%}, {criterion: NAME, rate: 5%}]`.")
    if isinstance(value, dict | list | tuple):
        return _adapter(tuple[SampleRate, ...]).validate_python(ensure_list(value))
    return _adapter(Share).validate_python(value)


Sample = Annotated[Share | tuple[SampleRate, ...], WrapValidator(_validate_one_form)]
"""One share for every criterion and case, or a list of rates."""


def list_rates(sample: float | Sequence[SampleRate]) -> Sequence[SampleRate]:
    """Return a `review.sample` as a list of entries, whichever way it is written."""
    if isinstance(sample, int | float):
        return [SampleRate(rate=sample)] if sample else []
    return sample


def find_entry(entries: Sequence[SampleRate], criterion: str, labels: Iterable[str]) -> SampleRate | None:
    """Return the entry that sets the rate for a criterion of a case with these `key=value` labels, if any does.

    A narrower entry takes the place of a wider one. Where neither of two is narrower the higher rate holds, so the
    order of the list never matters.
    """
    own_labels = {label.casefold() for label in labels}
    matching = [entry for entry in entries if entry.criterion in (None, criterion) and entry.labels <= own_labels]
    narrowest = [entry for entry in matching if not any(other.is_narrower_than(entry) for other in matching)]
    return max(narrowest, key=lambda entry: (entry.rate, entry.criterion or "", sorted(entry.labels)), default=None)


def find_rate(entries: Sequence[SampleRate], criterion: str, labels: Iterable[str]) -> float:
    """Return the share that is sampled on a criterion, of the cases with these labels. It is 0 without an entry."""
    entry = find_entry(entries, criterion, labels)
    return entry.rate if entry else 0


def find_sample_problems(written: dict[str, Any], criteria: Sequence[str]) -> Iterable[ValidationProblem]:
    """Yield the entries of an unvalidated ruleset's `review.sample` that name no criterion, or repeat another."""
    review = written.get("review")
    sample = review.get("sample") if isinstance(review, dict) else None
    seen = []
    for index, entry in enumerate(ensure_list(sample)):
        if not isinstance(entry, dict) or not isinstance(entry.get("scope") or {}, dict):
            continue
        path = ("review", "sample", index)
        name = str(entry.get("criterion") or "").strip()
        if name and name not in criteria:
            yield (*path, "criterion"), f"no criterion is named `{name}`. {suggest_known_word(name, criteria)}"
        labels = {f"{key}={str(value).strip()}".casefold() for key, value in (entry.get("scope") or {}).items()}
        if (name, labels) in seen:
            yield path, "is for the same criterion and scope as an earlier entry. Keep one."
        seen.append((name, labels))
