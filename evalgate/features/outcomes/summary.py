"""Computes the views of `evalgate outcomes summary` and `audit` from the business events of a run.

An event says what a person did in real work with an answer or a document. An answer that has been reviewed is a draft,
and its grade is the worst thing that happened to it, from `accept` to `critical`. A cycle is the time from assigning a
document until it is ready, in one of two arms: `assisted` by the system, or `baseline` without it. An escalation is a
question that was handed on to someone else to resolve.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from math import ceil, fsum
from pathlib import Path
from statistics import median

from evalgate.decision import outcomes
from evalgate.decision.baselines.comparison import compare_matched
from evalgate.decision.baselines.timing import describe_timing_difference
from evalgate.decision.figures.intervals import Estimate, estimate_rate
from evalgate.decision.withdrawals import RunEvents
from evalgate.decision.work_log import LIGHT_GRADES, AnswerHistory, DocumentCycle, WorkLog, hours_between
from evalgate.features.outcomes.importing import load_run_events
from evalgate.features.outcomes.views import (
    ArmView,
    AuditedAnswer,
    AuditView,
    Exposure,
    OutcomeSummaryView,
    Spread,
    WithdrawnEvent,
)
from evalgate.features.review.context import decision_date
from evalgate.model.outcome_policy import OutcomePolicy
from evalgate.model.outcomes import GRADES, Action
from evalgate.model.verdict import Rate
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import truncate
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace

# Each metric is the share of answers that have one of these grades.
_GRADES_BY_METRIC = {
    "usable": (*LIGHT_GRADES, Action.ESCALATE),
    "major_rework": (Action.MAJOR_REWORK,),
    "critical": (Action.CRITICAL,),
}
_DECIMAL_PLACES = 6
_MAX_TEXT_LENGTH = 2000


def load_outcome_summary(run: str, *, at: date | str | None = None, workspace: Path | str = ".") -> OutcomeSummaryView:
    """Load the events of the named run, and return their summary under the current ruleset.

    `at` is the day by which to tell whether an unresolved escalation is late. It is today by default.
    """
    found_workspace = Workspace.find(workspace)
    day = decision_date(at)
    stored_run = open_run(found_workspace, run)
    ruleset = load_current_ruleset(found_workspace, stored_run.header.suite)
    return summarise_events(stored_run.header.name, load_run_events(stored_run, ruleset), ruleset.outcomes, day)


def summarise_events(run: str, events: RunEvents, policy: OutcomePolicy | None, day: date) -> OutcomeSummaryView:
    """Return the counts, shares and times of a run's events, and whether they meet the policy's limits on `day`."""
    work = WorkLog(events.active)
    limits = outcomes.check_limits(policy, work, day)
    drafts_by_grade: dict[Action, list[AnswerHistory]] = {grade: [] for grade in GRADES}
    for draft in work.answers:
        drafts_by_grade[draft.grade].append(draft)
    found_later = Counter(draft.grade for draft in work.answers if draft.escaped_review)
    arms = {arm: _summarise_arm(cycles) for arm, cycles in work.cycles.items() if cycles}
    allowed_hours = policy.escalation_hours if policy else None
    withdrawn = [WithdrawnEvent.from_records(event, withdrawal) for event, withdrawal in events.withdrawn]
    rules = policy.match if policy else None
    timing = describe_timing_difference(work, guess=bool(rules))
    return OutcomeSummaryView(
        run=run,
        state=outcomes.combine_limit_results(work, limits)[0],
        limits=limits,
        synthetic=bool(work.synthetic),
        exposure=_measure_exposure(work),
        actions={grade: len(drafts) for grade, drafts in drafts_by_grade.items()},
        found_later={grade: found_later[grade] for grade in GRADES if grade in found_later},
        metrics={name: work.grade_rate(*grades) for name, grades in _GRADES_BY_METRIC.items()},
        intervals=_estimate_metrics(work.answers),
        critical=[_describe_answer(draft) for draft in drafts_by_grade[Action.CRITICAL]],
        minutes=_summarise_minutes(drafts_by_grade),
        expert_hours=round(work.expert_minutes / 60, _DECIMAL_PLACES),
        untimed=work.untimed,
        escalations=None if allowed_hours is None else work.count_escalations(allowed_hours, day),
        escalation_hours=_summarise_escalation_hours(work.answers),
        unresolved=sum(_has_unresolved_escalation(draft) for draft in work.answers),
        median_cycle_hours={arm: view.cycle.median for arm, view in arms.items() if view.cycle},
        arms=arms,
        withdrawn=sorted(withdrawn, key=lambda event: not event.critical),
        matched=compare_matched(work, rules) if rules else None,
        timing_warning=f"{timing[0].upper()}{timing[1:]}. That alone can make one arm seem quicker."
        if timing
        else None,
    )


def draw_audit_sample(run: str, *, workspace: Path | str = ".") -> AuditView:
    """Return the answers to audit: a tenth of the accepted and lightly edited ones, and all the others.

    The run's digest seeds the draw, so the same events give the same sample on any machine.
    """
    found_workspace = Workspace.find(workspace)
    stored_run = open_run(found_workspace, run)
    ruleset = load_current_ruleset(found_workspace, stored_run.header.suite)
    work = WorkLog(load_run_events(stored_run, ruleset).active)
    sample = work.draw_audit_sample(stored_run.digest)
    drawn_count = sum(draft.grade in LIGHT_GRADES for draft in sample)
    return AuditView(
        run=stored_run.header.name,
        seed=stored_run.digest,
        synthetic=bool(work.synthetic),
        drawn=Rate(drawn_count, work.grade_rate(*LIGHT_GRADES).n, "answer"),
        answers=[_describe_answer(draft) for draft in sample],
    )


def _estimate_metrics(drafts: list[AnswerHistory]) -> dict[str, Estimate]:
    """Return each metric with its confidence interval. The answers of one document are not taken as independent."""
    document_sizes = Counter(draft.document for draft in drafts)
    estimates = {}
    for name, grades in _GRADES_BY_METRIC.items():
        hits = Counter(draft.document for draft in drafts if draft.grade in grades)
        clusters = Counter((hits[document], size) for document, size in document_sizes.items())
        metric = estimate_rate(clusters, "answer", "document")
        if metric:
            estimates[name] = metric
    return estimates


def _measure_exposure(work: WorkLog) -> Exposure:
    return Exposure(
        events=len(work.events),
        synthetic=work.synthetic,
        answers=len(work.answers),
        documents=len(work.documents),
        reviewers=len({event.reviewer for event in work.answer_events}),
        first=work.events[0].happened if work.events else None,
        last=work.events[-1].happened if work.events else None,
    )


def _summarise_arm(cycles: list[DocumentCycle]) -> ArmView:
    finished = [cycle for cycle in cycles if cycle.finished]
    # A span is the least and the most that a cycle can take. They are equal once it has finished.
    total_hours = [cycle.hours_range[0] for cycle in finished]
    paused_hours = [cycle.paused_hours for cycle in finished]
    return ArmView(
        open=len(cycles) - len(finished),
        cycle=_compute_spread(total_hours),
        paused=_compute_spread(paused for paused in paused_hours if paused),
        active=_compute_spread(total - paused for total, paused in zip(total_hours, paused_hours, strict=True)),
    )


def _summarise_minutes(drafts_by_grade: dict[Action, list[AnswerHistory]]) -> dict[Action, Spread]:
    """Return for each grade the spread of the minutes spent on one answer. Answers without minutes are left out."""
    spreads = {}
    for grade, drafts in drafts_by_grade.items():
        totals = []
        for draft in drafts:
            minutes = [event.minutes for event in draft.events if event.minutes is not None]
            if minutes:
                totals.append(fsum(minutes))
        spread = _compute_spread(totals)
        if spread:
            spreads[grade] = spread
    return spreads


def _summarise_escalation_hours(drafts: list[AnswerHistory]) -> Spread | None:
    """Return the spread of the hours that it took to resolve an escalation."""
    durations = []
    for draft in drafts:
        for escalated_at, resolved_at in draft.escalation_periods():
            if resolved_at:
                durations.append(hours_between(escalated_at, resolved_at))
    return _compute_spread(durations)


def _has_unresolved_escalation(draft: AnswerHistory) -> bool:
    return any(resolved_at is None for _, resolved_at in draft.escalation_periods())


def _compute_spread(values: Iterable[float]) -> Spread | None:
    """Return the distribution of the values, or None if there are none."""
    ordered = sorted(values)
    if not ordered:
        return None
    p90_rank = ceil(len(ordered) * 9 / 10)
    return Spread(
        n=len(ordered),
        min=round(ordered[0], _DECIMAL_PLACES),
        median=round(median(ordered), _DECIMAL_PLACES),
        p90=round(ordered[p90_rank - 1], _DECIMAL_PLACES),
        max=round(ordered[-1], _DECIMAL_PLACES),
    )


def _describe_answer(draft: AnswerHistory) -> AuditedAnswer:
    return AuditedAnswer(
        document=draft.document,
        answer=draft.answer,
        action=draft.grade,
        later=draft.escaped_review,
        reviewer=draft.worst_event.reviewer,
        reason=_shorten(draft.worst_event.reason),
        difference=_shorten(draft.worst_event.difference),
    )


def _shorten(text: str | None) -> str | None:
    return truncate(text, _MAX_TEXT_LENGTH) if text else text
