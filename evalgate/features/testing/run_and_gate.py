"""Runs `evalgate test`: makes a run, has the judge grade it if there is one, and gates it against the baseline.

A run that the user did not name is a *scratch run*. Each test ends by deleting the earlier ones that nothing needs.
"""

from dataclasses import replace

from evalgate.features.gate.gate import gate
from evalgate.features.gate.views import GateView
from evalgate.features.judge.after_run import judge_if_configured
from evalgate.features.run.make_run import RunOptions, make_run
from evalgate.features.run.views import RunView
from evalgate.features.testing import defaults
from evalgate.features.testing.follow_up import FollowUpPlanner
from evalgate.features.testing.noise_advice import suggest_max_drop
from evalgate.features.testing.pruning import prune_scratch_runs
from evalgate.model.run import Run
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress
from evalgate.store import scratch_runs
from evalgate.store.workspace import Workspace


def run_and_gate(
    suite: str | None, options: RunOptions, *, name: str | None, baseline: str | None, progress: Progress
) -> GateView:
    """Test a suite, and return the gate's verdict on the new run. `suite` may be None if only one can be meant."""
    workspace = Workspace.find(options.workspace)
    options = defaults.with_default_system(workspace, options)
    notices = []
    interrupted = None
    if options.resume and not name:
        interrupted = defaults.find_interrupted_test(workspace, suite)
        if not interrupted:
            notices.append("No interrupted test was waiting to be resumed, so this is a new one.")
    if not suite:
        resumed_name = interrupted.name if interrupted else name
        suite = defaults.choose_suite(workspace, resumed_name, options.keep_from, baseline)

    run_name = name or scratch_runs.generate_name()
    if interrupted:
        run_name, options = _plan_resumption(workspace, interrupted, run_name, options)
    baseline = defaults.choose_baseline(workspace, suite, run_name, baseline)
    if baseline:
        options = replace(options, plan_follow_up=FollowUpPlanner(workspace, baseline).plan)

    with scratch_runs.test_in_progress(workspace, run_name, is_scratch=not name) as earlier_runs:
        run = make_run(suite, run_name, options, progress)
        notices += [*run.notices, *_explain_missing_answers(run, options)]
        notices += judge_if_configured(run_name, workspace=workspace.root, progress=progress)
        view = gate(run_name, baseline=baseline, workspace=workspace.root, progress=progress)
        notices += suggest_max_drop(workspace, suite, view)

    unused_runs = earlier_runs - {run_name, baseline, options.keep_from}
    notices += prune_scratch_runs(workspace, run_name, unused_runs)
    return replace(view, notices=[*notices, *view.notices])


def _plan_resumption(
    workspace: Workspace, interrupted: Run, new_name: str, options: RunOptions
) -> tuple[str, RunOptions]:
    """Return the run's name and the options with which an interrupted test goes on.

    A test that was interrupted after its last call has a finished run. A new run keeps those answers, as with `--from`.
    """
    if workspace.has_finished_run(interrupted.name):
        return new_name, replace(options, keep_from=interrupted.name)
    return interrupted.name, replace(options, keep_from=options.keep_from or interrupted.origin.kept_from)


def _explain_missing_answers(run: RunView, options: RunOptions) -> list[str]:
    """Return a notice that says how to go on, if some calls of the system failed."""
    if not run.unanswered or options.outputs or options.function is not None:
        return []
    if len(run.unanswered) < sum(run.terminals.values()):
        return [f"Some calls failed. To make only those again, repeat the command with --from {run.run.name}."]
    if options.system:
        doctor = format_command("doctor", options.system)
        return [f"No case was answered. Check that {options.system} describes your system, and try it with `{doctor}`."]
    return ["No case was answered. `evalgate doctor` takes the same --python or --command, and tries one call."]
