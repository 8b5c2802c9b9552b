"""What a merge would release, and what was seen around a run that its own evidence cannot show."""

from evalgate.model.record import Record
from evalgate.model.values import Name
from evalgate.model.verdict import State


class Release(Record):
    """One suite's entry in `runs/release.yaml`."""

    candidate: Name
    baseline: Name | None = None


class Observed(Record):
    """The state of a condition that rests on git, on today's files or on other runs, before any sign-off."""

    state: State
    detail: str
    cases: tuple[str, ...] = ()
