"""Checks that each incident's regression case would catch the incident's own bad answer.

An incident records a bad answer that reached real use, and names a regression case that is meant to stop it from
recurring. If that case would pass the bad answer, passing it proves nothing, and the incident is "unguarded". The
gate's `coverage` condition and the `incident` commands use this. A trial is one attempt of the system at a case.
"""

from dataclasses import dataclass, field

from evalgate.checks.engine import Engine
from evalgate.decision.failures import incidents
from evalgate.decision.review.context import ReviewContext
from evalgate.features.gate.regrading import regrade_answers
from evalgate.model.case import Case
from evalgate.model.causes import Incident
from evalgate.model.output import Output
from evalgate.model.result import Finding
from evalgate.model.ruleset import OUTPUT, Ruleset
from evalgate.shared.evaluating import engine_for
from evalgate.store.runs import StoredRun


@dataclass(frozen=True)
class RegressionCaseCheck:
    """Whether a regression case catches its incident's bad answer. Exactly one of the fields is set."""

    caught_by: list[Finding] = field(default_factory=list)
    """The findings that fail the bad answer."""
    problem: str | None = None
    """A sentence on why the case does not catch it."""


def check_regression_case(
    incident: Incident, case: Case | None, engine: Engine, context: ReviewContext
) -> RegressionCaseCheck:
    """Grade an incident's bad answer against its regression case, which is None if the suite lacks it."""
    case_id = incident.regression_case_id
    if not case:
        return RegressionCaseCheck(problem=f"the case {case_id} is missing")
    if case.input != incident.input:
        return RegressionCaseCheck(problem=f"the case {case_id} no longer has the incident's input")

    outputs = _repeat_for_trials(incident, engine.count_planned_trials(case))
    # An expert may have failed this answer in the case where it first appeared. That review is filed under the
    # original case's id, so the regression case is graded under that id too. It applies only if the cases are alike.
    case_ids = [case_id]
    if incident.case and incident.case != case_id:
        case_ids.append(incident.case)
    answered = [(case.model_copy(update={"id": one_id}), outputs) for one_id in case_ids]
    # Prose that was copied from a screen is not JSON, but that is not what was wrong with it.
    ignore_format = incident.pasted and any(str(output.output).strip() for output in incident.outputs)

    failures: list[Finding] = []
    for graded_case in regrade_answers(engine, answered, context).cases.values():
        failures = incidents.blocking_findings(graded_case)
        relevant = failures
        if ignore_format:  # The built-in criterion `output` is the one that tests the format.
            relevant = [finding for finding in failures if finding.criterion != OUTPUT]
        if relevant:
            return RegressionCaseCheck(caught_by=relevant)
    if failures:
        return RegressionCaseCheck(problem=f"the case {case_id} fails the pasted answer for its format alone")
    return RegressionCaseCheck(problem=f"nothing in the case {case_id} fails the incident's bad answer")


def find_unguarded_incidents(run: StoredRun, ruleset: Ruleset, context: ReviewContext) -> dict[str, str]:
    """Return each regression case that the run lacks, or has in a form that proves nothing, with the reason."""
    current_incidents = [
        incident
        for incident in incidents.current_incidents(context.log)
        if not incidents.find_withdrawal(incident, context.log, context.authority)
    ]
    if not current_incidents:
        return {}
    engine = engine_for(run, ruleset)
    regression_ids = {incident.regression_case_id for incident in current_incidents}
    cases = {case.id: case for case, _ in run.cases() if case.id in regression_ids}
    problems = {}
    for incident in current_incidents:
        problem = check_regression_case(incident, cases.get(incident.regression_case_id), engine, context).problem
        if problem:
            problems[incident.regression_case_id] = problem
    return problems


def _repeat_for_trials(incident: Incident, trials: int) -> list[Output]:
    """Return the incident's outputs, repeated until there is one for each of the times that the case is run."""
    outputs = incident.outputs
    count = max(len(outputs), trials)
    return [outputs[index % len(outputs)].model_copy(update={"trial": index + 1}) for index in range(count)]
