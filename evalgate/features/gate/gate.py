"""Runs the release gate: on one run, or on every release that `runs/release.yaml` names.

It gathers the inputs, has the verdict computed, builds the view that the terminal, the JSON output and the reports
show, and records the verdict if it is asked to. The "base" is the git branch that a change would be merged into.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from evalgate.decision.conditions.evidence import damaged_run_condition
from evalgate.decision.conditions.observed import HISTORY
from evalgate.decision.gate import worst_verdict
from evalgate.features.gate.accepted_baseline import find_accepted_baseline
from evalgate.features.gate.conditions.history import observe_history
from evalgate.features.gate.drop_summary import explain_noise_settings, summarise_drop
from evalgate.features.gate.evaluation import GateResult, build_verdict_record, evaluate_gate
from evalgate.features.gate.gather import GateOptions, gather_inputs
from evalgate.features.gate.git_checks import refuse_unresolved_merge
from evalgate.features.gate.judge_notices import explain_judge_passes, explain_uncleared_answers
from evalgate.features.gate.merge_base import open_workspace_and_base
from evalgate.features.gate.ruleset_change import describe_ruleset_change
from evalgate.features.gate.signoff_notices import explain_ignored_signoffs
from evalgate.features.gate.views import GateView, ReleasesView
from evalgate.features.queries.graded_comparison import compare_graded_runs
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.review.context import decision_date
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputError, InputProblem, suggest_known_word
from evalgate.model.release import Release
from evalgate.model.ruleset import Grader
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Stage, Verdict
from evalgate.shared.evaluating import ruleset_change_notices, summarise_run
from evalgate.shared.kept_findings import pin_findings
from evalgate.shared.measures import Measures
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.views import CaseView, RunInfo
from evalgate.store import evidence, integrity
from evalgate.store.formats.entry import display_path
from evalgate.store.latest_run import find_latest_run
from evalgate.store.releases import read_releases, release_file
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def gate(
    run: str,
    *,
    baseline: str | None = None,
    base: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> GateView:
    """Decide whether a run may be released. Damaged evidence gives BLOCKED, and does not raise.

    Without a `baseline`, the run is compared with the one that `evalgate accept` made the baseline, if there is one.
    """
    with open_gate_options(workspace, base, staged=False, stage=stage, at=at, progress=progress) as options:
        view, result = decide_on_run(options, run, baseline)
        return _record_verdict(view, result) if record else view


def gate_releases(
    *,
    base: str | None = None,
    staged: bool = False,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> ReleasesView:
    """Decide on each suite's candidate in `runs/release.yaml`. The overall verdict is the worst of them.

    With `staged`, the files are read from git's index instead of the work tree.
    """
    if staged and record:
        raise InputError("--staged writes nothing, so it cannot --record. Leave one out.")
    with open_gate_options(workspace, base, staged, stage, at, progress) as options:
        if not options.base:
            refuse_unresolved_merge(options.workspace)
        releases = _load_releases(options.workspace)
        release_options = replace(options, is_named_release=True)
        decisions = {
            suite: decide_on_run(release_options, release.candidate, release.baseline)
            for suite, release in releases.items()
        }
        views = {}
        for suite, (view, result) in decisions.items():
            views[suite] = _record_verdict(view, result) if record else view
        unreleased = sorted(options.workspace.suites().keys() - releases.keys())
    return ReleasesView(worst_verdict(view.verdict for view in views.values()), views, unreleased)


def decide_on_release(
    workspace: Workspace, release: Release, *, record: bool = False, progress: Progress = no_progress
) -> tuple[GateView, GateResult | None]:
    """Decide on a run as if `runs/release.yaml` named it as this release, and record the verdict if asked to."""
    options = GateOptions(
        workspace, base=None, stage=Stage.RELEASE, at=decision_date(), progress=progress, is_named_release=True
    )
    view, result = decide_on_run(options, release.candidate, release.baseline)
    return (_record_verdict(view, result) if record else view), result


@contextmanager
def open_gate_options(
    workspace: Path | str, base: str | None, staged: bool, stage: Stage | str, at: date | str | None, progress: Progress
) -> Iterator[GateOptions]:
    """Validate the gate's options, and open the workspace and the base for the length of the `with` block."""
    if stage not in list(Stage):
        raise InputError(f"there is no stage `{stage}`. {suggest_known_word(stage, Stage)}")
    with open_workspace_and_base(Path(workspace), base, staged) as (opened_workspace, base_branch):
        yield GateOptions(opened_workspace, base_branch, Stage(stage), decision_date(at), progress)


def decide_on_run(options: GateOptions, run: str, baseline: str | None) -> tuple[GateView, GateResult | None]:
    """Decide on one run, and return the view of the verdict with the result behind it. Nothing is written.

    If the evidence is too damaged to evaluate, the view says BLOCKED and the result is None.
    """
    notices = []
    if baseline == run:  # That would excuse each of its failures.
        notices.append("A run cannot be its own baseline, so none was used.")
        baseline = None
    view = GateView(
        verdict=Verdict.BLOCKED,
        automatic_verdict=Verdict.BLOCKED,
        stage=options.stage,
        at=options.at,
        run=_describe_unverified_run(options.workspace, run),
        baseline=_describe_unverified_run(options.workspace, baseline) if baseline else None,
        conditions=[],
        terminals=dict.fromkeys(CaseStatus, 0),
        base=options.base.ref if options.base else None,
    )
    try:
        if baseline is None and not options.is_named_release:
            baseline = find_accepted_baseline(options.workspace, run)
        result = evaluate_gate(gather_inputs(options, run, baseline), options.load_results)
        view = replace(view, ruleset_change=describe_ruleset_change(options, result))
        return _fill_view(view, result, notices, options.progress), result
    except EvidenceError as error:
        conditions = [damaged_run_condition(map(str, error.faults))]
        if options.base:
            history = observe_history(options.base)
            conditions.append(Condition(HISTORY.id, history.state, history.detail))
        return replace(view, conditions=conditions), None


