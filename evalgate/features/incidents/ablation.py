"""Implements `ablation`: for each step in a series of runs, did the system change, or did the measurement?

The measurement is the ruleset, the cases and the sources. To tell the two apart, the earlier run's answers are graded
again with the later run's measurement. All results are after review, and without overrides. A trial is one attempt of
the system at a case.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures.ablation import Attribution, attribute_changes
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.regrading import regrade_answers, review_without_overrides
from evalgate.features.incidents.views.ablation import AblationStep, AblationView
from evalgate.features.review.context import build_review_context, decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.errors import InputError
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import load_run_results, require_one_suite
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def compute_ablation(
    run_names: Sequence[str], *, workspace: Path | str = ".", progress: Progress = no_progress
) -> AblationView:
    """Compare each of the named runs with the one before it, in the order given.

    Each run is graded under the ruleset that it was made with, so editing the current files does not change the result.
    Raises InputError for fewer than two runs.
    """
    if len(run_names) < 2:
        raise InputError("an ablation needs two runs or more. Name them in order: `evalgate runs` lists them.")
    root = Workspace.find(workspace)
    runs = [open_run(root, name) for name in run_names]
    for old, new in pairwise(runs):
        require_one_suite(old, new)
    first = runs[0]
    evidence_log = load_suite_evidence(root, first.header.suite).log

    old_results = _grade_run(first, first.ruleset, evidence_log, progress)
    steps = [_build_step(first, old_results, changed=[], attribution=None)]
    for old, new in pairwise(runs):
        new_results = _grade_run(new, new.ruleset, evidence_log, progress)
        attribution = _attribute_step(old, new, old_results, new_results, evidence_log, progress)
        changed = list(_name_differences(old.header, new.header))
        steps.append(_build_step(new, new_results, changed, attribution))
        old_results = new_results

    attributions = [step.moved for step in steps if step.moved]
    partial_runs = [run.header.name for run in runs if run.header.partial]
    return AblationView(
        suite=first.header.suite,
        steps=steps,
        system=sum(attribution.system.net for attribution in attributions),
        measurement=sum(attribution.measurement for attribution in attributions),
        undecided=sum(attribution.undecided.net for attribution in attributions),
        notices=[
            f"{name} is a partial run. The cases that it lacks count as a change in the measurement, not in the system."
            for name in partial_runs
        ],
    )


def _grade_run(run: StoredRun, ruleset: Ruleset, evidence_log: EvidenceLog, progress: Progress) -> RunResults:
    """Return a run's results under a ruleset, after review and without overrides."""
    return review_without_overrides(
        load_run_results(run, ruleset, progress), build_review_context(run, ruleset, evidence_log, decision_date())
    )


def _attribute_step(
    old: StoredRun,
    new: StoredRun,
    old_results: RunResults,
    new_results: RunResults,
    evidence_log: EvidenceLog,
    progress: Progress,
) -> Attribution:
    """Grade the old answers under the new ruleset, then with the new cases and sources, and attribute each change."""
    with_new_rules = old_results
    if old.header.inputs.ruleset != new.header.inputs.ruleset:
        with_new_rules = _grade_run(old, new.ruleset, evidence_log, progress)
    if _have_same_cases_and_sources(old.header, new.header):
        return attribute_changes(old_results, with_new_rules, with_new_rules, new_results, reworded_ids=())

    new_cases = {case.id: case for case, _ in new.cases()}
    reworded_ids = {
        case.id for case, _ in old.cases() if case.id in new_cases and case.input != new_cases[case.id].input
    }
    engine = Engine(new.ruleset, new.registry, new.header.created.date(), old.header.trials)
    old_answers = (
        (new_cases[case.id], outputs) for case, _, outputs in old.cases_with_outputs() if case.id in new_cases
    )
    context = build_review_context(old, new.ruleset, evidence_log, decision_date())
    with_new_cases = regrade_answers(engine, progress(old_answers, f"Checking {old.header.name}", None), context)
    return attribute_changes(old_results, with_new_rules, with_new_cases, new_results, reworded_ids)


def _have_same_cases_and_sources(old: Run, new: Run) -> bool:
    """Return whether two runs have the same cases and sources. The day counts too, since sources can expire."""
    return (
        old.inputs.cases == new.inputs.cases
        and old.inputs.sources == new.inputs.sources
        and old.created.date() == new.created.date()
    )


def _build_step(
    run: StoredRun, results: RunResults, changed: list[str], attribution: Attribution | None
) -> AblationStep:
    status_counts = results.status_counts()
    return AblationStep(
        run=run.header.name,
        correct=results.metrics()["correct"],
        critical=status_counts[CaseStatus.CRITICAL_WRONG],
        excluded=status_counts[CaseStatus.EXCLUDED],
        changed=changed,
        moved=attribution,
    )


def _name_differences(old: Run, new: Run) -> Iterator[str]:
    """Yield what differs in two runs' headers: model or settings, watched files, cases, ruleset, sources and trials."""
    if old.origin.model != new.origin.model:
        yield "model"
    elif old.origin.definition != new.origin.definition:
        yield "settings"
    watched_files = old.watched.keys() | new.watched.keys()
    yield from sorted(name for name in watched_files if old.watched.get(name) != new.watched.get(name))
    for kind, digest in new.inputs:
        if digest != getattr(old.inputs, kind):
            yield kind
    if old.trials != new.trials:
        yield "trials"
