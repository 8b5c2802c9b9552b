"""Names a run in `runs/release.yaml` as its suite's candidate, which is the run that a merge would release."""

from contextlib import suppress
from pathlib import Path

from evalgate.features.gate.accepted_baseline import was_accepted
from evalgate.features.gate.gate import gate
from evalgate.features.gate.owed_signoffs import owes_signoff
from evalgate.features.gate.views import ReleaseView
from evalgate.model.errors import EvidenceError, InputError
from evalgate.model.release import Release
from evalgate.model.verdict import Stage, Verdict
from evalgate.shared.evaluating import require_one_suite
from evalgate.store.releases import read_releases, write_release
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace


def name_release(run: str, baseline: str | None = None, *, workspace: Path | str = ".") -> ReleaseView:
    """Make a run its suite's candidate. Without a `baseline`, the suite's last good candidate becomes the baseline."""
    opened_workspace = Workspace.find(workspace)
    suite, release = plan_release(opened_workspace, run, baseline)
    write_release(opened_workspace, suite, release)
    return ReleaseView(suite, run, release.baseline)


def plan_release(workspace: Workspace, run: str, baseline: str | None = None) -> tuple[str, Release]:
    """Return a run's suite, and the entry that would make the run its candidate. Nothing is written."""
    stored_run = open_run(workspace, run)
    suite = stored_run.header.suite
    if stored_run.header.partial:
        raise InputError(f"`{run}` is a partial run, so it cannot be released. Run the whole suite.")
    if baseline == run:
        raise InputError("a run cannot be its own baseline. Name another, or leave --baseline out.")
    if baseline:
        require_one_suite(open_run(workspace, baseline), stored_run)
    else:
        previous = read_releases(workspace).get(suite)
        if previous:
            baseline = _choose_baseline(workspace, previous, run)
    return suite, Release.model_validate({"candidate": run, "baseline": baseline})


def _choose_baseline(workspace: Workspace, previous: Release, run: str) -> str | None:
    """Return the previous candidate, or else its baseline if the candidate did not earn its place.

    That is so if it still owes a sign-off, or is blocked and nobody accepted it. A run that is gone is never chosen.
    """
    existing_runs = workspace.run_names()
    choices = [name for name in (previous.candidate, previous.baseline) if name in existing_runs and name != run]
    if not choices:
        return None
    if len(choices) == 1:
        return choices[0]
    candidate, baseline = choices
    with suppress(EvidenceError):  # The gate reports the damage.
        if owes_signoff(open_run(workspace, candidate), open_run(workspace, baseline)):
            return baseline
    if was_accepted(workspace, candidate):
        return candidate
    view = gate(previous.candidate, baseline=previous.baseline, stage=Stage.MERGE, workspace=workspace.root)
    return previous.baseline if view.verdict is Verdict.BLOCKED else previous.candidate
