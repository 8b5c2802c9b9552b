"""Applies a model judge's stored verdicts to the results of a run.

A *criterion* is one thing that an answer must get right, and a *judgement* is the judge's verdict on one criterion of
one case. The judge can do only two things. Its pass can clear a major criterion that waits for review, if the judge has
*qualified* by agreeing with experts' labels. And its fail can ask for a review. It never fails a case itself.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain

from evalgate.decision.case_status import CaseState, awaits_review, with_findings
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.qualification import JudgeQualifier, combine_verdicts, find_system_models
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import ReviewSubject, output_digests, rubric_digest
from evalgate.decision.run_results import RunResults
from evalgate.model.judging import Judgement
from evalgate.model.result import JUDGE, TO_CONFIRM, Finding, Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader, Ruleset, Severity
from evalgate.model.verdict import CaseStatus


def find_current_judgements(
    ruleset: Ruleset, evidence: EvidenceLog, subjects: Mapping[str, ReviewSubject]
) -> dict[tuple[str, str], list[Judgement]]:
    """Return the stored judgements that apply to a run, by case id and criterion.

    A judgement applies if the ruleset's current judge made it, under the current rubric, about the same answer and
    sources. `subjects` holds the digests of each case's answer and sources.
    """
    if not ruleset.judge:
        return {}
    rubrics = {
        name: rubric_digest(ruleset, name)
        for name, criterion in ruleset.criteria.items()
        if criterion.grader is Grader.JUDGE
    }
    by_item: dict[tuple[str, str], list[Judgement]] = {}
    for judgement in evidence.for_outputs(output_digests(subjects)).all(Judgement):
        if judgement.judge != ruleset.judge.identity or judgement.binding.rubric != rubrics.get(judgement.criterion):
            continue
        subject = subjects.get(judgement.case)
        if subject and subject.matches(judgement.binding) and judgement.eligible in (None, subject.eligible):
            by_item.setdefault((judgement.case, judgement.criterion), []).append(judgement)
    return dict(sorted(by_item.items()))


def apply_judgements(
    results: RunResults,
    evidence: EvidenceLog,
    subjects: Mapping[str, ReviewSubject],
    authority: Authority,
    contested: Collection[tuple[str, str]],
    model: str | None = None,
    known_qualifications: Mapping[tuple[str, str], bool] | None = None,
) -> RunResults:
    """Return a run's results with the judge's verdicts applied.

    `contested` holds each case id and criterion that a person has objected to, which no judge can clear. `model` is the
    model of the system under test, if the run records it. `known_qualifications` says, by criterion and prompt, whether
    the judge is qualified; what it lacks is derived from the evidence.
    """
    ruleset = results.ruleset
    judgements_by_item = find_current_judgements(ruleset, evidence, subjects)
    if not ruleset.judge or not judgements_by_item:
        return results
    systems = find_system_models(model, chain(*judgements_by_item.values()))
    qualifier = JudgeQualifier(ruleset.judge, results, evidence, authority, systems)

    @cache
    def is_qualified(criterion: str, prompt: str) -> bool:
        if known_qualifications and (criterion, prompt) in known_qualifications:
            return known_qualifications[criterion, prompt]
        return qualifier.is_qualified(criterion, prompt)

    cases = dict(results.cases)
    tally = results.tally.copy()
    for (case_id, criterion), judgements in judgements_by_item.items():
        case = cases[case_id]
        if case.status is CaseStatus.EXCLUDED:
            continue
        verdict = combine_verdicts(judgements)
        severity = ruleset.severity(criterion)
        cleared = (
            severity is Severity.MAJOR
            and verdict is Label.PASS
            and (case_id, criterion) not in contested
            and any(is_qualified(criterion, judgement.prompt) for judgement in judgements)
        )
        # An info or warning criterion counts as applied only once the judge has given a verdict on it.
        if not severity.affects_status and verdict is not Label.UNKNOWN:
            case = case._replace(applied=tuple(sorted({*case.applied, criterion})), checked=True)
            status = Status.PASS if verdict is Label.PASS else Status.UNKNOWN
            tally[criterion, JUDGE, status] += len(case.trial_statuses)
        cases[case_id] = _update_findings(case, criterion, judgements, cleared, ruleset)
    return replace(results, cases=cases, tally=tally)


def _update_findings(
    case: CaseState, criterion: str, judgements: list[Judgement], cleared: bool, ruleset: Ruleset
) -> CaseState:
    """Return the case with the criterion's "awaits review" findings dropped if cleared, or else with the verdict.

    An info or warning criterion has no such findings, and gains one if the judge failed it.
    """
    severity = ruleset.severity(criterion)
    message, evidence = _describe_verdict(judgements, severity)
    findings = []
    for finding in case.findings:
        if finding.criterion != criterion or not awaits_review(finding):
            findings.append(finding)
        elif not cleared:
            findings.append(replace(finding, message=message, evidence=evidence))
    # Any fail counts, so that judging again does not withdraw the request for a review.
    if not severity.affects_status and any(judgement.verdict is Label.FAIL for judgement in judgements):
        findings.append(Finding(JUDGE, criterion, Status.UNKNOWN, severity, message, evidence | {TO_CONFIRM: True}))
    return with_findings(case, tuple(findings), ruleset)


def _describe_verdict(judgements: list[Judgement], severity: Severity) -> tuple[str, dict[str, object]]:
    """Return the message and the evidence for a finding that reports the judge's verdict."""
    verdict = combine_verdicts(judgements)
    deciding = next((judgement for judgement in judgements if judgement.verdict is verdict), None)
    reason = deciding.reason if deciding else "its verdicts conflict"
    message = f"the judge says {verdict}: {reason}" if reason else f"the judge says {verdict}"
    if severity is not Severity.INFO:
        message = f"awaits review; {message}"
    if deciding and deciding.passage:
        return message, {"found": deciding.passage}
    return message, {}
