"""Implements `cost`: what a run cost in calls to the system and to the judge, and in reviewers' time."""

from collections.abc import Iterable
from math import isfinite
from pathlib import Path

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.figures.cost import compute_run_cost, sum_spending
from evalgate.decision.run_results import RunResults
from evalgate.features.queries.grading import describe_provisional_passes, grade_with_reviews
from evalgate.features.queries.views.cost import CostView
from evalgate.features.review.context import decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.errors import InputError
from evalgate.model.judging import JudgeRecordBase
from evalgate.model.verdict import CaseStatus, format_count
from evalgate.shared.evaluating import ruleset_change_notices, summarise_run
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def measure_cost(
    run: str, hourly_rate: float | None = None, *, workspace: Path | str = ".", progress: Progress = no_progress
) -> CostView:
    """Return the cost of the named run: in all, for each correct case, and for each critical failure that it caught.

    `hourly_rate` turns the reviewers' minutes into money. Cases are counted under the current ruleset, after review.
    Raises InputError for an invalid hourly rate.
    """
    if hourly_rate is not None and not (isfinite(hourly_rate) and hourly_rate >= 0):
        raise InputError(f"--hourly-rate is {hourly_rate:g}. Give what an expert's hour costs, such as 120.")
    root = Workspace.find(workspace)
    stored_run = open_run(root, run)
    ruleset = load_current_ruleset(root, stored_run.header.suite)
    evidence_log = load_suite_evidence(root, stored_run.header.suite).log
    reviewed = grade_with_reviews(stored_run, ruleset, evidence_log, decision_date(), progress)
    notices = ruleset_change_notices(stored_run, ruleset)
    notices += describe_provisional_passes(run, reviewed.count_provisional_cases())
    return build_cost_view(stored_run, reviewed.after, evidence_log, hourly_rate, notices)


def build_cost_view(
    run: StoredRun,
    results: RunResults,
    evidence_log: EvidenceLog,
    hourly_rate: float | None = None,
    other_notices: Iterable[str] = (),
) -> CostView:
    """Return the cost of a run that is graded already. `results` are its results after review.

    A review or a judgement counts for the run that it was given on, and not for later runs that reuse it.
    """
    output_costs: list[float | None] = []
    failed_attempts = 0
    for output in run.output_summaries():
        output_costs.append(output.cost)
        failed_attempts += len(output.attempts)
    outputs = sum_spending(output_costs, "output")
    name = run.header.name
    # The judge's records do not say what they cost, so each counts as unrecorded.
    judge = sum_spending((None for record in evidence_log.all(JudgeRecordBase) if record.run == name), "judgement")
    reviews = sum_spending((review.minutes for review in evidence_log.current_reviews if review.run == name), "review")

    notices = list(other_notices)
    if failed_attempts:
        notices.append(f"No cost is recorded for {format_count(failed_attempts, 'failed attempt')} before a retry.")
    if run.header.origin.kept_from:
        notices.append(f"Outputs that were kept from {run.header.origin.kept_from} count here too.")

    total = compute_run_cost(outputs, judge, reviews, hourly_rate)
    correct = results.metrics()["correct"].n
    critical = results.status_counts()[CaseStatus.CRITICAL_WRONG]
    return CostView(
        run=summarise_run(run),
        outputs=outputs,
        judge=judge,
        reviews=reviews,
        retried=failed_attempts,
        hourly_rate=hourly_rate,
        complete=not (failed_attempts or outputs.unrecorded or judge.unrecorded or reviews.unrecorded),
        cost=total,
        correct=correct,
        per_correct=total.divided_by(correct),
        critical=critical,
        per_critical=total.divided_by(critical),
        notices=notices,
    )
