"""Words the gate's notices about sign-offs and approvals that were given but do not count.

A sign-off is a reviewer's recorded consent to a release condition that waits for a person. An approval is a sign-off
that every release of the suite needs. Without a notice, a reviewer would simply give the same sign-off again.
`decision/signoffs.py` decides what counts.
"""

from evalgate.decision.approvals import approval_condition_id
from evalgate.decision.conditions.approvals import APPROVALS
from evalgate.decision.signoffs import SignoffProblem, check_signoffs, find_required_role, list_changed_definitions
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.review.signing import UNSIGNED_SUFFIX
from evalgate.model.labels import Signoff
from evalgate.model.verdict import ConditionState
from evalgate.shared.phrases import list_some


def explain_ignored_signoffs(result: GateResult, base_ref: str | None) -> list[str]:
    """Return a sentence on each sign-off that does not count, for the conditions that still wait for one.

    `base_ref` names the target branch, if its reviewers count in place of the ruleset's.
    """
    context = result.candidate_context
    waiting = {
        condition.id
        for condition in result.conditions
        if condition.required and condition.state is ConditionState.INCONCLUSIVE
    }
    if APPROVALS.id in waiting:
        waiting.update(approval_condition_id(name) for name in context.authority.approvals)
    checked = check_signoffs(context, result.inputs.definitions)
    waiting -= {signoff.condition for signoff, problem in checked if problem is None}

    notices = set()
    for signoff, problem in checked:
        if problem and signoff.condition in waiting:
            reviewer = signoff.reviewer.removesuffix(UNSIGNED_SUFFIX)
            why = _describe_problem(signoff, problem, result, roster_name=base_ref or "the ruleset")
            notices.add(f"The sign-off of {signoff.condition} by {reviewer} does not count: {why}.")
    for signoff, why in result.inputs.void_signoffs:
        if signoff.condition in waiting and signoff.run.digest == context.run_digest:
            notices.add(f"The sign-off of {signoff.condition} by {signoff.reviewer} does not count: {why}.")
    return sorted(notices)


def _describe_problem(signoff: Signoff, problem: SignoffProblem, result: GateResult, roster_name: str) -> str:
    match problem:
        case SignoffProblem.NOT_AUTHORIZED:
            if signoff.reviewer.endswith(UNSIGNED_SUFFIX):
                return f"it is not signed with a key that {roster_name} gives them"
            role = find_required_role(signoff, result.candidate_context.authority)
            where = f"with the role `{role}`" if role else "under `reviewers`"
            return f"{roster_name} does not list them {where}"
        case SignoffProblem.DEFINITIONS_CHANGED:
            return f"the {list_some(list_changed_definitions(signoff, result.inputs.definitions))} changed since"
        case SignoffProblem.EXPIRED:
            return f"it expired on {signoff.until}"
        case SignoffProblem.NO_EXPIRY:
            return "it has no expiry date"
