"""Computes the release gate's verdict from its inputs, and builds the record that stores it.

`gate`, `report` and `verify` all decide through `evaluate_gate`. They differ only in where they take the inputs from.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from evalgate.decision.approvals import match_approvals
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.gate import decide
from evalgate.decision.known_failures import DatedResults, KnownFailure, find_known_failures
from evalgate.decision.labels.rejections import FIRST_REVISION_WITH_LASTING_REJECTIONS
from evalgate.decision.noise.assessing import DropAssessment
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.capacity import estimate_workloads
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.decision.signoffs import find_valid_signoffs
from evalgate.features.gate.conditions.incident_guard import find_unguarded_incidents
from evalgate.features.gate.inputs import GateInputs, ResultsLoader
from evalgate.features.gate.noise_inputs import build_noise_facts
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.causes import Closure, Diagnosis, Incident
from evalgate.model.labels import Acceptance, EvidenceRecord, Override, Review, Signature, Signoff
from evalgate.model.outcomes import Event, Withdrawal
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.verdict import Condition, Verdict
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import current_revisions, reference_to_run


@dataclass(frozen=True)
class GateResult:
    """A verdict, with its inputs and all that was computed on the way."""

    inputs: GateInputs
    verdict: Verdict
    automatic_verdict: Verdict
    """The verdict without any review, override or sign-off."""
    conditions: list[Condition]
    candidate: ReviewedRun
    """The results of the run that is to be released, before and after review."""
    baselines: list[ReviewedRun]
    review_contexts: list[ReviewContext]
    """The review context of the candidate, followed by that of each of the inputs' other runs."""
    known_failures: list[KnownFailure]
    drop: DropAssessment | None
    """The comparisons that allow for noise, if the ruleset has `gate.max_drop`."""

    @property
    def candidate_context(self) -> ReviewContext:
        """Return the review context of the run that is to be released."""
        return self.review_contexts[0]

    @cached_property
    def incidents(self) -> list[Incident]:
        """Return every incident record of the suite."""
        return self.inputs.evidence.log.all(Incident)


def evaluate_gate(inputs: GateInputs, load_results: ResultsLoader) -> GateResult:
    """Apply the reviews to the run and its baselines, and decide on the release both with and without reviews."""
    log = inputs.evidence.log
    run_results = [load_results(run, inputs.ruleset) for run in inputs.all_runs]
    contexts = build_review_contexts(inputs)

    facts = build_facts(inputs, run_results, contexts)
    verdict, conditions = decide(facts)
    automatic_verdict = verdict
    if log:
        unreviewed_log = log.without_statements()
        unreviewed_contexts = [replace(context, log=unreviewed_log) for context in contexts]
        automatic_verdict, _ = decide(build_facts(inputs, run_results, unreviewed_contexts))
    return GateResult(
        inputs,
        verdict,
        automatic_verdict,
        conditions,
        facts.candidate,
        facts.baselines,
        contexts,
        facts.known_failures,
        facts.drop,
    )


def build_verdict_record(result: GateResult) -> RecordedVerdict:
    """Build the record of a verdict, with all that `verify` needs to compute it again."""
    inputs = result.inputs
    return RecordedVerdict(
        format=FORMAT,
        kind="verdict",
        run=reference_to_run(inputs.run),
        baselines=tuple(reference_to_run(baseline) for baseline in inputs.baselines),
        anchor=reference_to_run(inputs.anchor) if inputs.anchor else None,
        further_runs=tuple(map(reference_to_run, inputs.further_runs)),
        base=inputs.base,
        roster=inputs.roster.digest if inputs.roster else None,
        observed=inputs.observed,
        ruleset=inputs.ruleset.digest,
        definitions=inputs.definitions,
        evidence=_list_evidence_files(result),
        revisions=current_revisions(inputs.ruleset, *inputs.all_runs),
        version=VERSION,
        stage=inputs.stage,
        at=inputs.at,
        verdict=result.verdict,
        automatic_verdict=result.automatic_verdict,
        conditions={condition.id: condition.state for condition in result.conditions},
        terminals=result.candidate.after.status_counts(),
        provisional=result.candidate.provisional_cases(),
    )


def build_review_contexts(inputs: GateInputs) -> list[ReviewContext]:
    """Return the review context of the candidate, followed by that of each of the inputs' other runs."""
    contexts = [
        build_review_context(
            run, inputs.ruleset, inputs.evidence.log, inputs.at, inputs.roster, workspace=inputs.run.workspace
        )
        for run in inputs.all_runs
    ]
    return [
        replace(context, revision=inputs.revision, subjects=inputs.subjects.get(context.run_digest) or context.subjects)
        for context in contexts
    ]


