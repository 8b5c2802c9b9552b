"""Which events stand. A withdrawal erases nothing, and counts only while the roster lets its author make it."""

from dataclasses import dataclass, field

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.model.outcomes import Event, Withdrawal
from evalgate.model.verdict import quantity


@dataclass(frozen=True)
class Events:
    """Those of one run."""

    standing: list[Event] = field(default_factory=list)
    """As they are stored. Two branches may each have stored the same one."""
    withdrawn: list[tuple[Event, Withdrawal]] = field(default_factory=list)
    """Each event once, in the order of time."""
    void: frozenset[str] = frozenset()
    """The `content` of every record that was withdrawn."""

    @classmethod
    def of(cls, run: str, ledger: EvidenceLog, authority: Authority) -> "Events":
        """`run` is a digest, and the ledger's signatures have been checked."""
        stored = [event for event in ledger.all(Event) if event.run.digest == run]
        if not (withdrawals := [one for one in ledger.all(Withdrawal) if one.run.digest == run]):
            return cls(stored)
        told = {event.content: event for event in stored}
        taken = {
            content: one
            for one in withdrawals
            for content in one.events
            if content in told and not refusal(one.reviewer, told[content], authority)
        }
        once = {told[content].key: (told[content], one) for content, one in taken.items()}
        standing = [event for event in stored if event.content not in taken]
        return cls(standing, [once[key] for key in sorted(once)], frozenset(taken))

    @property
    def withdrawn_in_words(self) -> str:
        """It names nobody, so any audience may read it."""
        critical = sum(event.critical for event, _ in self.withdrawn)
        counted = f"{quantity(len(self.withdrawn), 'event')} withdrawn" + f" ({critical} critical)" * bool(critical)
        return counted * bool(self.withdrawn)


def refusal(name: str, event: Event, authority: Authority) -> str | None:
    """Why this person may not withdraw the event."""
    if not authority.people and event.critical:
        return "only one of the ruleset's `reviewers` may withdraw a critical event, and it lists none. Add them."
    listed = authority.people.get(name)
    if listed and (event.document in listed.interests.document or event.answer in listed.interests.case):
        return f"{name} has a conflict of interest in `{event.document}`. Ask another reviewer."
    if listed and listed.interests.tenant and event.critical:
        return f"{name} has a conflict of interest in a tenant, and an event names none. Ask another reviewer."
    return authority.refusal(name, None)
