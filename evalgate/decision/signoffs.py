"""Decides whether a sign-off counts, and if it does not, why.

A sign-off is a reviewer's stored statement that accepts an inconclusive gate condition, or that gives a named approval.
It counts for one run, while the cases, sources and ruleset (the "definitions") stay as they were when it was given. The
gate, its notices and the release note all ask this module. `Authority` says what each reviewer's roles permit.
"""

from enum import Enum, auto

from evalgate.decision.approvals import approval_condition_id
from evalgate.decision.labels.authority import Authority
from evalgate.decision.review.context import ReviewContext
from evalgate.model.labels import Signoff
from evalgate.model.run import Inputs


class SignoffProblem(Enum):
    """Why a sign-off does not count."""

    NOT_AUTHORIZED = auto()
    """The ruleset does not list the reviewer, or not with the role that is needed, or their signature is missing."""
    DEFINITIONS_CHANGED = auto()
    EXPIRED = auto()
    NO_EXPIRY = auto()
    """It is an approval without a last day, which an approval must have."""


def check_signoffs(context: ReviewContext, definitions: Inputs | None) -> list[tuple[Signoff, SignoffProblem | None]]:
    """Return each sign-off of the context's run with its problem, which is None if it counts.

    `definitions` are the digests of the current cases, sources and ruleset.
    """
    signoffs = [signoff for signoff in context.log.all(Signoff) if signoff.run.digest == context.run_digest]
    return [(signoff, _find_problem(signoff, context, definitions)) for signoff in signoffs]


def find_valid_signoffs(context: ReviewContext, definitions: Inputs | None) -> list[Signoff]:
    """Return the sign-offs of the context's run that count."""
    return [signoff for signoff, problem in check_signoffs(context, definitions) if problem is None]


def find_required_role(signoff: Signoff, authority: Authority) -> str | None:
    """Return the role that must give this approval, or None for a sign-off that any listed reviewer may give."""
    roles = {approval_condition_id(name): role for name, role in authority.approvals.items()}
    return roles.get(signoff.condition)


def list_changed_definitions(signoff: Signoff, definitions: Inputs | None) -> list[str]:
    """Return which of `cases`, `sources` and `ruleset` have changed since the sign-off was given."""
    current_digests = dict(definitions or ())
    return [name for name, digest in signoff.definitions if digest != current_digests.get(name)]


def _find_problem(signoff: Signoff, context: ReviewContext, definitions: Inputs | None) -> SignoffProblem | None:
    role = find_required_role(signoff, context.authority)
    if context.authority.refusal_reason(signoff.reviewer, role):
        return SignoffProblem.NOT_AUTHORIZED
    if list_changed_definitions(signoff, definitions):
        return SignoffProblem.DEFINITIONS_CHANGED
    if signoff.until and signoff.until < context.day:
        return SignoffProblem.EXPIRED
    is_approval = role is not None
    if is_approval and not signoff.until:
        return SignoffProblem.NO_EXPIRY
    return None
