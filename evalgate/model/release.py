"""Defines the entry that names a suite's release, and the stored result of an observed gate condition.

A condition is "observed" if it depends on more than the run's own evidence: on git, on the current files or on other
runs. Its result is stored with a recorded verdict, because it cannot be computed again later.
"""

from evalgate.model.record import Record
from evalgate.model.values import Name
from evalgate.model.verdict import ConditionState


class Release(Record):
    """One suite's entry in `runs/release.yaml`."""

    # The run that a merge would release, and the run that it is compared with.
    candidate: Name
    baseline: Name | None = None


class ObservedCondition(Record):
    """The result of a condition that depends on git, on the current files or on other runs, before any sign-off."""

    state: ConditionState
    detail: str
    """A sentence for people. Nothing is decided by it."""
    cases: tuple[str, ...] = ()
    """The cases that keep the condition from passing."""
