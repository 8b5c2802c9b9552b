"""Defines the `outcomes` section of a ruleset: limits on what happened to the system's answers in real work.

An *event* says what a reviewer did with one drafted answer, or when work on a whole document began or ended. An
*escalation* hands a question on to someone else to resolve. The events themselves are defined in `outcomes.py`.
"""

from collections.abc import Iterable
from typing import Any, Literal

from evalgate.model.record import Record, ValidationProblem
from evalgate.model.traits import MatchRules
from evalgate.model.values import Amount, Count, Share


class OutcomePolicy(Record):
    """Limits on business outcomes. With this section, a release needs recorded events.

    A critical event blocks a release with or without it.
    """

    min_events: Count = 1
    """The least number of reviewed answers. Several events on one answer count as one."""
    max_major_rework: Share | None = None
    """The largest share of reviewed answers that may need major rework."""
    escalation_hours: Amount | None = None
    """The time within which an escalation must be resolved."""
    min_escalations_in_time: Share = 1.0
    """The least share of escalations that must be resolved within `escalation_hours`."""
    max_expert_hours: Amount | None = None
    """The most hours of experts' time for one document, on average."""
    max_median_cycle: Literal["baseline"] | None = None
    """The median time from assigned to ready must be no longer with the system than without it."""
    match: MatchRules | None = None
    """The traits by which the summary pairs assisted and baseline documents. No verdict depends on it.

    It is a list of traits that must be the same, or gives each a rule: `same`, `any`, or a tolerance such as 3 or 20%.
    """

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if a share of escalations must be in time, and no time is given."""
        if "min_escalations_in_time" in written and "escalation_hours" not in written:
            yield ("min_escalations_in_time",), "needs `escalation_hours`, which says what is in time. Add it."
