"""Finds the major failures that block a run, so that the `reruns` condition can ask it of other runs."""

from evalgate.decision.case_status import CaseState
from evalgate.decision.conditions.rates import FLAKY, MAJOR
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.conditions.trials import TRIALS
from evalgate.features.gate.evaluation import evaluate_gate
from evalgate.features.gate.inputs import GateInputs, ResultsLoader
from evalgate.model.verdict import CaseStatus, ConditionState

_LIMITS_ON_MAJOR_FAILURES = (MAJOR.id, FLAKY.id, TRIALS.id, REGRESSION.id)


def find_blocking_failures(inputs: GateInputs, load_results: ResultsLoader) -> list[CaseState]:
    """Return the cases with a major failure that is neither accepted nor within the ruleset's limits."""
    result = evaluate_gate(inputs, load_results)
    blocking = {
        case_id
        for condition in result.conditions
        if condition.id in _LIMITS_ON_MAJOR_FAILURES and condition.state is ConditionState.FAIL
        for case_id in condition.cases
    }
    cases = result.candidate.after.cases.values()
    return [case for case in cases if case.id in blocking and case.status is CaseStatus.MAJOR_WRONG]
