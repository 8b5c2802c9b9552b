"""Who may say what. It is always asked of a roster as it is today, and never taken from a record."""

from datetime import date

from evalgate.decision.case_status import CaseState
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.model.errors import closest
from evalgate.model.labels import Reaffirmation
from evalgate.model.roster import ADJUDICATOR, Reviewer, person
from evalgate.model.ruleset import Ruleset


class Authority:
    """Without `reviewers` anyone may do anything. A role of None is held by everyone who is listed."""

    def __init__(self, ruleset: Ruleset, roster: Ruleset | None = None) -> None:
        """Where a `roster` is given, its people, owners and roles stand in for the ruleset's own."""
        roster = roster or ruleset
        self.people: dict[str, Reviewer] = {person(name): listed for name, listed in roster.reviewers.items()}
        self.approvals = {name: roster.approvals.get(name, role) for name, role in ruleset.approvals.items()}
        self._criteria = ruleset.criteria | roster.criteria

    def keys(self, name: str) -> tuple[str, ...]:
        return self.people[name].keys if name in self.people else ()

    def owner(self, criterion: str) -> str | None:
        return self._criteria[criterion].owner if criterion in self._criteria else None

    def role_for(self, criterion: str, ruling: bool) -> str | None:
        return ADJUDICATOR if ruling else self.owner(criterion)

    def refusal(
        self, name: str, role: str | None, case: CaseState | None = None, day: date | None = None
    ) -> str | None:
        """Why this person may not act in the role. An absence bars only what is done on that day."""
        if not self.people:
            return None
        if not (listed := self.people.get(name)):
            near = closest(name, self.people)
            return f"{name} is not among the ruleset's `reviewers`." + f" Did you mean {near}?" * bool(near)
        if role and role not in listed.roles:
            holders = [other for other in self.people if role in self.people[other].roles]
            remedy = f"Ask {' or '.join(holders[:3])}." if holders else "Give it to someone under `reviewers`."
            return f"{name} does not hold the role `{role}`. {remedy}"
        stakes = listed.interests
        if case and (case.tenant in stakes.tenant or case.document in stakes.document or case.id in stakes.case):
            return f"{name} has a conflict of interest in `{case.id}`. Ask another holder of the role."
        if day and any(absence.start <= day <= absence.until for absence in listed.away):
            return f"{name} is listed as away on {day}, and nobody may stand in. Mend `away`, or wait."
        return None

    def reaffirmed(self, ledger: EvidenceLog) -> set[tuple[str, str]]:
        """Each review's id, with a rubric that the criterion's owner carried it to."""
        valid = (r for r in ledger.all(Reaffirmation) if not self.refusal(r.reviewer, self.owner(r.criterion)))
        return {(label, record.rubric) for record in valid for label in record.labels}

    def available(self, role: str | None, case: CaseState | None, day: date) -> set[str]:
        return {name for name in self.people if not self.refusal(name, role, case, day)}
