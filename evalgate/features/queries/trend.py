"""Implements `trend`: the share of correct cases in each of a suite's runs, oldest first.

A ruleset is a suite's file of checks and limits, and may change between runs. Each run is graded under the ruleset that
it was made with, and after review. This module loads the runs and computes their figures. `decision/figures/trend.py`
decides which of them are comparable.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from evalgate.decision.figures.trend import AnswerDigests, TrendPoint, connect_points
from evalgate.decision.figures.uncertainty import estimate_run_rates
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.queries.grading import grade_with_reviews
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.queries.views.trend import TrendView
from evalgate.features.review.context import decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.transcript import summarize_answer
from evalgate.shared.evaluating import summarise_run
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace

_QUESTION_FIELDS = {"id", "input", "history", "tenant", "scope", "sources"}
"""The fields of a case that the system under test is given."""


def compute_trend(
    suite: str | None = None,
    *,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
    known: Mapping[str, ReviewedRun] | None = None,
) -> TrendView:
    """Return the trend of one suite, or of every suite, and the runs that had to be left out.

    `known` has results after review that the caller has already, by run name. They save grading a run again, if they
    are under that run's own ruleset.
    """
    root = Workspace.find(workspace)
    left_out: dict[str, str] = {}
    runs_by_suite: dict[str, list[StoredRun]] = {}
    for run_info in list_runs(suite, workspace=workspace).runs:
        try:
            run = open_run(root, run_info.name)
        except EvidenceError:
            left_out[run_info.name] = "it is damaged" if run_info.finished else "it is unfinished"
            continue
        if run.header.partial:
            left_out[run_info.name] = "it covers only a part of its suite"
        else:
            runs_by_suite.setdefault(run.header.suite, []).append(run)

    points_by_suite = {}
    for suite_name, runs in sorted(runs_by_suite.items()):
        points = _build_suite_trend(runs, left_out, progress, known or {})
        if points:
            points_by_suite[suite_name] = points
    return TrendView(points_by_suite, left_out)


def _build_suite_trend(
    runs: list[StoredRun], left_out: dict[str, str], progress: Progress, known: Mapping[str, ReviewedRun]
) -> list[TrendPoint]:
    """Return a point for each of one suite's runs. A run with no graded case is added to `left_out` in its place."""
    evidence_log = load_suite_evidence(runs[0].workspace, runs[0].header.suite).log
    day = decision_date()
    runs_by_name = {run.header.name: run for run in runs}
    cited_sources: dict[str, set[str]] = {}
    points = []
    for run in sorted(runs_by_name.values(), key=lambda run: run.header.created):
        name = run.header.name
        results = None  # The previous run is let go before the next is loaded.
        reviewed = known.get(name)
        if reviewed is None or reviewed.after.ruleset.digest != run.header.inputs.ruleset:
            reviewed = grade_with_reviews(run, run.ruleset, evidence_log, day, progress)
        results = reviewed.after
        metrics = results.metrics()
        if metrics["correct"].of == 0:
            left_out[name] = "all of its cases are excluded"
            continue
        cited_sources[name] = set().union(*(case.cites for case in results.cases.values()))
        points.append(
            TrendPoint(
                name,
                str(summarise_run(run).created),
                results.status_counts(),
                metrics,
                estimate_run_rates(results),
                provisional=reviewed.count_provisional_cases(),
            )
        )
    if not points:
        return []

    @cache
    def changed_inputs(one: str, other: str) -> tuple[str, ...]:
        return _find_changed_inputs(runs_by_name[one], runs_by_name[other], cited_sources[one] | cited_sources[other])

    @cache
    def answers_of(name: str) -> AnswerDigests:
        return _digest_answers(runs_by_name[name])

    return connect_points(points, changed_inputs, answers_of)


def _find_changed_inputs(old: StoredRun, new: StoredRun, cited_sources: set[str]) -> tuple[str, ...]:
    """Return which of `cases`, `ruleset` and `sources` differ between two runs.

    All suites share one registry of sources, so only a change to a source that one of the runs cites counts.
    """
    changed = [kind for kind, digest in old.header.inputs if digest != getattr(new.header.inputs, kind)]
    if "sources" in changed and all(_source_versions(old, id_) == _source_versions(new, id_) for id_ in cited_sources):
        changed.remove("sources")
    return tuple(changed)


def _source_versions(run: StoredRun, source_id: str) -> list[object]:
    return [entry.dump_written_keys() for entry in run.registry.versions.get(source_id, ())]


def _digest_answers(run: StoredRun) -> AnswerDigests:
    """Return a digest of the distinct answers to each question. A case with no output, or a failed call, is skipped."""
    digests = {}
    for case, _, outputs in run.cases_with_outputs():
        if outputs and not any(output.error for output in outputs):
            question = case.model_dump(mode="json", include=_QUESTION_FIELDS)
            distinct_answers = sorted({_digest(summarize_answer(case, output)) for output in outputs})
            # A change to the interface is a change to the system, so a run that showed other text is no bridge.
            renderings = sorted({text for output in outputs for text in output.list_renderings()})
            digests[_digest(question)] = _digest([distinct_answers, renderings])
    return digests


def _digest(value: object) -> str:
    return canonical.digest(canonical.to_line(value))
