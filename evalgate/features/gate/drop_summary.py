"""Summarises the gate's test for a drop under `gate.max_drop`, for the terminal, the JSON output and the reports.

A trial is one answer of the system to a case. A suspect is a case that was always right in the baseline, and now is
right in under half of its trials, though that may still be noise.
"""

from evalgate.decision.conditions.drop import DROP, DropReason
from evalgate.decision.conditions.rates import FLAKY, MAJOR
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.planning import EvidenceNeeded, estimate_evidence_needed
from evalgate.decision.noise.trials import PairedCase
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import DropView, VaryingCase
from evalgate.model.verdict import ConditionState
from evalgate.shared.phrases import list_some
from evalgate.shared.trial_phrases import format_more_trials_command
from evalgate.store.runs import StoredRun

_LIMIT_KEYS = {MAJOR.id: "max_major_wrong", FLAKY.id: "max_flaky", REGRESSION.id: "max_regressed"}


def summarise_drop(result: GateResult) -> DropView | None:
    """Return the comparison that decided the `drop` condition, or None if there was nothing to compare."""
    comparison = result.drop.worst if result.drop else None
    spread = comparison.test.spread if comparison else None
    if not comparison or not spread:
        return None
    inputs = result.inputs
    test = comparison.test
    earlier_run = inputs.anchor if comparison.is_anchor else inputs.baselines[comparison.position]
    assert earlier_run
    condition = next(condition for condition in result.conditions if condition.id == DROP.id)
    needed = estimate_evidence_needed(test) if condition.find_reason(DropReason.TOO_LITTLE_EVIDENCE) else None
    missing_trials = _count_trials_to_add(needed, test, inputs.run) if needed else 0
    varying = [pair for pair in test.comparable if pair.before.varies or pair.after.varies or pair.fall]
    varying.sort(key=lambda pair: (-pair.fall, pair.id))
    return DropView(
        baseline=earlier_run.header.name,
        max_drop=test.max_drop,
        drop=spread.drop / spread.cases,
        interval=spread.bounds(),
        cases=int(spread.cases),
        baseline_trials=test.trials_before,
        trials=test.trials_after,
        further_runs=[] if comparison.is_alone else [run.header.name for run in inputs.further_runs],
        broken=list(condition.cases) if condition.state is ConditionState.FAIL else [],
        suspects=[pair.id for pair in test.suspects if condition.state is not ConditionState.FAIL],
        varying=[_describe_case(pair) for pair in varying],
        needed=needed,
        more_trials=_suggest_more_trials(inputs.run, missing_trials) if missing_trials else None,
    )


def explain_noise_settings(result: GateResult) -> list[str]:
    """Return a notice if the ruleset has `max_drop`, and a limit that makes no allowance for noise blocks the run."""
    if not result.drop:
        return []
    keys = [
        f"gate.{_LIMIT_KEYS[condition.id]}"
        for condition in result.conditions
        if condition.id in _LIMIT_KEYS and condition.state is ConditionState.FAIL
    ]
    if not keys:
        return []
    return [f"The ruleset also sets {list_some(keys)}, which counts noise as failure. Remove it to go by max_drop."]


def _describe_case(pair: PairedCase) -> VaryingCase:
    return VaryingCase(pair.id, pair.before.planned + pair.before.extra, pair.after.planned + pair.after.extra)


def _count_trials_to_add(needed: EvidenceNeeded, test: DropTest, run: StoredRun) -> int:
    """Return how many more trials of each case are worth their calls, which may be none.

    If trials of this run alone are unlikely to decide, they are suggested only once: they make it a better baseline.
    """
    if needed.trials:
        return needed.trials - test.trials_after
    if run.header.origin.kept_from:
        return 0
    return (needed.trials_in_both or 2 * test.trials_after) - test.trials_after


def _suggest_more_trials(run: StoredRun, missing: int) -> str | None:
    """Return the command that keeps a run's answers and adds trials, or None if the answers came from a file."""
    header = run.header
    trials = max(header.trials, run.ruleset.trials.all) + missing
    return format_more_trials_command(header, trials)
