"""Decides who may label, rule on, override or sign off what, from the ruleset's list of reviewers.

The ruleset is a suite's configuration file. It gives each reviewer roles, and says which role grades and which owns
each criterion (one thing that an answer must get right). Permissions always come from the current list, never from a
stored record. So the labels of someone who has left, or has lost a role, stop counting. That list is also called the
roster.
"""

from datetime import date

from evalgate.decision.case_status import CaseState
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.model.errors import find_closest_word
from evalgate.model.labels import Reaffirmation
from evalgate.model.roster import ADJUDICATOR, Interests, Reviewer, normalise_reviewer_id
from evalgate.model.ruleset import Ruleset

_MAX_SUGGESTED_REVIEWERS = 3


class Authority:
    """The permissions of a ruleset's reviewers.

    If the ruleset lists no `reviewers`, anyone may do anything. A role of None means any listed reviewer.
    """

    def __init__(self, ruleset: Ruleset, roster: Ruleset | None = None) -> None:
        """`roster` is another ruleset, such as the base branch's, whose people, owners and roles take precedence."""
        roster = roster or ruleset
        self.people: dict[str, Reviewer] = {
            normalise_reviewer_id(name): reviewer for name, reviewer in roster.reviewers.items()
        }
        """The listed reviewers, by normalised id."""
        self.approvals = {name: roster.approvals.get(name, role) for name, role in ruleset.approvals.items()}
        """The role that must give each approval that a release needs."""
        self._criteria = ruleset.criteria | roster.criteria

    def public_keys(self, name: str) -> tuple[str, ...]:
        """Return the reviewer's public SSH keys, which are none for someone who is not listed."""
        return self.people[name].keys if name in self.people else ()

    def owner_role(self, criterion: str) -> str | None:
        """Return the role that owns a criterion, or None if any reviewer may label it."""
        return self._criteria[criterion].owner if criterion in self._criteria else None

    def role_for(self, criterion: str, ruling: bool) -> str | None:
        """Return the role that it takes to label a criterion or, with `ruling`, to settle a disagreement on it."""
        return ADJUDICATOR if ruling else self.owner_role(criterion)

    def refusal_reason(
        self, name: str, role: str | None = None, case: CaseState | None = None, day: date | None = None
    ) -> str | None:
        """Return a message that says why this person may not act in the role, or None if they may.

        Without a `role`, any listed reviewer may act. Conflicts of interest are checked only if a `case` is given, and
        absences only if a `day` is. An absence stops a person from acting on that day, and does not cancel what they
        did earlier.
        """
        if not self.people:
            return None
        reviewer = self.people.get(name)
        if not reviewer:
            similar_name = find_closest_word(name, self.people)
            hint = f" Did you mean {similar_name}?" if similar_name else ""
            return f"{name} is not among the ruleset's `reviewers`.{hint}"
        if role and role not in reviewer.roles:
            return f"{name} does not hold the role `{role}`. {self._suggest_holders(role)}"
        if case and _has_conflict_of_interest(reviewer.interests, case):
            return f"{name} has a conflict of interest in `{case.id}`. Ask another holder of the role."
        if day and any(absence.start <= day <= absence.until for absence in reviewer.away):
            return f"{name} is listed as away on {day}, and nobody may stand in. Correct `away`, or wait."
        return None

    def reaffirmed_labels(self, log: EvidenceLog) -> set[tuple[str, str]]:
        """Return (review id, rubric digest) for each label that a criterion's owner carried over to a new rubric."""
        carried_over: set[tuple[str, str]] = set()
        for reaffirmation in log.all(Reaffirmation):
            if not self.refusal_reason(reaffirmation.reviewer, self.owner_role(reaffirmation.criterion)):
                carried_over.update((review_id, reaffirmation.rubric) for review_id in reaffirmation.labels)
        return carried_over

    def available_reviewers(self, role: str | None, case: CaseState | None, day: date) -> set[str]:
        """Return the listed reviewers who hold the role, have no conflict of interest in the case, and are not away."""
        return {name for name in self.people if not self.refusal_reason(name, role, case, day)}

    def _suggest_holders(self, role: str) -> str:
        holders = [name for name, reviewer in self.people.items() if role in reviewer.roles]
        if not holders:
            return "Give it to someone under `reviewers`."
        return f"Ask {' or '.join(holders[:_MAX_SUGGESTED_REVIEWERS])}."


def _has_conflict_of_interest(interests: Interests, case: CaseState) -> bool:
    return case.tenant in interests.tenant or case.document in interests.document or case.id in interests.case
