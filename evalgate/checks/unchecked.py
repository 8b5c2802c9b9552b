"""Keeps a case from passing while no check looks at the calls or the end state that it expects.

What an agent does cannot be told from its words, so no other check and no judge stands in for these two.
"""

from collections.abc import Collection

from evalgate.model.case import Case, Turn
from evalgate.model.expected_values import CALLS_CHECK, STATE_CHECK


def list_missing_checks(part: Case | Turn, ruleset_checks: Collection[str]) -> list[str]:
    """Return the names of the checks that a case's or a turn's `expect` needs, and neither it nor the ruleset has."""
    missing = []
    for name, expected in ((CALLS_CHECK, part.expect.calls), (STATE_CHECK, part.expect.state)):
        if expected is not None and name not in ruleset_checks and not any(name in rule for rule in part.checks):
            missing.append(name)
    return missing
