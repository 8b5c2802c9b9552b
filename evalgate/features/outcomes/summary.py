"""What the events of a run add up to, and the answers that an auditor should look at."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import starmap
from math import ceil, fsum
from pathlib import Path
from statistics import median

from evalgate.decision import outcomes
from evalgate.decision.figures.intervals import Estimate, estimate
from evalgate.decision.withdrawals import Events
from evalgate.decision.work import LIGHT, Cycle, Draft, Work, hours
from evalgate.features.outcomes.importing import events_of
from evalgate.features.outcomes.views import (
    ArmView,
    Audited,
    AuditView,
    Exposure,
    OutcomeSummaryView,
    Spread,
    Withdrawn,
)
from evalgate.features.review.context import today
from evalgate.model.outcomes import GRADES, Action, OutcomePolicy
from evalgate.model.verdict import Rate
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.phrases import cut
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace

_METRICS = {
    "usable": (*LIGHT, Action.ESCALATE),
    "major_rework": (Action.MAJOR_REWORK,),
    "critical": (Action.CRITICAL,),
}


def outcomes_summary(run: str, *, at: date | str | None = None, workspace: Path | str = ".") -> OutcomeSummaryView:
    place, day = Workspace.find(workspace), today(at)
    stored = open_run(place, run)
    ruleset = todays_ruleset(place, stored.header.suite)
    return summarised(stored.header.name, events_of(stored, ruleset), ruleset.outcomes, day)


def summarised(run: str, events: Events, policy: OutcomePolicy | None, day: date) -> OutcomeSummaryView:
    work = Work(events.standing)
    limits = outcomes.limits(policy, work, day)
    graded = {grade: [draft for draft in work.drafts if draft.grade is grade] for grade in GRADES}
    arms = {arm: _arm(cycles) for arm, cycles in work.cycles.items() if cycles}
    waits = [draft.waits() for draft in work.drafts]
    allowed = policy.escalation_hours if policy else None
    return OutcomeSummaryView(
        run=run,
        state=outcomes.overall(work, limits)[0],
        limits=limits,
        synthetic=bool(work.synthetic),
        exposure=_exposure(work),
        actions={grade: len(drafts) for grade, drafts in graded.items()},
        found_later={grade: n for grade, drafts in graded.items() if (n := sum(draft.escaped for draft in drafts))},
        metrics={name: work.share(*grades) for name, grades in _METRICS.items()},
        intervals={name: found for name, grades in _METRICS.items() if (found := _estimate(work, grades))},
        critical=[_audited(draft) for draft in graded[Action.CRITICAL]],
        minutes={grade: spread for grade, drafts in graded.items() if (spread := _minutes(drafts))},
        expert_hours=round(work.expert_minutes / 60, 6),
        untimed=work.untimed,
        escalations=None if allowed is None else work.escalations(allowed, day),
        escalation_hours=_spread(hours(start, end) for each in waits for start, end in each if end),
        unresolved=sum(not all(end for _, end in each) for each in waits),
        median_cycle_hours={arm: view.cycle.median for arm, view in arms.items() if view.cycle},
        arms=arms,
        withdrawn=sorted(starmap(Withdrawn.of, events.withdrawn), key=lambda one: not one.critical),
    )


def outcomes_audit(run: str, *, workspace: Path | str = ".") -> AuditView:
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    work = Work(events_of(stored, todays_ruleset(place, stored.header.suite)).standing)
    sample = work.audit(stored.digest)
    drawn = Rate(sum(draft.grade in LIGHT for draft in sample), work.share(*LIGHT).n, "answer")
    return AuditView(stored.header.name, stored.digest, bool(work.synthetic), drawn, list(map(_audited, sample)))


def _estimate(work: Work, grades: tuple[Action, ...]) -> Estimate | None:
    sizes = Counter(draft.document for draft in work.drafts)
    hits = Counter(draft.document for draft in work.drafts if draft.grade in grades)
    return estimate(Counter((hits[document], size) for document, size in sizes.items()), "answer", "document")


def _exposure(work: Work) -> Exposure:
    return Exposure(
        events=len(work.events),
        synthetic=work.synthetic,
        answers=len(work.drafts),
        documents=len(work.documents),
        reviewers=len({event.reviewer for event in work.reviews}),
        first=work.events[0].happened if work.events else None,
        last=work.events[-1].happened if work.events else None,
    )


def _arm(cycles: list[Cycle]) -> ArmView:
    done = [(cycle.span[0], cycle.paused) for cycle in cycles if cycle.finished]
    return ArmView(
        open=len(cycles) - len(done),
        cycle=_spread(whole for whole, _ in done),
        paused=_spread(paused for _, paused in done if paused),
        active=_spread(whole - paused for whole, paused in done),
    )


def _minutes(drafts: list[Draft]) -> Spread | None:
    timed = ([event.minutes for event in draft.events if event.minutes is not None] for draft in drafts)
    return _spread(fsum(minutes) for minutes in timed if minutes)


def _spread(values: Iterable[float]) -> Spread | None:
    if not (ranked := sorted(values)):
        return None
    marks = ranked[0], median(ranked), ranked[ceil(len(ranked) * 9 / 10) - 1], ranked[-1]
    return Spread(len(ranked), *(round(mark, 6) for mark in marks))


def _audited(draft: Draft) -> Audited:
    worst = draft.worst
    reason, difference = (text and cut(text, 2000) for text in (worst.reason, worst.difference))
    return Audited(draft.document, draft.answer, draft.grade, draft.escaped, worst.reviewer, reason, difference)
