"""Compares a run with each of its baselines, allowing for noise, and says whether the drop is acceptable.

Besides its baselines, a run is held to the *anchor*: the last baseline that a person accepted with a reason. Without
that, many drops that are each within the limit could add up. *Further runs* are other runs of the same system.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evalgate.decision.case_status import awaits_review, with_findings
from evalgate.decision.comparison import find_moved_cases
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.trials import FurtherRun, collect_trials, pair_trials
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import check_required_slices
from evalgate.model.verdict import MEASURED_STATES_WORST_FIRST, ConditionState


@dataclass(frozen=True)
class NoiseFacts:
    """What the test for a drop needs besides a run and its baselines."""

    anchor: RunResults | None = None
    """The anchor's results after review. None if there is none, or it is one of the baselines."""
    further_runs: Sequence[FurtherRun] = ()
    first_trials: int | None = None
    """The trials of each case when this system was first gated. None stands for as many as the baseline has."""
    is_accepted: bool = False
    """Whether a person has accepted this very run with a reason."""
    accepted_further_runs: Sequence[FurtherRun] = ()
    """Those of the further runs that counted when it was accepted."""


@dataclass(frozen=True)
class DropComparison:
    """The comparison of a run with one earlier run."""

    test: DropTest
    position: int
    """The earlier run's place among the baselines. The anchor comes after them."""
    is_anchor: bool
    regressed: tuple[str, ...]
    """The cases that got worse in a system that shows no noise. It is empty for any other system."""
    is_alone: bool = False
    """Whether the further runs are left out, because the run fails without them."""

    @property
    def state(self) -> ConditionState:
        """Return the test's state, or FAIL if a case got worse where noise cannot be the cause."""
        return ConditionState.FAIL if self.regressed else self.test.state


@dataclass(frozen=True)
class DropAssessment:
    """All the comparisons of one run."""

    comparisons: list[DropComparison]

    @cached_property
    def worst(self) -> DropComparison | None:
        """Return the first of the comparisons with the worst state, or None if there is no baseline."""
        return min(self.comparisons, key=lambda one: MEASURED_STATES_WORST_FIRST.index(one.state), default=None)

    def is_worse_than(self, other: "DropAssessment") -> bool:
        """Return whether the worst state is worse than the other's. Both must have a comparison."""
        assert self.worst and other.worst
        order = MEASURED_STATES_WORST_FIRST
        return order.index(self.worst.state) < order.index(other.worst.state)


def assess_drop(
    run: RunResults, baselines: Sequence[RunResults], noise: NoiseFacts, *, waits_for_people: bool = True
) -> DropAssessment:
    """Compare a run, under a ruleset with `max_drop`, with its baselines and its anchor.

    A merge does not wait for people. Without `waits_for_people`, an answer that only awaits a reviewer counts as right.
    """
    max_drop = run.ruleset.gate.max_drop
    assert max_drop is not None
    earlier_runs = [*baselines, *([noise.anchor] if noise.anchor else [])]
    further_runs = noise.further_runs
    if not waits_for_people:
        run = _without_waiting(run)
        earlier_runs = [_without_waiting(earlier) for earlier in earlier_runs]
        further_runs = [replace(further, results=_without_waiting(further.results)) for further in further_runs]

    all_trials = collect_trials(run, further_runs)
    own_trials = collect_trials(run) if further_runs else None
    slices = list(check_required_slices(run))
    count = len(earlier_runs) * (2 if own_trials else 1)
    comparisons = []
    for position, earlier in enumerate(earlier_runs):
        before = collect_trials(earlier)
        test = DropTest(pair_trials(before, all_trials, run), max_drop, slices, count, noise.first_trials)
        is_alone = False
        if own_trials and test.state is not ConditionState.FAIL:
            # A vendor can change a model behind the same files. Many good runs must not drown the one that shows it.
            alone = replace(test, pairs=pair_trials(before, own_trials, run))
            is_alone = alone.state is ConditionState.FAIL
            test = alone if is_alone else test
        regressed = find_moved_cases(earlier, run).regressed if test.shows_no_noise else ()
        comparisons.append(DropComparison(test, position, position >= len(baselines), regressed, is_alone))
    return DropAssessment(comparisons)


def _without_waiting(run: RunResults) -> RunResults:
    """Return the results without the findings that only say that a reviewer or a judge has yet to give a verdict."""
    changed = {}
    for case in run.cases.values():
        findings = tuple(finding for finding in case.findings if not awaits_review(finding))
        if len(findings) < len(case.findings):
            changed[case.id] = with_findings(case, findings, run.ruleset)
    return replace(run, cases=run.cases | changed)
