"""Defines the `slices` section of a ruleset: the groups of cases that must each pass, and their limits.

A *slice* is the set of cases that share a label, and is written `key=value`, as in `topic=sla`. The docstrings of
these records and their fields also appear in the JSON Schemas that editors use.
"""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model.record import Record
from evalgate.model.values import Count, Name, OneOrMany, Share


def normalize_slice_name(typed: str) -> str:
    """Return a slice as cases are labelled: `key=value` or a bare key. `scope.region = eu` becomes `region=eu`."""
    key, equals_sign, value = typed.partition("=")
    return key.strip().removeprefix("scope.").removeprefix("slices.") + equals_sign + value.strip()


def _reject_mapping(typed: Any) -> Any:
    """Raise for a slice that is written `topic: sla`, which YAML reads as a mapping."""
    if isinstance(typed, dict):
        raise ValueError("is not a slice. Write KEY=VALUE, such as topic=sla, and put any limits under `limits`.")
    return typed


def _validate_slice_name(typed: str) -> str:
    key, equals_sign, value = normalize_slice_name(typed).partition("=")
    if not key or (equals_sign and not value) or value.startswith("="):
        raise ValueError(f"`{typed}` is not a slice. Write KEY=VALUE, or a KEY alone for each of its values.")
    return typed


SliceName = Annotated[Name, AfterValidator(_validate_slice_name), BeforeValidator(_reject_mapping)]


class SliceLimits(Record):
    """The limits for one slice. Shares are of the slice's cases, and one that equals its limit passes."""

    min_cases: Count | None = None
    """The least number of cases in this slice, in place of the general `min_cases`."""
    min_correct: Share = 0
    """The least share of cases that are correct."""
    min_automation: Share = 0
    """The least share of cases that are ACCEPTABLE, that is, answered without a person."""
    max_major_wrong: Share = 1
    """The largest share of cases that are MAJOR_WRONG."""


class SlicePolicy(Record):
    """The slices that the gate requires. A slice is `key=value`, and a key alone stands for each of its values."""

    min_cases: Count = 10
    """The least number of cases in a slice. A smaller slice is inconclusive."""
    required: OneOrMany[SliceName] = ()
    limits: dict[SliceName, SliceLimits] = Field(default_factory=dict)
    """The limits for each slice. A slice with limits is required too."""

    def list_slices(self) -> list[tuple[str, SliceLimits]]:
        """Return the name and limits of each slice under `required`, and then of each under `limits`."""
        without_limits = [(normalize_slice_name(name), SliceLimits()) for name in self.required]
        with_limits = [(normalize_slice_name(name), limits) for name, limits in self.limits.items()]
        return without_limits + with_limits
