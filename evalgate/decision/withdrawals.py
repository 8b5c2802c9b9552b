"""Separates a run's outcome events into those that count and those that were withdrawn.

An event records what happened to an answer in real work, such as a rework. A reviewer can withdraw one that was
recorded in error. A withdrawal erases nothing, and counts only while the ruleset's `reviewers` let its author make it.
`Authority` says what each reviewer's roles permit.
"""

from dataclasses import dataclass, field

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.model.outcomes import Event, Withdrawal
from evalgate.model.verdict import format_count


@dataclass(frozen=True)
class RunEvents:
    """The outcome events of one run."""

    active: list[Event] = field(default_factory=list)
    """The events that count, as they are stored. Two branches may each have stored the same one."""
    withdrawn: list[tuple[Event, Withdrawal]] = field(default_factory=list)
    """Each withdrawn event once, in the order of time, with its withdrawal."""
    withdrawn_digests: frozenset[str] = frozenset()
    """The `row_digest` of every stored event that was withdrawn."""

    @classmethod
    def collect(cls, run_digest: str, log: EvidenceLog, authority: Authority) -> "RunEvents":
        """Collect a run's events from an evidence log whose signatures have been checked."""
        stored = [event for event in log.all(Event) if event.run.digest == run_digest]
        withdrawals = [withdrawal for withdrawal in log.all(Withdrawal) if withdrawal.run.digest == run_digest]
        if not withdrawals:
            return cls(stored)

        event_by_content = {event.row_digest: event for event in stored}
        withdrawal_by_content = {}
        for withdrawal in withdrawals:
            for content in withdrawal.events:
                event = event_by_content.get(content)
                if event and not explain_withdrawal_refusal(withdrawal.reviewer, event, authority):
                    withdrawal_by_content[content] = withdrawal

        withdrawn_by_key = {}
        for content, withdrawal in withdrawal_by_content.items():
            withdrawn_event = event_by_content[content]
            withdrawn_by_key[withdrawn_event.key] = (withdrawn_event, withdrawal)
        return cls(
            [event for event in stored if event.row_digest not in withdrawal_by_content],
            [withdrawn_by_key[key] for key in sorted(withdrawn_by_key)],
            frozenset(withdrawal_by_content),
        )

    def describe_withdrawn(self) -> str:
        """Return a phrase such as "2 events withdrawn (1 critical)", or "" if none was.

        It names nobody, so any audience of a report may read it.
        """
        if not self.withdrawn:
            return ""
        phrase = f"{format_count(len(self.withdrawn), 'event')} withdrawn"
        critical_count = sum(event.is_critical for event, _ in self.withdrawn)
        return f"{phrase} ({critical_count} critical)" if critical_count else phrase


def explain_withdrawal_refusal(name: str, event: Event, authority: Authority) -> str | None:
    """Return why the reviewer of this name may not withdraw the event, or None if they may."""
    if not authority.people and event.is_critical:
        return "only one of the ruleset's `reviewers` may withdraw a critical event, and it lists none. Add them."
    reviewer = authority.people.get(name)
    if reviewer and (event.document in reviewer.interests.document or event.answer in reviewer.interests.case):
        return f"{name} has a conflict of interest in `{event.document}`. Ask another reviewer."
    if reviewer and reviewer.interests.tenant and event.is_critical:
        return f"{name} has a conflict of interest in a tenant, and an event names none. Ask another reviewer."
    return authority.refusal_reason(name)
