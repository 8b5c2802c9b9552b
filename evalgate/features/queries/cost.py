"""What a run cost in calls and in experts' time."""

from collections.abc import Iterable
from math import isfinite
from pathlib import Path

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.figures.cost import Spent, bill, spent
from evalgate.decision.run_results import RunResults
from evalgate.features.queries.views.figures import CostView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.errors import InputError
from evalgate.model.judging import JudgeNote
from evalgate.model.verdict import CaseStatus, quantity
from evalgate.shared.evaluating import info, notices_on, standing_of
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def cost(
    run: str, hourly_rate: float | None = None, *, workspace: Path | str = ".", progress: Progress = silent
) -> CostView:
    if hourly_rate is not None and not (isfinite(hourly_rate) and hourly_rate >= 0):
        raise InputError(f"--hourly-rate is {hourly_rate:g}. Give what an expert's hour costs, such as 120.")
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    ruleset, ledger = todays_ruleset(place, stored.header.suite), load_suite_evidence(place, stored.header.suite).ledger
    after = reviewed(
        standing_of(stored, ruleset, progress), build_review_context(stored, ruleset, ledger, today())
    ).after
    return cost_of(stored, after, ledger, hourly_rate, notices_on(stored, ruleset))


def cost_of(
    stored: StoredRun,
    after: RunResults,
    ledger: EvidenceLog,
    hourly_rate: float | None = None,
    noted: Iterable[str] = (),
) -> CostView:
    """A review or a judgement counts for the run that it was given on, and not for those that it carries over to."""
    run = stored.header.name
    calls = [(output.cost, len(output.attempts)) for _, _, outputs in stored.answered() for output in outputs]
    outputs, judge = spent((amount for amount, _ in calls), "output"), _judging(ledger, run)
    reviews = spent((review.minutes for review in ledger.current if review.run == run), "review")
    notices, retried = list(noted), sum(attempts for _, attempts in calls)
    if retried:
        notices.append(f"No cost is recorded for {quantity(retried, 'failed attempt')} before a retry.")
    if kept := stored.header.origin.kept_from:
        notices.append(f"Outputs that were kept from {kept} count here too.")
    whole, complete = bill(outputs, judge, reviews, hourly_rate), not retried
    complete &= not any(part.unrecorded for part in (outputs, judge, reviews))
    correct, critical = after.metrics()["correct"].n, after.terminals()[CaseStatus.CRITICAL_WRONG]
    each = correct, whole.per(correct), critical, whole.per(critical)
    return CostView(info(stored), outputs, judge, reviews, retried, hourly_rate, complete, whole, *each, notices)


def _judging(ledger: EvidenceLog, run: str) -> Spent:
    """A judge's records do not say what they cost."""
    return spent((None for note in ledger.all(JudgeNote) if note.run == run), "judgement")
