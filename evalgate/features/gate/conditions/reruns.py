"""Observes the gate's `reruns` condition: whether an earlier run of the same system had a critical failure.

Without it, a team could run a failing system again until one run passes by luck. Two runs are of the same system if
they have the same hashes for the watched files, which the ruleset names as making up the system under test.
"""

from collections.abc import Iterator

from evalgate.decision.review.applying import ReviewContext
from evalgate.features.gate.inputs import GateInputs, ResultsLoader
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.errors import EvidenceError
from evalgate.model.release import ObservedCondition
from evalgate.model.result import Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus, ConditionState
from evalgate.shared.evaluating import current_revisions
from evalgate.shared.phrases import list_some
from evalgate.store.runs import HEADER_FILE, StoredRun, open_run, read_unverified_header

_MAX_NAMED = 3


def observe_reruns(inputs: GateInputs, load_results: ResultsLoader) -> ObservedCondition:
    """Return INCONCLUSIVE if an earlier run of the same system is damaged, or had a critical failure or event."""
    problems = []
    runs_with_withdrawals = []
    for name in find_earlier_runs(inputs.run):
        try:
            run = open_run(inputs.run.workspace, name)
            # Only a rule or a reviewer's rejection makes a case critical, and no review lifts a rule's failure. So the
            # reviews of all other cases can be ignored.
            rejected_cases = _find_critical_rejections(inputs)
            log = inputs.evidence.log
            context = build_review_context(run, inputs.ruleset, log, inputs.at, inputs.roster, rejected_cases)
            if any(event.is_critical for event, _ in context.events.withdrawn):
                runs_with_withdrawals.append(name)
            if any(event.is_critical for event in context.events.active):
                problems.append(f"{name} had a critical event in real work")
            critical_cases = _find_critical_cases(run, context, inputs, load_results, bool(rejected_cases))
            if critical_cases:
                problems.append(f"{name} had a critical failure in {list_some(critical_cases, _MAX_NAMED)}")
        except EvidenceError:
            problems.append(f"{name} is damaged")

    if problems:
        return ObservedCondition(
            state=ConditionState.INCONCLUSIVE, detail=f"with the same watched files, {list_some(problems, _MAX_NAMED)}"
        )
    detail = "no earlier run with the same watched files had a critical failure"
    if runs_with_withdrawals:
        detail += f"; a critical event was withdrawn in {list_some(runs_with_withdrawals)}"
    return ObservedCondition(state=ConditionState.PASS, detail=detail)


def find_earlier_runs(run: StoredRun) -> Iterator[str]:
    """Yield the names of the earlier runs of the same suite and system, going by their headers.

    A run whose header cannot be read is included, since it may be of this system.
    """
    workspace = run.workspace
    header = run.header
    for name in workspace.run_names():
        if name == header.name or not (workspace.run_folder(name) / HEADER_FILE).is_file():
            continue
        other = read_unverified_header(workspace, name)
        if not other:
            yield name
            continue
        same_system = other.suite == header.suite and other.watched == header.watched
        if same_system and other.created <= header.created:
            yield name


def _find_critical_rejections(inputs: GateInputs) -> set[str]:
    """Return the cases that a reviewer has failed on a critical criterion, in any run of the suite."""
    critical = {name for name, criterion in inputs.ruleset.criteria.items() if criterion.severity is Severity.CRITICAL}
    return {review.case for review in inputs.evidence.rejections if review.criterion in critical}


def _find_critical_cases(
    run: StoredRun, context: ReviewContext, inputs: GateInputs, load_results: ResultsLoader, has_rejections: bool
) -> tuple[str, ...]:
    """Return the cases of a run in which any answer is a critical failure.

    That a run has none is cached, unless a check broke on it. The cache is not used while a rejection could apply.
    """
    ruleset = inputs.ruleset
    cache = inputs.evidence.facts
    clean_key = ["no rule finds it critical", run.digest, ruleset.digest, current_revisions(ruleset, run)]
    if not has_rejections and clean_key in cache:
        return ()
    results = apply_reviews_with_cache(load_results(run, ruleset), context).after
    critical_cases = results.case_ids_where(lambda case: CaseStatus.CRITICAL_WRONG in case.trial_statuses)
    broken_cases = results.case_ids_where(lambda case: any(finding.status is Status.ERROR for finding in case.findings))
    if not critical_cases and not broken_cases:
        cache.add(clean_key)
    return critical_cases
