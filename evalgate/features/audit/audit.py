"""Implements `audit`: how well each layer graded in a month or a quarter, and what should change.

It only reads. `decision/audit/` computes the figures and the proposals.
"""

from datetime import date
from pathlib import Path

from evalgate.decision.audit.drift import measure_outcome_drift
from evalgate.decision.audit.grading_proposals import propose_grading_changes
from evalgate.decision.audit.history import History
from evalgate.decision.audit.layers import audit_layers
from evalgate.decision.audit.period import Period, parse_period, six_months_to
from evalgate.decision.audit.proposal import Proposal, ProposalKind, Withheld
from evalgate.decision.audit.queue_age import measure_queue_age
from evalgate.decision.audit.sample_proposals import propose_higher_rates, propose_lower_rates
from evalgate.features.audit.loading import load_history
from evalgate.features.audit.views import AuditView, SuiteAudit
from evalgate.features.review.context import decision_date
from evalgate.model.errors import InputError
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.workspace import Workspace

_YEARS = range(1970, 3000)


def audit(
    suite: str | None = None,
    *,
    period: str = "month",
    at: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> AuditView:
    """Return the audit of one suite, or of each, for a period such as `2026-07` or `2026-Q3`.

    `at` is the day of the audit. Raises InputError for an unknown suite, and for a period that has not begun.
    """
    root = Workspace.find(workspace)
    today = decision_date(at)
    audited = _choose_period(period, today)
    previous = audited.previous()
    window = six_months_to(today)
    suites = {}
    for name in sorted(root.suites()) if suite is None else [suite]:
        history = load_history(root, name, min(previous.start, window.start), today, progress)
        suites[name] = _audit_suite(history, audited, window, today)
    return AuditView(audited, previous, today, window.start, suites)


def _choose_period(typed: str, today: date) -> Period:
    """Return the period to audit. Raises InputError if it has not begun, or if a year must be a slip."""
    remedy = f"is out of range. Give a year from {_YEARS[0]} to {_YEARS[-1]}."
    if today.year not in _YEARS:
        raise InputError(f"--at: {today} {remedy}")
    try:
        period = parse_period(typed, today)
    except ValueError as error:
        raise InputError(f"--period: {error}") from None
    if period.start > today:
        raise InputError(f"--period: {period.name} has not begun on {today}. Name an earlier one.")
    if period.start.year not in _YEARS:
        raise InputError(f"--period: {period.name} {remedy}")
    return period


def _audit_suite(history: History, period: Period, window: Period, today: date) -> SuiteAudit:
    considered = [
        *propose_higher_rates(history, period),
        *propose_grading_changes(history, window),
        *propose_lower_rates(history, window),
    ]
    considered.sort(key=lambda change: list(ProposalKind).index(change.kind))
    return SuiteAudit(
        runs=[run.name for run in history.runs if run.day in period],
        layers=audit_layers(history, period),
        escapes=[escape for escape in history.escapes if escape.day in period],
        queue=measure_queue_age(history.runs, period, today),
        outcomes=measure_outcome_drift(history.real_answers, period),
        proposals=[change for change in considered if isinstance(change, Proposal)],
        withheld=[change for change in considered if isinstance(change, Withheld)],
        notices=_list_notices(history, period),
    )


def _list_notices(history: History, period: Period) -> list[str]:
    notices = []
    if history.runs and not any(run.day in period for run in history.runs):
        latest = history.runs[-1]
        notices.append(f"No run was made in {period.name}. The latest, {latest.name}, is from {latest.day:%Y-%m}.")
    excluded = [
        f"{format_count(run.excluded, 'case')} of {run.name}"
        for run in history.runs
        if run.excluded and run.day in period
    ]
    if excluded:
        notices.append(f"Left out for a missing output or an error: {list_some(excluded)}.")
    if history.unreadable_runs:
        notices.append(f"Left out as damaged: {list_some(history.unreadable_runs)}. `evalgate verify` says why.")
    has_synthetic_events = any(event.synthetic for answer in history.real_answers for event in answer.events)
    if has_synthetic_events or any(run.synthetic for run in history.runs):
        notices.append("Some of this is based on synthetic answers or events.")
    return notices
