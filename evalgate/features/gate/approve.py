"""Records one of the approvals that a ruleset requires of a release, for `review approve`."""

from evalgate.decision.approvals import approval_condition_id
from evalgate.features.review.context import today
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.decisions import SignoffView
from evalgate.model.errors import InputError, suggest
from evalgate.model.labels import Signoff
from evalgate.model.roster import person
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import todays_definitions


def approve(
    opened: OpenRun, approval: str, reviewer: str, reason: str, until: str, scope: str | None = None
) -> SignoffView:
    """Store a reviewer's approval of a run, which holds up to and including the day `until`.

    Raises InputError if the ruleset has no such approval, or if the reviewer lacks its role or is away.
    """
    roles = opened.ruleset.approvals
    if approval not in roles:
        raise InputError(f"the ruleset's `approvals` has no `{approval}`. {suggest(approval, roles)}")
    context = opened.hearing
    refusal = context.authority.refusal(person(reviewer), roles[approval], day=context.day)
    if refusal:
        raise InputError(refusal)
    # An empty --until must be refused as a date, and not be read as the current day.
    last_day = today(until or "nothing")
    if last_day < context.day or not reason.strip() or not reviewer.strip():
        raise InputError("an approval needs a --reviewer, a --reason, and an --until that is not in the past.")

    fields = {
        "kind": "signoff",
        "run": reference(opened.run),
        "condition": approval_condition_id(approval),
        "until": last_day,
        "definitions": todays_definitions(opened.workspace, opened.run.header.suite),
        "scope": scope,
    }
    signoff = Signoff.model_validate(opened.heading(reviewer, reason) | fields)
    return SignoffView(opened.run.header.name, signoff.condition, last_day, opened.store([signoff]))
