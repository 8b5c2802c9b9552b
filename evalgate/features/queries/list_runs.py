"""The runs of a workspace, as they describe themselves. No hash is checked."""

from pathlib import Path

from evalgate.features.queries.views.runs import RunsView
from evalgate.model.errors import InputError, suggest
from evalgate.shared.views import RunInfo
from evalgate.store.runs import peek
from evalgate.store.workspace import Workspace


def list_runs(suite: str | None = None, *, workspace: Path | str = ".") -> RunsView:
    """Oldest first."""
    place = Workspace.find(workspace)
    runs = [RunInfo.of(name, peek(place, name), place.run_folder(name).is_dir()) for name in place.run_names()]
    if suite and suite not in (suites := sorted({*place.suites(), *(run.suite for run in runs if run.suite)})):
        raise InputError(f"there is no suite `{suite}`. {suggest(suite, suites)}")
    return RunsView(sorted((run for run in runs if suite in (None, run.suite)), key=lambda run: run.created or ""))
