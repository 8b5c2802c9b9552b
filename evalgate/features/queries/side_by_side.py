"""Sets two or more graded runs side by side for `compare`, so that a team can choose between prompts or models.

A run may hold several answers to a case, one for each attempt, or trial.
"""

from collections.abc import Iterator, Sequence

from evalgate.decision.comparison import CaseMoves, find_moved_cases
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.prediction_scores import score_fields, score_labels
from evalgate.decision.figures.retrieval import score_retrieval
from evalgate.decision.figures.uncertainty import Difference, estimate_difference, estimate_run_rates
from evalgate.features.queries.compared_answers import ComparedRun, find_changed_cases, list_case_ids, read_answers
from evalgate.features.queries.grading import describe_provisional_passes
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.queries.views.side_by_side import RunFigures, SideBySideView
from evalgate.model.verdict import CaseStatus, format_count
from evalgate.shared.evaluating import summarise_run
from evalgate.shared.phrases import list_some

_MAX_CASES_WITH_ANSWERS = 100
_EXCERPT_LENGTH = 300
_NO_MOVES = CaseMoves(regressed=(), fixed=())


def set_side_by_side(runs: Sequence[ComparedRun]) -> SideBySideView:
    """Return each run's figures against the first, and the cases in which the runs differ."""
    first, *others = runs
    baseline = first.results.after
    figures = [_collect_figures(first, estimate_run_rates(baseline), _NO_MOVES, difference=None)]
    for run in others:
        results = run.results.after
        moved = find_moved_cases(baseline, results)
        figures.append(
            _collect_figures(run, estimate_run_rates(results), moved, estimate_difference(baseline, results))
        )
    return _build_view(runs, figures)


def set_pair_side_by_side(old: ComparedRun, new: ComparedRun, moves: CompareView) -> SideBySideView:
    """Return what `set_side_by_side` would for two runs, from the figures that their comparison has already."""
    figures = [
        _collect_figures(old, moves.intervals["baseline"], _NO_MOVES, difference=None),
        _collect_figures(new, moves.intervals["candidate"], CaseMoves(moves.regressed, moves.fixed), moves.difference),
    ]
    return _build_view([old, new], figures)


def _build_view(runs: Sequence[ComparedRun], figures: list[RunFigures]) -> SideBySideView:
    changed = find_changed_cases(runs, regressed={case_id for run in figures for case_id in run.regressed})
    return SideBySideView(
        runs=figures,
        changed=changed,
        answers=read_answers(runs, changed[:_MAX_CASES_WITH_ANSWERS], _EXCERPT_LENGTH),
        notices=list(_describe_caveats(runs)),
    )


def _collect_figures(
    run: ComparedRun, rates: dict[str, Estimate], moved: CaseMoves, difference: Difference | None
) -> RunFigures:
    results = run.results.after
    return RunFigures(
        run=summarise_run(run.stored),
        terminals=results.status_counts(),
        correct=rates.get("correct"),
        critical=results.case_ids_with_status(CaseStatus.CRITICAL_WRONG),
        regressed=moved.regressed,
        fixed=moved.fixed,
        difference=difference,
        latency_ms=run.latency_ms,
        cost=run.cost,
        labels=score_labels(results),
        fields=score_fields(results),
        retrieval=score_retrieval(results),
    )


def _describe_caveats(runs: Sequence[ComparedRun]) -> Iterator[str]:
    """Yield a sentence on each reason why the runs' figures may not compare."""
    if len(runs) > 2:  # The comparison of two runs lists the added, removed and edited cases itself.
        yield from _describe_unlike_cases(runs)
    if len({run.stored.header.trials for run in runs}) > 1:
        trials = ", ".join(f"{run.name} has {run.stored.header.trials}" for run in runs)
        yield f"The runs differ in their trials for each case: {trials}. A case is correct only if every trial is."
    for run in runs:
        yield from describe_provisional_passes(run.name, run.results.count_provisional_cases())
        yield from _describe_unrecorded_usage(run)


def _describe_unrecorded_usage(run: ComparedRun) -> Iterator[str]:
    """Yield a sentence on each part of a run that its latency or its cost leaves out."""
    if run.latency_ms and run.untimed:
        yield f"The latency of {run.name} leaves out {format_count(run.untimed, 'answer')} with none recorded."
    if run.cost and run.cost.unrecorded:
        yield f"The cost of {run.name} leaves out {format_count(run.cost.unrecorded, 'output')} with none recorded."
    if run.cost and run.retried:
        yield f"The cost of {run.name} leaves out {format_count(run.retried, 'failed attempt')} before a retry."


def _describe_unlike_cases(runs: Sequence[ComparedRun]) -> Iterator[str]:
    """Yield a sentence on the cases that some run lacks, and one on those that were edited between the runs."""
    lacking = []
    edited = []
    for case_id in list_case_ids(runs):
        fingerprints = [run.cases[case_id].fingerprint for run in runs if case_id in run.cases]
        if len(fingerprints) < len(runs):
            lacking.append(case_id)
        if len(set(fingerprints)) > 1:
            edited.append(case_id)
    if lacking:
        yield (
            f"Not every run has {list_some(lacking)}, so the rates are of different cases. "
            f"Each difference is of the cases that a run shares with {runs[0].name}."
        )
    if edited:
        yield f"These cases were edited between the runs: {list_some(edited)}."