def build_facts(inputs: GateInputs, run_results: list[RunResults], contexts: list[ReviewContext]) -> GateFacts:
    """Collect the values that the conditions are measured on. Both lists are in the order of `all_runs`."""
    candidate, *others = (
        apply_reviews_with_cache(results, context) for results, context in zip(run_results, contexts, strict=True)
    )
    baselines = others[: len(inputs.baselines)]
    noise_results = [other.after for other in others[len(inputs.baselines) :]]
    candidate_context = contexts[0]
    signoffs = find_valid_signoffs(candidate_context, inputs.definitions)
    dated_baselines = [
        DatedResults(baseline.after, run.header.created)
        for baseline, run in zip(baselines, inputs.baselines, strict=True)
    ]
    unguarded_incidents = inputs.unguarded_incidents
    if unguarded_incidents is None:
        unguarded_incidents = find_unguarded_incidents(inputs.run, inputs.ruleset, candidate_context)
    workloads = []
    if inputs.ruleset.gate.require_capacity:
        workloads = estimate_workloads(candidate, candidate_context, inputs.run.header, candidate.open_items)
    return GateFacts(
        workloads=workloads,
        known_failures=find_known_failures(candidate.after, dated_baselines, candidate_context),
        noise=build_noise_facts(inputs, noise_results, candidate_context),
        candidate=candidate,
        baselines=baselines,
        stage=inputs.stage,
        baseline_errors=inputs.baseline_errors,
        observed=inputs.observed,
        signoffs=signoffs,
        approvals=match_approvals(candidate_context.authority.approvals, signoffs),
        events=candidate_context.events,
        day=inputs.at,
        unguarded_incidents=unguarded_incidents,
        revision=inputs.revision,
    )


def _list_evidence_files(result: GateResult) -> tuple[str, ...]:
    """Return the files under `reviews/` that hold a record which the verdict depends on, or its signature."""
    evidence = result.inputs.evidence
    needed_ids = {record.id for record in evidence.log.all(EvidenceRecord) if _can_affect_verdict(record, result)}
    for signature in evidence.log.all(Signature):
        if needed_ids.intersection(signature.covers):
            needed_ids.add(signature.id)
    paths = [
        path for path, records in evidence.records_by_file.items() if any(record.id in needed_ids for record in records)
    ]
    return tuple(sorted(f"{path.parent.name}/{path.name}" for path in paths))


def _can_affect_verdict(record: EvidenceRecord, result: GateResult) -> bool:
    """Return whether a record is about the verdict's runs or their answers. The rest of the history may be deleted."""
    if isinstance(record, Signature | Diagnosis | Closure):
        return False
    if isinstance(record, Override | Signoff | Event | Withdrawal):
        return any(record.run.digest == context.run_digest for context in result.review_contexts)
    if isinstance(record, Acceptance):
        is_of_this_run = record.run.digest == result.candidate_context.run_digest
        return is_of_this_run or any(failure.case in record.failures for failure in result.known_failures)
    if isinstance(record, Review):
        return _review_can_affect_verdict(record, result)
    return True


def _review_can_affect_verdict(review: Review, result: GateResult) -> bool:
    criterion = result.inputs.ruleset.criteria.get(review.criterion)
    if criterion and criterion.uses_judge:
        return True  # Whether a judge is qualified depends on the reviews of the whole suite.
    if result.inputs.ruleset.gate.require_capacity and result.candidate.open_items and review.minutes is not None:
        return True  # The open work is estimated from the minutes of the whole suite.
    if any(review.case in (incident.regression_case_id, incident.case) for incident in result.incidents):
        return True  # It may be what fails an incident's bad answer.
    log = result.inputs.evidence.log
    rejections_last = result.inputs.revision >= FIRST_REVISION_WITH_LASTING_REJECTIONS
    if rejections_last and (review.case, review.criterion) in log.rejected_items:
        return True  # It may be a rejection that stays with its case, or the pass that settles one.
    reviewed_answers = set(review.binding.outputs)
    if any(reviewed_answers.intersection(context.wordings.get(review.case, ())) for context in result.review_contexts):
        return True  # It may be a pass of the same answer in other formatting, or an objection to one.
    subjects = [context.subjects[review.case] for context in result.review_contexts if review.case in context.subjects]
    return any(reviewed_answers.intersection(subject.outputs) for subject in subjects)
