"""Applies a model judge's stored verdicts to the results of a run.

A *criterion* is one thing that an answer must get right, and a *judgement* is the judge's verdict on one criterion of
one case. The judge can do only two things. Its pass can clear a major criterion that waits for review, if the judge has
*qualified* by agreeing with experts' labels, or has *provisional* standing from a test on known answers. And its fail
can ask for a review. It never fails a case itself.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain

from evalgate.decision.case_status import CaseState, awaits_review, with_findings
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.provisional import ProvisionalStanding, derive_provisional_standing
from evalgate.decision.judge.qualification import JudgeQualifier, combine_verdicts, find_system_models
from evalgate.decision.judge.routing import covers_trials, find_trials_for_judge
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import ReviewSubject, output_digests, rubric_digest
from evalgate.decision.run_results import RunResults
from evalgate.model.judging import Judgement
from evalgate.model.result import JUDGE, TO_CONFIRM, Finding, Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader, Ruleset, Severity


@dataclass(frozen=True)
class JudgedRun:
    """A run's results with the judge's verdicts applied, and what became of the passes of an unqualified judge."""

    results: RunResults
    provisional_passes: list[tuple[str, str]] = field(default_factory=list)
    """Each case id and criterion that the judge cleared only by its provisional standing."""
    unheeded_passes: list[tuple[str, str]] = field(default_factory=list)
    """Each case id and major criterion that the judge passed, and has no standing to clear."""
    standings: dict[str, ProvisionalStanding] = field(default_factory=dict)
    """The provisional standing on each criterion of those passes, if the ruleset allows a provisional judge."""
    verdicts: dict[tuple[str, str], Label] = field(default_factory=dict)
    """The judge's verdict on each case id and criterion that was sent to it, and that it has read."""


def find_current_judgements(
    ruleset: Ruleset, evidence: EvidenceLog, subjects: Mapping[str, ReviewSubject]
) -> dict[tuple[str, str], list[Judgement]]:
    """Return the stored judgements that apply to a run, by case id and criterion.

    A judgement applies if the ruleset's current judge made it, under the current rubric, about the same answer and
    sources. `subjects` holds the digests of each case's answer and sources.
    """
    if not ruleset.judge:
        return {}
    rubrics = {name: rubric_digest(ruleset, name) for name in ruleset.judged_criteria()}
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
    bases: Collection[str] = (),
) -> JudgedRun:
    """Return a run's results with the judge's verdicts applied.

    `contested` holds each case id and criterion that a person has objected to, which no judge can clear. `model` is the
    model of the system under test, if the run records it. `known_qualifications` says, by criterion and prompt, whether
    the judge is qualified; what it lacks is derived from the evidence. `bases` holds the digests of the cases'
    references, on which a provisional judge must have been tested.
    """
    ruleset = results.ruleset
    judgements_by_item = find_current_judgements(ruleset, evidence, subjects)
    if not ruleset.judge or not judgements_by_item:
        return JudgedRun(results)
    systems = find_system_models(model, chain(*judgements_by_item.values()))
    qualifier = JudgeQualifier(ruleset.judge, results, evidence, authority, systems)
    trust = _Trust(qualifier, dict(known_qualifications or {}), bases)

    cases = dict(results.cases)
    tally = results.tally.copy()
    verdicts = {}
    for (case_id, criterion), judgements in judgements_by_item.items():
        case = cases[case_id]
        trials = find_trials_for_judge(results.cases[case_id], criterion, ruleset)
        prompts = {judgement.prompt for judgement in judgements if covers_trials(judgement, subjects[case_id], trials)}
        if not trials or not prompts:
            continue
        verdict = combine_verdicts(judgements)
        verdicts[case_id, criterion] = verdict
        severity = ruleset.severity(criterion)
        cleared = (
            severity is Severity.MAJOR
            and verdict is Label.PASS
            and (case_id, criterion) not in contested
            and trust.accept_pass(case_id, criterion, sorted(prompts))
        )
        # An info or warning criterion counts as applied only once the judge has given a verdict on it.
        if not severity.affects_status and verdict is not Label.UNKNOWN:
            case = case._replace(applied=tuple(sorted({*case.applied, criterion})), checked=True)
            status = Status.PASS if verdict is Label.PASS else Status.UNKNOWN
            tally[criterion, JUDGE, status] += len(trials)
        cases[case_id] = _update_findings(case, criterion, judgements, cleared, ruleset)
    judged = replace(results, cases=cases, tally=tally)
    return JudgedRun(judged, trust.provisional_passes, trust.unheeded_passes, trust.standings, verdicts)


class _Trust:
    """Decides whether the judge's passes count, and notes those of a judge that is not qualified."""

    def __init__(
        self, qualifier: JudgeQualifier, qualified: dict[tuple[str, str], bool], bases: Collection[str]
    ) -> None:
        self._qualifier = qualifier
        self._qualified = qualified
        self._derive_standing = cache(partial(derive_provisional_standing, qualifier, bases=bases))
        self.provisional_passes: list[tuple[str, str]] = []
        self.unheeded_passes: list[tuple[str, str]] = []
        self.standings: dict[str, ProvisionalStanding] = {}

    def accept_pass(self, case_id: str, criterion: str, prompts: list[str]) -> bool:
        """Return whether a pass on a major criterion clears it. The judge gave it under each of these prompts."""
        if any(self._is_qualified(criterion, prompt) for prompt in prompts):
            return True
        if self._qualifier.policy.provisional:
            standings = [self._derive_standing(criterion, prompt) for prompt in prompts]
            best = max(standings, key=lambda standing: (standing.holds, standing.tested))
            if best.holds:
                self.standings[criterion] = best
                self.provisional_passes.append((case_id, criterion))
                return True
            self.standings.setdefault(criterion, best)
        self.unheeded_passes.append((case_id, criterion))
        return False

    def _is_qualified(self, criterion: str, prompt: str) -> bool:
        if (criterion, prompt) not in self._qualified:
            self._qualified[criterion, prompt] = self._qualifier.is_qualified(criterion, prompt)
        return self._qualified[criterion, prompt]


def _update_findings(
    case: CaseState, criterion: str, judgements: list[Judgement], cleared: bool, ruleset: Ruleset
) -> CaseState:
    """Return the case without the findings that waited for the judge if it is cleared, or else with the verdict.

    Under `undecided: judge`, the checks' own UNKNOWN findings are what waits. They stay until they are cleared, so that
    the case is undecided at every stage, and is not taken for one that a merge need not wait for.
    """
    severity = ruleset.severity(criterion)
    sent_by_checks = ruleset.criteria[criterion].grader is not Grader.JUDGE
    waiting = [
        finding
        for finding in case.findings
        if finding.criterion == criterion and (sent_by_checks or awaits_review(finding))
    ]
    if cleared:
        return with_findings(case, tuple(finding for finding in case.findings if finding not in waiting), ruleset)

    message, evidence = _describe_verdict(judgements, severity)
    findings = [
        replace(finding, message=message, evidence=evidence)
        if finding in waiting and awaits_review(finding)
        else finding
        for finding in case.findings
    ]
    if not severity.affects_status:
        # Any fail counts, so that judging again does not withdraw the request for a review.
        if any(judgement.verdict is Label.FAIL for judgement in judgements):
            findings.append(Finding(JUDGE, criterion, Status.UNKNOWN, severity, message, evidence | {TO_CONFIRM: True}))
    elif sent_by_checks:
        for trial in sorted({finding.trial for finding in waiting}):
            findings.append(Finding(JUDGE, criterion, Status.UNKNOWN, severity, message, evidence, trial))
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
