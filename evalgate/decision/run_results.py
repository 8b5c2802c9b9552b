"""Holds the results of a whole run under one ruleset, and computes its counts and rates.

A run is one set of answers to the cases of a suite, and a trial is one attempt at one case. A case is EXCLUDED if it
could not be graded, because it has no output or a check broke. Such cases are outside the denominator of each rate by
case, and are shown beside it. A criterion is a named group of checks.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState, build_case_state, check_key, summarise_trials
from evalgate.decision.documents import find_disagreements
from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Status, TrialResult
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Ruleset
from evalgate.model.verdict import CaseStatus, Rate

CheckTally = Counter[tuple[str, str, Status | None]]
"""The number of answers for each (criterion, check, status). The status None means that the check did not apply."""
_WORST_FIRST = (Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED)


@dataclass(frozen=True)
class RunResults:
    """The state of each case of a run, as graded under one ruleset."""

    ruleset: Ruleset
    cases: dict[str, CaseState]
    """By case id."""
    tally: CheckTally
    """How often each check passed, failed or did not apply."""
    partial: bool = False
    """The run covers only a part of its suite."""

    def case_ids_where(self, predicate: Callable[[CaseState], object]) -> tuple[str, ...]:
        """Return the ids of the cases for which the predicate is true."""
        return tuple(case.id for case in self.cases.values() if predicate(case))

    def case_ids_with_status(
        self, status: CaseStatus, unless: Callable[[CaseState], object] = lambda case: False
    ) -> tuple[str, ...]:
        """Return the ids of the cases with this status, except those for which the predicate is true."""
        return tuple(case.id for case in self.cases.values() if case.status is status and not unless(case))

    def rate_of_graded_cases(self, count: int) -> Rate:
        """Return a number of cases as a rate of all the cases that are not EXCLUDED."""
        return Rate(count, len(self.cases) - len(self.case_ids_with_status(CaseStatus.EXCLUDED)), "case")

    def status_counts(self) -> dict[CaseStatus, int]:
        """Return the number of cases with each status, including the statuses that no case has."""
        counts = Counter(case.status for case in self.cases.values())
        return {status: counts[status] for status in CaseStatus}

    def metrics(self) -> dict[str, Rate]:
        """Return the run's headline rates, by their names in JSON.

        A trial is one attempt of the system at a case. EXCLUDED cases are left out of the rates of cases and claims.

        - `correct`, also named `every_try`: the cases whose every trial is correct.
        - `first_try` and `any_try`: the cases whose first trial is correct, and those with any correct trial.
        - `automation`: the correct cases in which the system never handed over to a person or declined to answer.
        - `claim_support`: the answers' statements that a source supports.
        - `documents_ready`: see the method of that name.
        """
        graded = [case for case in self.cases.values() if case.status is not CaseStatus.EXCLUDED]
        # A large run has few distinct sequences of trial statuses, so each is tested only once.
        sequence_counts = Counter(case.trial_statuses for case in graded)

        def rate_of_cases(predicate: Callable[[tuple[CaseStatus, ...]], bool]) -> Rate:
            matching = sum(count for trials, count in sequence_counts.items() if predicate(trials))
            return Rate(matching, len(graded), "case")

        correct = rate_of_cases(lambda trials: all(trial.correct for trial in trials))
        supported_claims = sum(case.supported for case in graded)
        all_claims = sum(case.claims for case in graded)
        return {
            "correct": correct,
            "automation": rate_of_cases(lambda trials: set(trials) == {CaseStatus.ACCEPTABLE}),
            "claim_support": Rate(supported_claims, all_claims, "claim"),
            "documents_ready": self.documents_ready(),
            "first_try": rate_of_cases(lambda trials: trials[0].correct),
            "every_try": correct,
            "any_try": rate_of_cases(lambda trials: any(trial.correct for trial in trials)),
        }

    def documents_ready(self) -> Rate:
        """Return the share of documents whose answers are all correct and agree with each other.

        A document is a group of cases whose answers are delivered together, such as a questionnaire.
        """
        cases = [case for case in self.cases.values() if case.document]
        documents = {case.document for case in cases}
        not_ready = {case.document for case in cases if not case.status.correct}
        not_ready.update(disagreement.document for disagreement in find_disagreements(cases))
        return Rate(len(documents - not_ready), len(documents), "document")

    def applied_criteria(self) -> set[str]:
        """Return the criteria of which some check looked at some answer. A skipped or broken check has not looked."""
        looked = (Status.PASS, Status.FAIL, Status.UNKNOWN)
        return {criterion for criterion, _, status in self.tally if status in looked}


def build_run_results(
    ruleset: Ruleset,
    results: Iterable[tuple[Case, bytes, CaseResult]],
    partial: bool = False,
    similar: RunResults | None = None,
) -> RunResults:
    """Build a run's results from those of its cases, keeping only what decisions need.

    `results` gives each case, its definition as a line of canonical JSON, and what the checks found in its answers.
    `similar` is another run of the suite. It only saves memory: what the two have in common is held once.
    """
    cases = {}
    counter = _CheckCounter()
    summary = None
    summarised_trials = None
    for case, line, result in results:
        # Most cases end like the one before. Equal findings may still differ, as the evidence 1 and 1.0 does.
        if summary is None or summary.findings or result.trials != summarised_trials:
            summary = summarise_trials(result, ruleset)
            summarised_trials = result.trials
        state = build_case_state(case, result, ruleset, hashlib.sha256(line).digest(), summary)
        if similar and case.id in similar.cases:
            state = _reuse_equal_parts(state, similar.cases[case.id])
        cases[state.id] = state
        for trial in result.trials:
            counter.add(trial)
    return RunResults(ruleset, cases, counter.finish(), partial)


def _reuse_equal_parts(state: CaseState, other: CaseState) -> CaseState:
    """Return a state equal to `state`, made of the objects of the same case's `other` state as far as possible."""
    # A finding's evidence may hold 1, 1.0 or true, which are equal in Python and are shown differently.
    if not state.findings and state == other:
        return other
    if state.fingerprint == other.fingerprint:
        return state._replace(id=other.id, fingerprint=other.fingerprint)
    return state


