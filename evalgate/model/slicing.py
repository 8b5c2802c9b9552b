"""The slices that a ruleset requires, and their limits."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model.record import Record
from evalgate.model.values import Count, Name, Several, Share


def slice_name(typed: str) -> str:
    """`key=value` or a bare key, as cases are labelled. `scope.region` is `region`."""
    key, mark, value = typed.partition("=")
    return key.strip().removeprefix("scope.").removeprefix("slices.") + mark + value.strip()


def _unsplit(typed: Any) -> Any:
    if isinstance(typed, dict):
        raise ValueError("is not a slice. Write KEY=VALUE, such as topic=sla, and put any limits under `limits`.")
    return typed


def _whole(typed: str) -> str:
    key, mark, value = slice_name(typed).partition("=")
    if not key or (mark and not value) or value.startswith("="):
        raise ValueError(f"`{typed}` is not a slice. Write KEY=VALUE, or a KEY alone for each of its values.")
    return typed


SliceName = Annotated[Name, AfterValidator(_whole), BeforeValidator(_unsplit)]


class SliceLimits(Record):
    """Shares of the slice's cases. One that equals its limit passes."""

    min_cases: Count | None = None
    """In place of the general one."""
    min_correct: Share = 0
    min_automation: Share = 0
    max_major_wrong: Share = 1


class SlicePolicy(Record):
    """A slice is `key=value`. A key alone stands for each value that it has in the run."""

    min_cases: Count = 10
    """A smaller slice is inconclusive."""
    required: Several[SliceName] = ()
    limits: dict[SliceName, SliceLimits] = Field(default_factory=dict)
    """A slice with limits is required too."""

    def declared(self) -> list[tuple[str, SliceLimits]]:
        written = [*((name, SliceLimits()) for name in self.required), *self.limits.items()]
        return [(slice_name(name), limits) for name, limits in written]
