"""Whether a regression case would stop its incident's own bad answer. If not, passing that case proves nothing."""

from dataclasses import dataclass, field

from evalgate.checks.engine import Engine
from evalgate.decision.failures import incidents
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.features.gate.regrading import regraded
from evalgate.model.case import Case
from evalgate.model.causes import Incident
from evalgate.model.result import Finding
from evalgate.model.ruleset import OUTPUT, Ruleset
from evalgate.shared.evaluating import engine_for
from evalgate.store.runs import StoredRun


@dataclass(frozen=True)
class Guard:
    caught_by: list[Finding] = field(default_factory=list)
    fault: str | None = None


def guard(incident: Incident, case: Case | None, engine: Engine, hearing: ReviewContext) -> Guard:
    name = incident.regression
    if not case:
        return Guard(fault=f"the case {name} is missing")
    if case.input != incident.input:
        return Guard(fault=f"the case {name} no longer has the incident's input")
    given = incident.outputs
    trials = range(max(len(given), engine.planned(case)))
    outputs = [given[n % len(given)].model_copy(update={"trial": n + 1}) for n in trials]
    # Prose that was copied from a screen is no JSON, but that is not what was wrong with it.
    copied = incident.pasted and any(str(output.output).strip() for output in given)
    # An expert's rejection of the answer under its first id holds too, while the two cases are otherwise the same.
    twins = [case.model_copy(update={"id": one}) for one in dict.fromkeys((name, incident.case or name))]
    for state in regraded(engine, [(twin, outputs) for twin in twins], hearing).cases.values():
        stopping = incidents.stopping(state)
        if found := [finding for finding in stopping if not (copied and finding.criterion == OUTPUT)]:
            return Guard(found)
    if stopping:
        return Guard(fault=f"the case {name} fails the pasted answer for its format alone")
    return Guard(fault=f"nothing in the case {name} fails the incident's bad answer")


def unguarded(run: StoredRun, ruleset: Ruleset, hearing: ReviewContext) -> dict[str, str]:
    """Each regression case that this run lacks, or holds in a form that proves nothing, with the reason."""
    if not (known := incidents.current(hearing.ledger)):
        return {}
    wanted, engine = {incident.regression for incident in known}, engine_for(run, ruleset)
    cases = {case.id: case for case, _ in run.cases() if case.id in wanted}
    guards = ((one.regression, guard(one, cases.get(one.regression), engine, hearing)) for one in known)
    return {name: found.fault for name, found in guards if found.fault}
