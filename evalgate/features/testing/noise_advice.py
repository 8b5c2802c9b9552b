"""Notices that a system's answers vary, so that `evalgate test` can suggest the ruleset key `gate.max_drop`."""

from evalgate.decision.noise.trials import collect_trials
from evalgate.features.gate.views import GateView
from evalgate.features.review.open_run import load_open_run
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import format_command, list_some
from evalgate.store.latest_run import list_finished_runs
from evalgate.store.workspace import Workspace

_MAX_CASES_NAMED = 3


def suggest_max_drop(workspace: Workspace, suite: str, view: GateView) -> list[str]:
    """Return a notice if the same system both passed and failed a case, and the ruleset does not allow for that."""
    cases = _find_cases_that_vary(workspace, view) or _find_cases_that_moved_alone(workspace, suite, view)
    if not cases:
        return []
    gate = load_current_ruleset(workspace, suite).gate
    if gate.allows_for_noise:
        return []
    return [
        f"The same system both passed and failed {list_some(cases, _MAX_CASES_NAMED)}. If its answers vary, set "
        "`max_drop: 3%` under `gate` in the ruleset, so that noise does not block. "
        f"`{format_command('noise', view.run.name)}` helps to choose the value."
    ]


def _find_cases_that_vary(workspace: Workspace, view: GateView) -> list[str]:
    """Return the cases that have both a right and a wrong trial."""
    if not view.metrics or view.metrics["any_try"].n == view.metrics["every_try"].n:
        return []
    results = load_open_run(view.run.name, workspace=workspace.root).review_state.after
    return [case for case, trials in collect_trials(results).items() if trials.varies]


def _find_cases_that_moved_alone(workspace: Workspace, suite: str, view: GateView) -> list[str]:
    """Return the cases that regressed or were fixed, although the watched files and the cases are the baseline's."""
    comparison = view.comparison
    if not comparison or not (comparison.regressed or comparison.fixed):
        return []
    headers = {header.name: header for header in list_finished_runs(workspace, suite)}
    old = headers.get(comparison.baseline.name)
    new = headers.get(view.run.name)
    if not old or not new or not new.watched or new.origin.kind != "live":
        return []
    old_setup = (old.watched, old.inputs, old.origin.command, old.origin.definition)
    new_setup = (new.watched, new.inputs, new.origin.command, new.origin.definition)
    return [*comparison.regressed, *comparison.fixed] if old_setup == new_setup else []
