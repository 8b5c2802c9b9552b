"""Decides which calls of the system a run needs, and makes them.

A *trial* is one call, or one whole conversation, for one case. Each answer goes into the run's *journal*, a file, as
soon as it arrives, so that an interrupted run loses nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from evalgate.decision.case_status import build_case_state
from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.features.run.conversing import Trial, TrialCaller
from evalgate.features.run.sealing import check_journal
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.execution.executor import Executor
from evalgate.shared.loading import Suite
from evalgate.shared.progress import Progress
from evalgate.store.journal import Journal
from evalgate.store.runs import read_case

FollowUpPlan = Callable[[Run, RunResults], dict[str, int]]
"""Returns how many more calls to make of each case, given a run's header and its results so far."""


@dataclass(frozen=True)
class TrialRunner:
    """Fills a journal with the trials that it still lacks."""

    header: Run
    suite: Suite
    journal: Journal
    caller: TrialCaller
    jobs: int
    """The number of calls at one time."""
    executor: Executor
    progress: Progress
    plan_follow_up: FollowUpPlan | None = None

    def run(self) -> None:
        """Make the planned trials of every case. Then make the extra trials that the ruleset asks of failing cases."""
        trials = self.suite.ruleset.trials
        planned_calls: list[Trial] = []
        for case in map(read_case, self.suite.lines_in_file_order()):
            count = max(self.header.trials, trials.count_for_case(case))
            planned_calls += self._missing_calls(case, count, repeat_errors=True)
        self._make_calls(planned_calls, "Calling")
        if trials.failing > 1:
            extra_calls: list[Trial] = []
            failing_ids = set(self._find_failing_cases())
            for case in map(read_case, self.suite.lines_in_file_order()):
                if case.id in failing_ids:
                    extra_calls += self._missing_calls(case, trials.failing, repeat_errors=False)
            self._make_calls(extra_calls, "Retrying failures")
        if self.plan_follow_up and self.suite.ruleset.gate.max_drop is not None:
            self._follow_up(self.plan_follow_up)

    def _follow_up(self, plan: FollowUpPlan) -> None:
        """Call suspect cases again in rounds, until the plan asks for no more."""
        results = self._check(self.suite)
        while more_calls := plan(self.header, results):
            suspects = replace(self.suite, cases={case_id: self.suite.cases[case_id] for case_id in sorted(more_calls)})
            calls: list[Trial] = []
            for case in map(read_case, suspects.cases.values()):
                count = len(results.cases[case.id].trial_statuses) + more_calls[case.id]
                calls += self._missing_calls(case, count, repeat_errors=False)
            self._make_calls(calls, "Repeating the cases that may have got worse")
            results = replace(results, cases=results.cases | self._check(suspects).cases)

    def _check(self, suite: Suite) -> RunResults:
        """Return the results so far of these cases."""
        return build_run_results(suite.ruleset, check_journal(self.header, suite, self.journal, self.executor))

    def _missing_calls(self, case: Case, count: int, repeat_errors: bool) -> Iterator[Trial]:
        """Yield the calls that bring a case to `count` trials, and if asked, those that repeat a trial's error."""
        outputs = {output.trial: output for output in self.journal.read_outputs(case.id)}
        line = self.suite.cases[case.id]
        last_trial = max([count, *outputs])
        for trial in range(1, last_trial + 1):
            output = outputs.get(trial)
            if output is None:
                yield Trial(line, trial)
            elif repeat_errors and output.error:
                yield Trial(line, trial, (*output.attempts, output.error))

    def _find_failing_cases(self) -> Iterator[str]:
        """Yield the ids of the cases that were answered, but not correctly in every trial so far."""
        for case, _, result in check_journal(self.header, self.suite, self.journal, self.executor):
            status = build_case_state(case, result, self.suite.ruleset).status
            if not status.correct and status is not CaseStatus.EXCLUDED:
                yield case.id

    def _make_calls(self, calls: list[Trial], label: str) -> None:
        """Make the calls, and save each output to disk as it arrives."""
        if not calls:
            return
        if self.jobs == 1 and self.caller.caller.system.prefers_calling_thread:
            outputs: Iterator[Output] = map(self.caller.get_output, calls)
        else:
            outputs = self.executor.map_unordered(self.caller.get_output, calls, self.jobs)
        for output in self.progress(outputs, label, len(calls), lambda output: output.error):
            self.journal.append(output)
            self.journal.save()
        self.journal.sync()
