"""Matches the approvals that a ruleset requires of a release with the sign-offs that give them.

A ruleset's `approvals` names each approval and the role that must give it. An approval is stored as a sign-off whose
condition is `approval:NAME`. `signoffs.py` decides which sign-offs count. A sign-off is a named person's recorded
consent to one condition of a release.
"""

from collections.abc import Iterable, Sequence

from evalgate.model.labels import Signoff


def approval_condition_id(approval: str) -> str:
    """Return the condition under which a sign-off stores the approval of this name."""
    return f"approval:{approval}"


def match_approvals(names: Iterable[str], valid_signoffs: Sequence[Signoff]) -> dict[str, Signoff | None]:
    """Return each approval, in the order of names, with its longest-lasting sign-off, or None if it has none."""
    approvals = {}
    for name in sorted(names):
        matching = [signoff for signoff in valid_signoffs if signoff.condition == approval_condition_id(name)]
        approvals[name] = max(matching, key=lambda signoff: str(signoff.until), default=None)
    return approvals
