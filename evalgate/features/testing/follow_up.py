"""Plans the extra calls that `evalgate test` makes under `gate.max_drop`, to clear or confirm suspect cases.

A suspect was always right in the baseline, and now is mostly wrong. The plan goes by what the rules find, since the
judge and the reviewers see a run only once it is finished.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from evalgate.decision.noise.assessing import NoiseFacts, assess_drop
from evalgate.decision.noise.follow_up import plan_follow_up
from evalgate.decision.noise.trials import collect_trials
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.noise_inputs import find_anchor, find_further_runs
from evalgate.features.review.open_run import OpenRun, load_open_run
from evalgate.model.errors import EvidenceError
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus, ConditionState
from evalgate.store.workspace import Workspace


@dataclass
class FollowUpPlanner:
    """Says which cases of a run in progress to call again. Its `plan` is asked after each round of calls."""

    workspace: Workspace
    baseline_name: str

    def plan(self, header: Run, results: RunResults) -> dict[str, int]:
        """Return the number of further calls to make next, by case."""
        try:
            earlier_runs = self._baseline_and_anchor
        except EvidenceError:  # The gate will report the damage, and no call could lift that.
            return {}
        earlier_results = [run.review_state.after for run in earlier_runs]
        assessment = assess_drop(results, earlier_results, NoiseFacts(), waits_for_people=False)
        if any(comparison.state is ConditionState.FAIL for comparison in assessment.comparisons):
            return {}
        tests = [comparison.test for comparison in assessment.comparisons]
        if find_further_runs(self.workspace, header, [run.run.header for run in earlier_runs]):
            # The gate will compare twice, with and without those runs, and so ask for more evidence.
            tests = [replace(test, comparisons=2 * test.comparisons) for test in tests]
        calls = plan_follow_up(tests, _count_calls_left(results))
        return {case: count for case, count in calls.items() if not _is_mostly_undecided(results, case)}

    @cached_property
    def _baseline_and_anchor(self) -> list[OpenRun]:
        """Return the baseline, and the last run that was accepted with a reason if that is another one."""
        baseline = load_open_run(self.baseline_name, workspace=self.workspace.root)
        anchor = find_anchor(self.workspace, baseline.context.log, baseline.context.authority)
        if not anchor or anchor.name == self.baseline_name or anchor.name not in self.workspace.run_names():
            return [baseline]
        return [baseline, load_open_run(anchor.name, workspace=self.workspace.root)]


def _count_calls_left(results: RunResults) -> int:
    """Return how many more calls `trials.follow_up` allows. Extra trials for any other reason use it up too."""
    planned = sum(len(trials.planned) + trials.undecided for trials in collect_trials(results).values())
    made = sum(len(case.trial_statuses) for case in results.cases.values())
    return int(results.ruleset.trials.follow_up * planned) - (made - planned)


def _is_mostly_undecided(results: RunResults, case: str) -> bool:
    """Return whether calling a case again would mostly make work for reviewers."""
    statuses = results.cases[case].trial_statuses
    undecided = statuses.count(CaseStatus.INCOMPLETE) + statuses.count(CaseStatus.EXCLUDED)
    return undecided > statuses.count(CaseStatus.MAJOR_WRONG)
