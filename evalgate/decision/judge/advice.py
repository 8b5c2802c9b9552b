"""What the judge's verdicts do to a run. They can clear a criterion that waits, and ask for a review. No more."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain

from evalgate.decision.case_status import CaseState, awaits_review, with_findings
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.qualification import Trust, systems_of, verdict_of
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import Subject, outputs_of, rubric_digest
from evalgate.decision.run_results import RunResults
from evalgate.model.judging import Judgement
from evalgate.model.result import JUDGE, TO_CONFIRM, Finding, Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader, Ruleset, Severity
from evalgate.model.verdict import CaseStatus


def judged(
    ruleset: Ruleset, ledger: EvidenceLog, subjects: Mapping[str, Subject]
) -> dict[tuple[str, str], list[Judgement]]:
    """The judgements that hold for a run today, by case and criterion."""
    graded = (name for name, criterion in ruleset.criteria.items() if criterion.grader is Grader.JUDGE)
    rubrics = {name: rubric_digest(ruleset, name) for name in graded}
    found: dict[tuple[str, str], list[Judgement]] = {}
    for judgement in ledger.about(outputs_of(subjects)).all(Judgement) if ruleset.judge else ():
        bound = judgement.binding
        if (
            ruleset.judge
            and judgement.judge == ruleset.judge.identity
            and bound.rubric == rubrics.get(judgement.criterion)
            and (subject := subjects.get(judgement.case))
            and subject.is_in(bound)
            and judgement.eligible in (None, subject.eligible)
        ):
            found.setdefault((judgement.case, judgement.criterion), []).append(judgement)
    return dict(sorted(found.items()))


def advised(
    standing: RunResults,
    ledger: EvidenceLog,
    subjects: Mapping[str, Subject],
    authority: Authority,
    contested: Collection[tuple[str, str]],
    model: str | None = None,
    known_qualifications: Mapping[tuple[str, str], bool] | None = None,
) -> RunResults:
    """An item that a person has objected to is `contested`, and no judge clears it. `model` is the run's own."""
    ruleset = standing.ruleset
    if not ruleset.judge or not (found := judged(ruleset, ledger, subjects)):
        return standing
    trust = Trust(ruleset.judge, standing, ledger, authority, systems_of(model, chain(*found.values())))

    @cache
    def qualified(criterion: str, prompt: str) -> bool:
        if known_qualifications and (criterion, prompt) in known_qualifications:
            return known_qualifications[criterion, prompt]
        return trust.qualified(criterion, prompt)

    cases, tally = dict(standing.cases), standing.tally.copy()
    for (case_id, criterion), judgements in found.items():
        if (case := cases[case_id]).terminal is CaseStatus.EXCLUDED:
            continue
        verdict, severity = verdict_of(judgements), ruleset.severity(criterion)
        cleared = (
            severity is Severity.MAJOR
            and verdict is Label.PASS
            and (case_id, criterion) not in contested
            and any(qualified(criterion, judgement.prompt) for judgement in judgements)
        )
        if not severity.hard and verdict is not Label.UNKNOWN:
            case = case._replace(applied=tuple(sorted({*case.applied, criterion})), checked=True)
            tally[criterion, JUDGE, Status.PASS if verdict is Label.PASS else Status.UNKNOWN] += len(case.trials)
        cases[case_id] = _told(case, criterion, judgements, cleared, ruleset)
    return replace(standing, cases=cases, tally=tally)


def _told(case: CaseState, criterion: str, judgements: list[Judgement], cleared: bool, ruleset: Ruleset) -> CaseState:
    verdict, severity = verdict_of(judgements), ruleset.severity(criterion)
    first = next((judgement for judgement in judgements if judgement.verdict is verdict), None)
    why = first.reason if first else "its verdicts conflict"
    lead = "awaits review; " * (severity is not Severity.INFO)
    message = f"{lead}the judge says {verdict}" + f": {why}" * bool(why)
    evidence: dict[str, object] = {"found": first.passage} if first and first.passage else {}
    findings = []
    for finding in case.findings:
        if finding.criterion != criterion or not awaits_review(finding):
            findings.append(finding)
        elif not cleared:
            findings.append(replace(finding, message=message, evidence=evidence))
    # Judging again does not withdraw the request for a review.
    if not severity.hard and any(judgement.verdict is Label.FAIL for judgement in judgements):
        findings.append(Finding(JUDGE, criterion, Status.UNKNOWN, severity, message, evidence | {TO_CONFIRM: True}))
    return with_findings(case, tuple(findings), ruleset)
