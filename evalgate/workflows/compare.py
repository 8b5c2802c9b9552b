"""What moved between two runs, with the system's change kept apart from the ruleset's."""

from pathlib import Path

from evalgate.decision.standing import Standing
from evalgate.report.views import CompareView
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace
from evalgate.workflows.evaluating import info, require_one_suite, standing_of
from evalgate.workflows.loading import todays_ruleset
from evalgate.workflows.progress import Progress, silent


def compare(baseline: str, candidate: str, *, workspace: Path | str = ".", progress: Progress = silent) -> CompareView:
    """Holds both runs to today's ruleset, and compares them case by case."""
    place = Workspace.find(workspace)
    old, new = open_run(place, baseline), open_run(place, candidate)
    require_one_suite(old, new)
    ruleset = todays_ruleset(place, new.header.suite)
    return compared(old, new, standing_of(old, ruleset, progress), standing_of(new, ruleset, progress), progress)


def compared(old: StoredRun, new: StoredRun, before: Standing, after: Standing, progress: Progress) -> CompareView:
    unchanged = before.ruleset.digest == old.header.inputs.ruleset
    as_pinned = before if unchanged else standing_of(old, old.ruleset, progress)
    return CompareView.of((info(old), info(new)), before, after, as_pinned)
