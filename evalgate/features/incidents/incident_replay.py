"""Reconstructs, for `incident open`, what each layer of grading had said about a case when its run shipped.

The layers are the automatic checks (`rules`), the judge, human review, and outcomes reported from real work. The replay
uses the ruleset and the evidence of the verdict on which the run shipped. Whatever was said later is listed too, but is
marked "afterwards" and does not count as an objection. A criterion is one thing that an answer must get right, and the
roster is the list of reviewers whose verdicts count.
"""

from collections.abc import Iterator
from typing import NamedTuple

from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures import incidents
from evalgate.decision.failures.causes import event_severity, is_event_about
from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.features.review.context import build_review_context
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.causes import Gap, Layer, LayerReport
from evalgate.model.labels import EvidenceRecord
from evalgate.model.outcomes import Event
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.verdict import ConditionState
from evalgate.shared import phrases
from evalgate.shared.evaluating import load_run_results
from evalgate.shared.progress import no_progress
from evalgate.store import evidence, integrity

_TEXT_IF_SILENT: dict[Layer, str] = {
    "rules": "found nothing",
    "judge": "did not judge it",
    "review": "nobody reviewed it",
    "outcomes": "no event names it",
}
"""The layers in the order in which they are listed, each with what to report if it said nothing."""


class Replay(NamedTuple):
    """What each layer said about a case, and the kind of gap that follows from it."""

    reports: tuple[LayerReport, ...]
    gap: Gap
    explanation: str


def replay_case(opened: OpenRun, case_id: str | None, answer_was_tested: bool) -> Replay:
    """Return what each layer and the gate had said about a case of the run, and which kind of gap let it ship.

    `case_id` is None if no case of the run has the incident's question. `answer_was_tested` says that the run contains
    the bad answer itself, and not another answer to that question.
    """
    run = opened.run
    workspace = opened.workspace
    verdict = _find_shipping_verdict(opened)
    ruleset = integrity.load_pinned_ruleset(workspace, verdict.ruleset) if verdict else run.ruleset
    roster = integrity.load_pinned_ruleset(workspace, verdict.roster) if verdict and verdict.roster else None
    day = verdict.at if verdict else opened.context.day
    results = load_run_results(run, ruleset, no_progress)

    suite_evidence = load_suite_evidence(workspace, run.header.suite)
    records_then: list[EvidenceRecord] = []
    if verdict:
        for file in verdict.evidence:
            records_then += suite_evidence.records_by_file.get(workspace.reviews / file, ())
    else:
        # With no verdict to date them, all records count but events: one may be the very report of the incident.
        for records in suite_evidence.records_by_file.values():
            records_then += [record for record in records if not isinstance(record, Event)]
    context_then = build_review_context(run, ruleset, EvidenceLog(records_then), day, roster)
    context_now = build_review_context(run, ruleset, suite_evidence.log, day, roster)
    results_then = apply_reviews_with_cache(results, context_then)

    if case_id is None:
        reports = [LayerReport(layer=layer, said="never saw this input") for layer in _TEXT_IF_SILENT]
    else:
        reports_then = _collect_reports(case_id, results_then, context_then)
        reports_now = _collect_reports(case_id, apply_reviews_with_cache(results, context_now), context_now)
        reports = _arrange_by_layer(reports_then, reports_now)
    reports.append(LayerReport(layer="verdict", said=_describe_verdict(verdict)))
    gap, explanation = incidents.classify_gap(case_id, results_then, reports, verdict, answer_was_tested)
    return Replay(tuple(reports), gap, explanation)


def _find_shipping_verdict(opened: OpenRun) -> RecordedVerdict | None:
    """Return the recorded verdict on which the run is taken to have shipped, if it has any."""
    verdicts = []
    for records in evidence.read(opened.workspace, opened.run.header.name).values():
        for record in records:
            if isinstance(record, RecordedVerdict) and record.run.digest == opened.run.digest:
                verdicts.append(record)
    return incidents.find_shipping_verdict(verdicts)


