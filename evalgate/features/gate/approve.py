"""Records one of the approvals that a ruleset asks of a release."""

from evalgate.decision.approvals import condition_of
from evalgate.features.review.context import today
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.decisions import SignoffView
from evalgate.model.errors import InputError, suggest
from evalgate.model.labels import Signoff
from evalgate.model.roster import person
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import todays_definitions


def approve(
    desk: OpenRun, approval: str, reviewer: str, reason: str, until: str, scope: str | None = None
) -> SignoffView:
    if approval not in (approvals := desk.ruleset.approvals):
        raise InputError(f"the ruleset's `approvals` has no `{approval}`. {suggest(approval, approvals)}")
    if refusal := desk.hearing.authority.refusal(person(reviewer), approvals[approval], day=desk.hearing.day):
        raise InputError(refusal)
    if (day := today(until or "nothing")) < desk.hearing.day or not (reason.strip() and reviewer.strip()):
        raise InputError("an approval needs a --reviewer, a --reason, and an --until that is not in the past.")
    keys = {"kind": "signoff", "run": reference(desk.run), "condition": condition_of(approval), "until": day}
    definitions = todays_definitions(desk.workspace, desk.run.header.suite)
    record = Signoff.model_validate(
        desk.heading(reviewer, reason) | keys | {"definitions": definitions, "scope": scope}
    )
    return SignoffView(desk.run.header.name, record.condition, day, desk.store([record]))
