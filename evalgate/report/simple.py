"""Keeps what a workspace does not use out of its HTML and Markdown reports.

Any report leaves out unused sections. That of a simple workspace also lacks stages, escalation and automation.
A workspace is *simple* if it uses no advanced feature, such as listed reviewers, approvals or outcomes. The gate says
so in `is_simple`. Nothing that bears on the verdict is left out, and the formats for programs keep everything.
"""

from dataclasses import replace

from evalgate.checks.measures import SUPPORT_CHECK_PREFIXES
from evalgate.decision.conditions.outcomes import OUTCOMES
from evalgate.features.gate.gate_phrases import list_relevant_conditions
from evalgate.model.result import JUDGE
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Stage
from evalgate.report.release_note import describe_unmeasured_condition
from evalgate.report.views import ReportView


def hide_unused_parts(view: ReportView) -> ReportView:
    """Return the view without the conditions and the rate that a simple workspace has no use for."""
    if not view.is_simple:
        return view
    relevant = list_relevant_conditions(view)
    hidden = [condition for condition in view.conditions if condition not in relevant]
    hidden_ids = {condition.id for condition in hidden}
    hidden_gaps = set(map(describe_unmeasured_condition, hidden))

    def keep_used(conditions: list[Condition]) -> list[Condition]:
        return [condition for condition in conditions if condition.id not in hidden_ids]

    note = view.note
    if note:
        gaps = [gap for gap in note.not_measured if gap not in hidden_gaps]
        note = replace(note, met=keep_used(note.met), unmet=keep_used(note.unmet), not_measured=gaps)
    metrics = {name: rate for name, rate in view.metrics.items() if name != "automation"}
    return replace(view, conditions=relevant, metrics=metrics, note=note)


def has_claim_support(view: ReportView) -> bool:
    """Return whether the share of supported claims means anything: some claim cites a source, or a check wants that."""
    all_metrics = [view.metrics, *(view.comparison.metrics.values() if view.comparison else ())]
    if any(metrics["claim_support"].n for metrics in all_metrics if "claim_support" in metrics):
        return True
    coverage = view.measures.coverage if view.measures else ()
    return any(row.check.startswith(SUPPORT_CHECK_PREFIXES) for row in coverage)


def stage_to_show(view: ReportView) -> Stage | None:
    """Return the verdict's stage, or None in a simple workspace that did not ask for one."""
    return None if view.is_simple and view.stage is Stage.RELEASE else view.stage


def statuses_to_show(view: ReportView) -> list[CaseStatus]:
    """Return the statuses to count. A simple workspace sees CORRECT_BOUNDARY only if some case has it."""
    counts = view.comparison.terminals.values() if view.comparison else [view.terminals]
    if view.is_simple and not any(by_status[CaseStatus.CORRECT_BOUNDARY] for by_status in counts):
        return [status for status in CaseStatus if status is not CaseStatus.CORRECT_BOUNDARY]
    return list(CaseStatus)


def list_used_sections(view: ReportView) -> set[str]:
    """Return which of the sections `claims`, `judge`, `queue`, `outcomes` and `cost` this run has any use for.

    A section that the ruleset asks for stays even without data, so that it can say what is missing.
    """
    measures = view.measures
    asks_for_judge = measures and any(row.check == JUDGE for row in measures.coverage)
    lacks_outcomes = any(
        condition.id == OUTCOMES.id and condition.required and condition.state is ConditionState.NOT_MEASURED
        for condition in view.conditions
    )
    cost = view.cost
    used = {
        "claims": view.metrics
        and (has_claim_support(view) or (measures and (measures.retrieval.measured.n or measures.disagreements))),
        "judge": view.calibration or (asks_for_judge and not view.is_simple and not view.audience),
        "queue": view.queue or view.capacity,
        "outcomes": view.outcomes or (lacks_outcomes and not view.audience),
        "cost": cost and (cost.outputs.recorded or cost.judge.recorded or cost.reviews.recorded),
    }
    return {name for name, is_used in used.items() if is_used}
