"""Names a run as what a merge would release."""

from pathlib import Path

from evalgate.features.gate.gate import gate
from evalgate.features.gate.views import ReleaseView
from evalgate.model.errors import InputError
from evalgate.model.release import Release
from evalgate.model.verdict import Stage, Verdict
from evalgate.shared.evaluating import require_one_suite
from evalgate.store.releases import read_releases, write_release
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace


def release(run: str, baseline: str | None = None, *, workspace: Path | str = ".") -> ReleaseView:
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    suite = stored.header.suite
    if stored.header.partial:
        raise InputError(f"`{run}` is a partial run, which can never release its suite. Make a whole one.")
    if baseline == run:
        raise InputError("a run cannot be its own baseline. Name another, or leave --baseline out.")
    if baseline:
        require_one_suite(open_run(place, baseline), stored)
    elif earlier := read_releases(place).get(suite):
        baseline = _last_good(place, earlier, run)
    write_release(place, suite, Release.model_validate({"candidate": run, "baseline": baseline}))
    return ReleaseView(suite, run, baseline)


def _last_good(workspace: Workspace, earlier: Release, run: str) -> str | None:
    """The candidate that is replaced, unless it was an attempt that its own baseline blocked."""
    present = [name for name in (earlier.candidate, earlier.baseline) if name in workspace.run_names() and name != run]
    if len(present) < 2:
        return next(iter(present), None)
    attempt = gate(earlier.candidate, baseline=earlier.baseline, stage=Stage.MERGE, workspace=workspace.root)
    return earlier.baseline if attempt.verdict is Verdict.BLOCKED else earlier.candidate