def _load_releases(workspace: Workspace) -> dict[str, Release]:
    """Read `runs/release.yaml`. Raise if it names no release, or names a run under the wrong suite."""
    releases = read_releases(workspace)
    if not releases:
        message = "names no release. Name one with `evalgate accept`, or give `gate` a RUN."
        raise InputError(InputProblem(message, display_path(release_file(workspace))))
    for suite, release in releases.items():
        header = read_unverified_header(workspace, release.candidate)
        if header and header.suite != suite:
            message = f"`{header.name}` is a run of the suite `{header.suite}`. Name a run of `{suite}`."
            raise InputError(InputProblem(message, display_path(release_file(workspace)), key=suite))
    return releases


def _describe_unverified_run(workspace: Workspace, name: str) -> RunInfo:
    """Return what a run's header says of it, even if the run is damaged or unfinished."""
    return RunInfo.of(name, read_unverified_header(workspace, name), finished=workspace.has_finished_run(name))


def _fill_view(view: GateView, result: GateResult, notices: list[str], progress: Progress) -> GateView:
    """Return the view with the verdict, the figures and the notices of a result."""
    inputs = result.inputs
    candidate = result.candidate
    comparison = _pick_comparison(result, progress)
    is_latest = _is_latest(result)
    notices = [*notices, *explain_judge_passes(candidate, inputs.run.header.name, is_latest)]
    notices += explain_uncleared_answers(candidate, inputs.run.header.name)
    withdrawn = result.candidate_context.events.describe_withdrawn()
    if withdrawn:
        notices.append(f"In real work, {withdrawn}. See `evalgate outcomes summary {inputs.run.header.name}`.")
    notices += explain_ignored_signoffs(result, view.base)
    notices += explain_noise_settings(result)
    notices += ruleset_change_notices(inputs.run, inputs.ruleset)
    return replace(
        view,
        verdict=result.verdict,
        automatic_verdict=result.automatic_verdict,
        run=summarise_run(inputs.run),
        baseline=comparison.baseline if comparison else view.baseline,
        conditions=result.conditions,
        terminals=candidate.after.status_counts(),
        metrics=candidate.after.metrics(),
        cases=[CaseView.of(case) for case in candidate.after.cases.values() if case.findings],
        queue=candidate.open_items,
        exceptions=candidate.exceptions,
        known_failures=result.known_failures,
        is_simple=_is_simple(result),
        is_latest=is_latest,
        provisional=candidate.provisional_cases(),
        measures=Measures.of(candidate.after),
        comparison=comparison,
        drop=summarise_drop(result),
        notices=notices,
    )


def _is_simple(result: GateResult) -> bool:
    """Return whether neither the ruleset nor the evidence uses the features for teams that answer to others."""
    ruleset = result.inputs.ruleset
    events = result.candidate_context.events
    advanced_features = (
        ruleset.reviewers,
        ruleset.review.always,
        ruleset.review.sample,
        ruleset.gate.require_capacity,
        ruleset.approvals,
        ruleset.outcomes is not None,
        ruleset.gate.min_automation,
        any(criterion.grader is not Grader.RULES for criterion in ruleset.criteria.values()),
        events.active or events.withdrawn,
    )
    return not any(advanced_features)


def _is_latest(result: GateResult) -> bool:
    """Return whether the run is the workspace's newest. Against a base it is never asked, so no time is spent on it."""
    run = result.inputs.run
    return not result.inputs.base and find_latest_run(run.workspace) == run.header.name


def _pick_comparison(result: GateResult, progress: Progress) -> CompareView | None:
    """Compare the run with each baseline, and return the one to show: one with regressions, or else removed cases."""
    inputs = result.inputs
    comparisons = [
        compare_graded_runs(
            baseline_run, inputs.run, baseline, result.candidate, inputs.evidence.log, inputs.at, progress
        )
        for baseline_run, baseline in zip(inputs.baselines, result.baselines, strict=True)
    ]
    return max(comparisons, key=lambda comparison: (bool(comparison.regressed), bool(comparison.removed)), default=None)


def _record_verdict(view: GateView, result: GateResult | None) -> GateView:
    """Store the verdict and the rulesets behind it, and return the view with the record's path.

    If any evidence is damaged or was altered, nothing is stored and the view says so.
    """
    history_altered = any(
        condition.id == HISTORY.id and condition.state is ConditionState.INVALID for condition in view.conditions
    )
    if not result or result.inputs.baseline_errors or history_altered:
        return replace(
            view, notices=[*view.notices, "Nothing was recorded, because the evidence is damaged or was altered."]
        )
    return replace(view, recorded=display_path(store_verdict(result)))


def store_verdict(result: GateResult) -> Path:
    """Store a verdict with the rulesets and the findings that it takes to compute it again. Return its file."""
    inputs = result.inputs
    workspace = inputs.run.workspace
    for ruleset in (inputs.ruleset, inputs.roster):
        if ruleset:
            integrity.pin_input(workspace, [canonical.to_line(ruleset.dump_written_keys())])
    findings = pin_findings(inputs.all_runs, inputs.ruleset)
    record = build_verdict_record(result).model_copy(update={"findings": findings})
    return evidence.add(workspace, inputs.run.header.name, [record])
