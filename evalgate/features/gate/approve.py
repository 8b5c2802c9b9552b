"""Records one of the approvals that a ruleset requires of a release, for `review approve`.

An approval is a named person's consent to the release. It is stored as a sign-off, the record by which a reviewer
accepts a gate condition.
"""

from evalgate.decision.approvals import approval_condition_id
from evalgate.features.review.context import decision_date
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.decisions import SignoffView
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.labels import Signoff
from evalgate.model.roster import normalise_reviewer_id
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.loading import hash_current_definitions


def approve(
    opened: OpenRun, approval: str, reviewer: str, reason: str, until: str, scope: str | None = None
) -> SignoffView:
    """Store a reviewer's approval of a run, which holds up to and including the day `until`.

    Raises InputError if the ruleset has no such approval, or if the reviewer lacks its role or is away.
    """
    roles = opened.ruleset.approvals
    if approval not in roles:
        raise InputError(f"the ruleset's `approvals` has no `{approval}`. {suggest_known_word(approval, roles)}")
    context = opened.context
    refusal = context.authority.refusal_reason(normalise_reviewer_id(reviewer), roles[approval], day=context.day)
    if refusal:
        raise InputError(refusal)
    # An empty --until must be refused as a date, and not be read as the current day.
    last_day = decision_date(until or "nothing")
    if last_day < context.day or not reason.strip() or not reviewer.strip():
        raise InputError("an approval needs a --reviewer, a --reason, and an --until that is not in the past.")

    fields = {
        "kind": "signoff",
        "run": reference_to_run(opened.run),
        "condition": approval_condition_id(approval),
        "until": last_day,
        "definitions": hash_current_definitions(opened.workspace, opened.run.header.suite),
        "scope": scope,
    }
    signoff = Signoff.model_validate(opened.statement_fields(reviewer, reason) | fields)
    return SignoffView(opened.run.header.name, signoff.condition, last_day, opened.store([signoff]))
