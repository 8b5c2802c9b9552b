"""The named approvals that a ruleset asks of a release."""

from collections.abc import Iterable

from evalgate.decision.labels.authority import Authority
from evalgate.model.labels import Signoff

_PREFIX = "approval:"


def condition_of(approval: str) -> str:
    """An approval is kept as a sign-off of this."""
    return _PREFIX + approval


def given(signoffs: Iterable[Signoff], authority: Authority) -> dict[str, Signoff | None]:
    """Each approval, with the longest-lasting sign-off that its own role gave. One with no expiry is none."""
    dated = sorted((signoff for signoff in signoffs if signoff.until), key=lambda s: str(s.until), reverse=True)
    return {
        name: next(
            (s for s in dated if s.condition == condition_of(name) and not authority.refusal(s.reviewer, role)), None
        )
        for name, role in sorted(authority.approvals.items())
    }