def _arrange_by_layer(reports_then: list[LayerReport], reports_now: list[LayerReport]) -> list[LayerReport]:
    """Return, layer by layer, what it said in time and what it said afterwards, or else that it said nothing."""
    afterwards = [
        LayerReport(layer=report.layer, said=f"afterwards: {report.said}")
        for report in reports_now
        if report not in reports_then
    ]
    arranged = []
    for layer, text_if_silent in _TEXT_IF_SILENT.items():
        of_layer = [report for report in reports_then + afterwards if report.layer == layer]
        arranged += of_layer or [LayerReport(layer=layer, said=text_if_silent)]
    return arranged


def _collect_reports(case_id: str, results: ReviewedRun, context: ReviewContext) -> list[LayerReport]:
    """Return everything that the four layers say about a case, without repeats."""
    case = results.before.cases[case_id]
    ruleset = results.before.ruleset
    reports = [
        *_report_findings(case, ruleset),
        *_report_judgements(case_id, ruleset, context),
        *_report_reviews(case_id, results),
        *_report_events(case, context),
    ]
    return list(dict.fromkeys(reports))


def _report_findings(case: CaseState, ruleset: Ruleset) -> Iterator[LayerReport]:
    for finding in phrases.sort_worst_first(case.findings):
        if not awaits_review(finding):
            objected = incidents.is_objection(finding) and _can_object(finding.criterion, ruleset)
            yield LayerReport(
                layer="rules", said=f"{finding.severity}: {phrases.format_finding(finding)}", saw=objected
            )


def _report_judgements(case_id: str, ruleset: Ruleset, context: ReviewContext) -> Iterator[LayerReport]:
    for (judged_id, criterion), judgements in find_current_judgements(ruleset, context.log, context.subjects).items():
        if judged_id != case_id:
            continue
        for judgement in judgements:
            text = _append_reason(f"{criterion}: {judgement.verdict}", judgement.reason)
            objected = judgement.verdict is Label.FAIL and _can_object(criterion, ruleset)
            yield LayerReport(layer="judge", said=text, saw=objected)


def _report_reviews(case_id: str, results: ReviewedRun) -> Iterator[LayerReport]:
    for (reviewed_id, criterion), panel in results.panels.items():
        if reviewed_id != case_id:
            continue
        for review in (*panel.votes, *panel.rulings, *panel.lapsed):
            text = _append_reason(f"{criterion}: {review.verdict}, by {review.reviewer}", review.reason)
            objected = review.verdict is Label.FAIL and _can_object(criterion, results.before.ruleset)
            yield LayerReport(layer="review", said=text, saw=objected)
    for override in results.exceptions:
        if override.case == case_id:
            yield LayerReport(layer="review", said=f"override of {phrases.format_override(override)}")


def _report_events(case: CaseState, context: ReviewContext) -> Iterator[LayerReport]:
    described = [(event, _append_reason(event.action_label, event.reason)) for event in context.events.active]
    for event, withdrawal in context.events.withdrawn:
        described.append((event, f"{event.action_label}, withdrawn by {withdrawal.reviewer}: {withdrawal.reason}"))
    for event, text in described:
        if is_event_about(event, case):
            yield LayerReport(layer="outcomes", said=text, saw=event_severity(event) is not None)


def _can_object(criterion: str, ruleset: Ruleset) -> bool:
    """Return whether failing this criterion counts as an objection. One of severity `info` does not."""
    return ruleset.severity(criterion) is not Severity.INFO


def _append_reason(text: str, reason: str | None) -> str:
    return f"{text}: {reason}" if reason else text


def _describe_verdict(record: RecordedVerdict | None) -> str:
    if not record:
        return "none was recorded"
    text = f"{record.verdict} for {record.stage}, on {record.at}"
    not_passed = [
        name
        for name, state in record.conditions.items()
        if state not in (ConditionState.PASS, ConditionState.NOT_MEASURED)
    ]
    if not_passed:
        text += f"; not passed: {', '.join(not_passed)}"
    return text
