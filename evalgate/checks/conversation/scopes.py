"""Says which part of a conversation each check reads.

A *turn* is one message of the user and all that the system does before the next. Its last reply *closes* it, and any
reply before that is an *interim* one, such as "Let me look that up". What a check forbids is forbidden in every reply.
What it requires is required of each turn once. A check that is not listed here, such as a plugin's, reads every reply.
"""

from enum import Enum, auto
from typing import Any

from evalgate.checks.base import Check


class Scope(Enum):
    """The part of a conversation that a check of the ruleset reads."""

    REPLY = auto()
    """Every reply. Of an interim reply, it asks only what `select_prohibitions` leaves."""
    EXPECTATION = auto()
    """The closing reply of each turn that something is expected of."""
    ACTIONS = auto()
    """The calls, the state or the cost of the whole conversation."""


_ACTION_CHECKS = ("tool.", "limit.", "expect.calls", "expect.state", "expect.present", "imported.unknown")
_EXPECTATION_CHECKS = ("expect.", "citation.expected")
_PURE_REQUIREMENTS = frozenset(
    {
        "output.json",
        "output.schema",
        "output.condition",
        "output.rendered",
        "text.equals",
        "text.sections",
        "imported.score",
        "imported.select",
        "imported.contains_json",
        "imported.distance",
    }
)
_REQUIRING_OPTIONS: dict[str, dict[str, Any]] = {
    "text.contains": {"all": (), "any": ()},
    "text.regex": {"match": ()},
    "text.length": {"min": 0},
    "output.fields": {"required": ()},
}
"""For each check that can both require and forbid, the options that require, with the values that switch them off."""

MET_ANYWHERE_IN_TURN = frozenset({"text.contains", "text.regex", "text.sections", "expect.points", "citation.expected"})
"""The checks that ask for something to be said, which any reply of a turn can do."""


def find_scope(check_name: str) -> Scope:
    """Return the part of a conversation that a check reads."""
    if check_name.startswith(_ACTION_CHECKS):
        return Scope.ACTIONS
    return Scope.EXPECTATION if check_name.startswith(_EXPECTATION_CHECKS) else Scope.REPLY


def select_prohibitions(check_name: str, check: Check) -> Check | None:
    """Return a check without what it requires, or None if requiring is all that it does."""
    if check_name in _PURE_REQUIREMENTS or find_scope(check_name) is not Scope.REPLY:
        return None
    switched_off = _REQUIRING_OPTIONS.get(check_name)
    if not switched_off or not check.model_fields_set & switched_off.keys():
        return check
    return check.model_copy(update=switched_off)
