"""Observes the gate's `reruns` condition: whether another run of the same system failed where this one passes.

Without it, a team could run a failing system again until one run passes by luck. A critical failure counts in any such
run. A major failure counts only in a committed run that it would have blocked, because tests fail every day while
someone works on a fix. `other_runs.py` chooses the runs.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.conditions.observed import RERUNS
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.inputs import GateInputs, ResultsLoader
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.gate.merged_runs import MergedRuns
from evalgate.features.gate.other_runs import OtherRun, find_other_runs, settings_differ
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Signoff
from evalgate.model.release import ObservedCondition
from evalgate.model.result import Status
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus, ConditionState
from evalgate.shared.evaluating import current_revisions
from evalgate.shared.phrases import list_some
from evalgate.store.runs import StoredRun
from evalgate.store.scratch_runs import is_generated_name

_MAX_NAMED = 3

FailureFinder = Callable[[GateInputs, ResultsLoader], list[CaseState]]
"""Returns the cases whose major failures block the inputs' run."""


class _Problem(NamedTuple):
    """Something about another run that casts doubt on the gated one."""

    run: OtherRun
    phrase: str

    def __str__(self) -> str:
        return f"{self.run} {self.phrase}"


def add_reruns(
    inputs: GateInputs,
    load_results: ResultsLoader,
    find_failures: FailureFinder,
    base: BaseBranch | None,
    is_release: bool,
) -> GateInputs:
    """Return the inputs with the `reruns` condition, and without any sign-off of it that came before a failed run.

    It is INCONCLUSIVE if another run casts doubt on this one. Without `watch`, it is left out if none does.
    """
    examiner = _Examiner(inputs, load_results, find_failures, base)
    for other in find_other_runs(inputs, base, is_release):
        examiner.examine(other)
    problems = examiner.list_problems()

    is_watched = bool(inputs.ruleset.watch)
    if problems:
        scope = "with the same watched files" if is_watched else "of the newer committed runs"
        detail = f"{scope}, {list_some([str(problem) for problem in problems], _MAX_NAMED)}"
        observed = ObservedCondition(state=ConditionState.INCONCLUSIVE, detail=detail)
        inputs = _without_outdated_signoffs(inputs, [problem.run for problem in problems])
    elif is_watched:
        detail = "no other run with the same watched files had a critical failure"
        if examiner.runs_with_withdrawals:
            detail += f"; a critical event was withdrawn in {list_some(examiner.runs_with_withdrawals)}"
        observed = ObservedCondition(state=ConditionState.PASS, detail=detail)
    else:
        return inputs
    return replace(inputs, observed=inputs.observed | {RERUNS.id: observed})


def _without_outdated_signoffs(inputs: GateInputs, failed_runs: list[OtherRun]) -> GateInputs:
    """Set aside each sign-off of `reruns` whose signer cannot have seen one of the failed runs."""
    void_files = []
    void_signoffs = list(inputs.void_signoffs)
    for path, signoff in inputs.evidence.list_signoffs():
        if signoff.condition != RERUNS.id or signoff.run.digest != inputs.run.digest:
            continue
        unseen = sorted({run.name for run in failed_runs if not _could_have_seen(signoff, run)})
        if unseen:
            void_files.append(path)
            void_signoffs.append((signoff, f"it was given without {list_some(unseen)}"))
    return replace(inputs, evidence=inputs.evidence.without_files(void_files), void_signoffs=void_signoffs)


def _could_have_seen(signoff: Signoff, run: OtherRun) -> bool:
    """Return whether a run was made before the sign-off, and was in the signer's workspace or in its history."""
    if run.header and run.header.created.replace(microsecond=0) > signoff.at:
        return False
    return not signoff.workspace or run.name in signoff.workspace.runs or run.deleted_from is not None


