"""Why a sign-off or an approval that someone gave does not count. Unless they are told, they give it again."""

from evalgate.decision.approvals import condition_of
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.review.signing import UNSIGNED
from evalgate.model.labels import Signoff
from evalgate.model.verdict import State
from evalgate.shared.phrases import some


def uncounted(weighed: GateResult, base: str | None) -> list[str]:
    hearing = weighed.hearings[0]
    waiting = {c.id for c in weighed.conditions if c.required and c.state is State.INCONCLUSIVE}
    roles: dict[str, str | None] = dict.fromkeys(waiting)
    if "approvals" in waiting:
        roles |= {condition_of(name): role for name, role in hearing.authority.approvals.items()}
    own = [s for s in hearing.ledger.all(Signoff) if s.run.digest == hearing.run and s.condition in roles]
    faults = [(s, _fault(s, roles[s.condition], weighed, base or "the ruleset")) for s in own]
    given = {signoff.condition for signoff, fault in faults if not fault}
    return sorted(
        {
            f"The sign-off of {s.condition} by {s.reviewer.removesuffix(UNSIGNED)} does not count: {fault}."
            for s, fault in faults
            if s.condition not in given
        }
    )


def _fault(signoff: Signoff, role: str | None, weighed: GateResult, roster: str) -> str | None:
    hearing, today = weighed.hearings[0], dict(weighed.grounds.definitions or ())
    if signoff.reviewer.endswith(UNSIGNED):
        return f"it is not signed with a key that {roster} gives them"
    if hearing.authority.refusal(signoff.reviewer, role):
        return f"{roster} does not list them " + (f"with the role `{role}`" if role else "under `reviewers`")
    if changed := [name for name, digest in signoff.definitions if digest != today.get(name)]:
        return f"the {some(changed)} changed since"
    return f"it expired on {signoff.until}" if signoff.until and signoff.until < hearing.day else None
