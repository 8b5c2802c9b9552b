"""Implements `noise`: how much a system's answers vary, and which trials and `gate.max_drop` suit it.

A trial is one answer of the system to a case. `decision/noise/` does the statistics.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from evalgate.decision.noise.advice import USUAL_MAX_DROP, TrialPlan, choose_plan, list_trial_plans, measure_noise
from evalgate.decision.noise.reliability import estimate_reliability
from evalgate.decision.noise.trials import CaseTrials, collect_trials
from evalgate.decision.run_results import RunResults
from evalgate.features.queries.views.noise import NoiseView, NoisyCase
from evalgate.features.review.open_run import load_open_run
from evalgate.model.gate_policy import GatePolicy
from evalgate.model.verdict import CaseStatus, format_count, format_percent
from evalgate.shared.evaluating import ruleset_change_notices, summarise_run
from evalgate.shared.phrases import list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.trial_phrases import format_more_trials_command
from evalgate.store.latest_run import find_latest_run
from evalgate.store.workspace import Workspace

_TRIALS_TO_MEASURE = 3


def describe_noise(
    run: str | None = None, *, workspace: Path | str = ".", progress: Progress = no_progress
) -> NoiseView:
    """Return the noise in the named run, by default the latest, under the current ruleset and after review."""
    name = find_latest_run(Workspace.find(workspace)) if run is None else run
    opened = load_open_run(name, workspace=workspace, progress=progress)
    results = opened.review_state.after
    gate = results.ruleset.gate
    trials = collect_trials(results)
    reliability = estimate_reliability(results, trials)
    own_trials = len(reliability.pass_all)
    varying = _list_varying_cases(trials)
    noise = measure_noise(results, trials)
    plans = list_trial_plans(results, noise, own_trials) if noise else []
    advice = _advise(plans, gate) if varying else None

    notices = [*ruleset_change_notices(opened.run, results.ruleset), *_describe_gaps(results, reliability.short_cases)]
    if advice:
        notices += _qualify_advice(advice, gate)
    wanted_trials = advice.trials if advice else _TRIALS_TO_MEASURE if own_trials == 1 else own_trials
    more_trials = format_more_trials_command(opened.run.header, wanted_trials) if wanted_trials > own_trials else None
    if own_trials == 1 and not more_trials:
        notices.append(
            "These answers came from a file. Give it several lines for each case, with `trial` 1, 2 and 3. "
            "A system that evalgate calls gets them from `evalgate test --from RUN --trials 3`."
        )
    return NoiseView(
        run=summarise_run(opened.run),
        cases=len(trials),
        trials=own_trials,
        pass_all=reliability.pass_all,
        pass_any=reliability.pass_any,
        varying=varying,
        smallest_drop=next((plan.smallest_drop for plan in plans if plan.trials == own_trials), None),
        plans=plans,
        advice=advice,
        more_trials=more_trials,
        notices=notices,
    )


def _list_varying_cases(trials: Mapping[str, CaseTrials]) -> list[NoisyCase]:
    varying = sorted((case.right / case.total, case_id) for case_id, case in trials.items() if case.varies)
    return [NoisyCase(case_id, trials[case_id].planned, trials[case_id].extra) for _, case_id in varying]


def _advise(plans: list[TrialPlan], gate: GatePolicy) -> TrialPlan | None:
    """Return the plan to follow. It keeps the ruleset's own limit if some number of trials makes that work."""
    plan = choose_plan(plans, USUAL_MAX_DROP if gate.max_drop is None else gate.max_drop)
    if not plan or plan.max_drop is None:
        return None
    return replace(plan, max_drop=max(plan.max_drop, gate.max_drop or 0))


def _describe_gaps(results: RunResults, short_cases: int) -> Iterator[str]:
    """Yield a sentence on each thing that the figures leave out, or that no allowance for noise covers."""
    statuses = [status for case in results.cases.values() for status in case.trial_statuses]
    undecided = statuses.count(CaseStatus.INCOMPLETE)
    if undecided:
        yield (
            f"{format_count(undecided, 'answer')} not decided yet, and counted as no pass but not as noise. "
            "Decide them with `evalgate review`."
        )
    ungraded = statuses.count(CaseStatus.EXCLUDED)
    if ungraded:
        yield f"{format_count(ungraded, 'trial')} could not be graded, and counted as no pass but not as noise."
    if short_cases:
        yield f"{format_count(short_cases, 'case')} had fewer trials, and counted only up to that k."
    critical = results.case_ids_where(lambda case: CaseStatus.CRITICAL_WRONG in case.trial_statuses)
    if critical:
        yield f"One critical trial blocks whatever max_drop is, as in {list_some(critical)}."
    if any(case.document for case in results.cases.values()):
        yield "If a whole document fails now and then, and did not in this run, the limit is too low for that."
    if results.partial:
        yield "The run has only a part of the suite, and so do the figures and the calls."


def _qualify_advice(advice: TrialPlan, gate: GatePolicy) -> Iterator[str]:
    """Yield a sentence on each thing in the ruleset, or in the suite's size, that stands against the advice."""
    assert advice.max_drop is not None
    if gate.max_drop is not None and advice.max_drop > gate.max_drop:
        yield (
            f"With the ruleset's max_drop of {format_percent(gate.max_drop)}, the unchanged system would too often "
            "be inconclusive, whichever of these trials you choose. A lower limit takes more cases."
        )
    elif gate.max_drop is None and advice.max_drop > USUAL_MAX_DROP:
        yield "That limit lets a large drop through. Four times the cases, or the trials, would about halve it."
    strict_keys = [
        f"gate.{key}" for key in ("max_major_wrong", "max_flaky", "max_regressed") if key in gate.model_fields_set
    ]
    if strict_keys:
        yield f"Also remove {list_some(strict_keys)} from the ruleset, or noise will still count as failure."
