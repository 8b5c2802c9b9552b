"""Decides on a run's answers once more, with the cases and sources of the base in place of the change's.

The base is the branch that the change would be merged into. The answers, reviews and baselines are the same on both
sides, so whatever comes out worse with the base's suite was lifted by an edit of the suite, and not by a better system.
That one comparison covers every key of a case or a source, and every condition of the gate.
"""

from dataclasses import replace

from evalgate.checks.engine import Engine
from evalgate.decision.case_status import CaseState, build_case_state
from evalgate.decision.gate import decide, worst_verdict
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.evaluation import build_facts, build_review_contexts
from evalgate.features.gate.inputs import BaseReplay, GateInputs, ResultsLoader
from evalgate.model.verdict import Condition, Stage, Verdict
from evalgate.shared.loading import Suite
from evalgate.store.runs import read_case


def replay_with_base(inputs: GateInputs, load_results: ResultsLoader, base_suite: Suite) -> BaseReplay:
    """Compare the decision on a run with the one that its answers would get with the base's cases and sources.

    The base is compared with what the run pinned, since the files may have been put back after the run was made.
    """
    pinned = inputs.run.header.inputs
    base_digests = base_suite.digests()
    same_sources = base_digests.sources == pinned.sources
    if same_sources and base_digests.cases == pinned.cases:
        return BaseReplay()

    own_results = [load_results(run, inputs.ruleset) for run in inputs.all_runs]
    candidate = own_results[0]
    regraded = _regrade(inputs, base_suite, candidate, same_sources)
    adds_cases = not candidate.cases.keys() <= base_suite.cases.keys()
    keeps_cases = not candidate.cases.keys().isdisjoint(base_suite.cases)
    if not keeps_cases or not (regraded or adds_cases):
        return BaseReplay()

    base_results = [replace(candidate, cases=candidate.cases | regraded), *own_results[1:]]
    base_results = [_only_cases_of(base_suite, results) for results in base_results]
    contexts = build_review_contexts(inputs)
    own_conditions = _decide(inputs, own_results, contexts)
    lifted = [
        condition
        for condition in _decide(inputs, base_results, contexts).values()
        if _is_worse(condition, own_conditions[condition.id]) and (regraded or not _only_lacks_cases(condition))
    ]
    worse_cases = [
        case.id
        for case in regraded.values()
        if not case.status.correct and case.status.rank < candidate.cases[case.id].status.rank
    ]
    return BaseReplay(worse_cases, lifted)


def _regrade(inputs: GateInputs, base_suite: Suite, own: RunResults, same_sources: bool) -> dict[str, CaseState]:
    """Grade the run's answers with the base's cases and sources, and return the cases that come out differently."""
    header = inputs.run.header
    engine = Engine(inputs.ruleset, base_suite.registry, header.created.date(), header.trials)
    regraded = {}
    for case, line, outputs in inputs.run.cases_with_outputs():
        base_line = base_suite.cases.get(case.id)
        if base_line is None or (same_sources and base_line == line):
            continue
        base_case = read_case(base_line)
        own_state = own.cases[case.id]
        state = build_case_state(base_case, engine.check_case(base_case, outputs), own.ruleset, own_state.fingerprint)
        if state != own_state:
            regraded[case.id] = state
    return regraded


def _only_cases_of(suite: Suite, results: RunResults) -> RunResults:
    return replace(results, cases={case_id: case for case_id, case in results.cases.items() if case_id in suite.cases})


def _decide(inputs: GateInputs, run_results: list[RunResults], contexts: list[ReviewContext]) -> dict[str, Condition]:
    """Return the conditions of a merge, by id. A later stage would wait for a sample, which other cases draw anew."""
    narrowed_contexts = []
    for results, context in zip(run_results, contexts, strict=True):
        subjects = {case_id: subject for case_id, subject in context.subjects.items() if case_id in results.cases}
        narrowed_contexts.append(replace(context, subjects=subjects))
    _, conditions = decide(build_facts(replace(inputs, stage=Stage.MERGE), run_results, narrowed_contexts))
    return {condition.id: condition for condition in conditions}


def _is_worse(condition: Condition, other: Condition) -> bool:
    return worst_verdict([condition.verdict, other.verdict]) is not other.verdict


def _only_lacks_cases(condition: Condition) -> bool:
    """Return whether a condition holds nothing against any answer. Adding cases is then the right way to meet it."""
    return condition.verdict is not Verdict.BLOCKED and not condition.cases