class _CheckCounter:
    """Tallies the checks of one trial after another.

    Most trials pass the same checks as the one before, so such a stretch is added at once, in a quarter of the time.
    """

    def __init__(self) -> None:
        self._tally = CheckTally()
        self._repeated = TrialResult()
        self._repeats = 0

    def add(self, trial: TrialResult) -> None:
        """Count each check of a trial once."""
        if trial.passed == self._repeated.passed and trial.not_applicable == self._repeated.not_applicable:
            self._repeats += 1
        else:
            self._add_repeats()
            self._repeated = trial
            self._add_passes(trial, times=1)
        if trial.findings:
            self._add_findings(trial)

    def finish(self) -> CheckTally:
        """Return the tally of all the trials."""
        self._add_repeats()
        return self._tally

    def _add_repeats(self) -> None:
        if self._repeats:
            self._add_passes(self._repeated, times=self._repeats)
            self._repeats = 0

    def _add_passes(self, trial: TrialResult, times: int) -> None:
        """Count the checks that passed, and those that did not apply."""
        for criterion, checks in trial.passed.items():
            for check, count in checks.items():
                self._tally[criterion, check, Status.PASS] += count * times
        for criterion, checks in trial.not_applicable.items():
            for check, count in checks.items():
                self._tally[criterion, check, None] += count * times

    def _add_findings(self, trial: TrialResult) -> None:
        """Count each check that has findings once, with its worst status."""
        # A later finding of a check overwrites an earlier one, so this order leaves each check's worst status.
        worst_last = sorted(trial.findings, key=lambda finding: _WORST_FIRST.index(finding.status), reverse=True)
        worst_statuses = {check_key(finding): finding.status for finding in worst_last}
        for key, status in worst_statuses.items():
            is_built_in = key.criterion in (OUTPUT, DISPOSITION)
            if not is_built_in:
                self._tally[key.criterion, key.check, status] += 1