@dataclass
class _Examiner:
    """Examines other runs one at a time, and collects what speaks against the gated one."""

    inputs: GateInputs
    load_results: ResultsLoader
    find_failures: FailureFinder
    base: BaseBranch | None
    runs_with_withdrawals: list[str] = field(default_factory=list)
    _critical_problems: list[_Problem] = field(default_factory=list)
    _major_failures: list[tuple[OtherRun, list[str]]] = field(default_factory=list)
    """Each run that major failures would have blocked, with those cases."""
    _kept_results: dict[str, RunResults] = field(default_factory=dict)
    """The results of the gated run and its baselines by digest, since each comparison needs them."""

    def examine(self, other: OtherRun) -> None:
        """Note a run's damage, its critical failures and events, and its new major failures."""
        if self._is_merged_and_harmless(other):
            return
        try:
            other_inputs = other.as_inputs(self.inputs)
            self._examine_critical(other, other_inputs)
            if not self._counts_major_failures(other, other_inputs.run.header):
                return
            if other.deleted_from and self.inputs.ruleset.gate.max_drop is not None:
                self._critical_problems.append(_Problem(other, "had answers that count as trials"))
            else:
                self._major_failures.append((other, self._find_new_major_failures(other_inputs)))
        except EvidenceError:
            self._critical_problems.append(_Problem(other, "is damaged"))

    def list_problems(self) -> list[_Problem]:
        """Return the problems, the critical ones first.

        A run that `evalgate test` named is easily committed along with work in progress. So its major failure counts
        only if another run has it too.
        """
        runs_per_case = Counter(case for _, cases in self._major_failures for case in cases)
        problems = list(self._critical_problems)
        for other, cases in self._major_failures:
            counted = [case for case in cases if runs_per_case[case] > 1 or not is_generated_name(other.name)]
            if counted:
                problems.append(_Problem(other, f"had a new major failure in {list_some(counted, _MAX_NAMED)}"))
        return problems

    def _is_merged_and_harmless(self, other: OtherRun) -> bool:
        """Return whether the base already holds a run, and its stored results settle that it casts no doubt."""
        if not self._merged_runs or not other.header or self._counts_major_failures(other, other.header):
            return False
        return self._merged_runs.is_surely_not_critical(other)

    @cached_property
    def _merged_runs(self) -> MergedRuns | None:
        return MergedRuns(self.inputs, self.base) if self.base else None

    def _examine_critical(self, other: OtherRun, inputs: GateInputs) -> None:
        # Only a rule or a reviewer's rejection makes a case critical, and no review lifts a rule's failure. So the
        # reviews of all other cases can be ignored.
        rejected_cases = _find_critical_rejections(inputs)
        log = inputs.evidence.log
        context = build_review_context(inputs.run, inputs.ruleset, log, inputs.at, inputs.roster, rejected_cases)
        if any(event.is_critical for event, _ in context.events.withdrawn):
            self.runs_with_withdrawals.append(other.name)
        if any(event.is_critical for event in context.events.active):
            self._critical_problems.append(_Problem(other, "had a critical event in real work"))
        critical_cases = _find_critical_cases(context, inputs, self._load, bool(rejected_cases))
        if critical_cases:
            phrase = f"had a critical failure in {list_some(critical_cases, _MAX_NAMED)}"
            self._critical_problems.append(_Problem(other, phrase))

    def _counts_major_failures(self, other: OtherRun, header: Run) -> bool:
        """Return whether a run was a committed attempt at this very release.

        It was not if it came before the baselines, or if its sources or the system's settings were changed since.
        """
        own = self.inputs.run.header
        if not self.inputs.ruleset.watch or not other.is_committed:
            return False
        if header.inputs.sources != own.inputs.sources or settings_differ(header, own):
            return False
        baseline_times = [baseline.header.created for baseline in self.inputs.baselines]
        if baseline_times and header.created <= min(baseline_times):
            return False
        if self.base and not other.deleted_from:
            release = self.base.releases.get(own.suite)
            is_released_in_base = release and release.candidate == own.name
            was_settled_in_base = is_released_in_base and other.name in self.base.workspace.run_names()
            return not was_settled_in_base
        return True

    def _find_new_major_failures(self, other_inputs: GateInputs) -> list[str]:
        """Return the cases that would have blocked another run, and that the gated run has unedited and not wrong."""
        failures = []
        for theirs in self.find_failures(other_inputs, self._load):
            ours = self._load(self.inputs.run, self.inputs.ruleset).cases.get(theirs.id)
            if ours and ours.fingerprint == theirs.fingerprint and ours.status.rank > theirs.status.rank:
                failures.append(theirs.id)
        return failures

    def _load(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """Return a run's results. Of the runs that are examined, only the current one stays in memory."""
        if run.digest not in self._kept_results:
            needed = {needed_run.digest for needed_run in (self.inputs.run, *self.inputs.baselines)}
            if run.digest not in needed:
                self._kept_results = {key: kept for key, kept in self._kept_results.items() if key in needed}
            self._kept_results[run.digest] = self.load_results(run, ruleset)
        return self._kept_results[run.digest]


def _find_critical_rejections(inputs: GateInputs) -> set[str]:
    """Return the cases that a reviewer has failed on a critical criterion, in any run of the suite."""
    critical = {name for name, criterion in inputs.ruleset.criteria.items() if criterion.severity is Severity.CRITICAL}
    return {case for case, criterion in inputs.evidence.log.rejected_items if criterion in critical}


def _find_critical_cases(
    context: ReviewContext, inputs: GateInputs, load_results: ResultsLoader, has_rejections: bool
) -> tuple[str, ...]:
    """Return the cases of the inputs' run in which any answer is a critical failure.

    That a run has none is cached, unless a check broke on it. The cache is not used while a rejection could apply.
    """
    run = inputs.run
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
