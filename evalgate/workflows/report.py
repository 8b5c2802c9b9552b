"""Writes the verdict on a run, with its evidence, as a file for people or programs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import Stage
from evalgate.report import json, markdown
from evalgate.report.report_view import ReportView
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file
from evalgate.workflows.progress import Progress, silent
from evalgate.workflows.reporting import report_view

_FORMATS: dict[str, Callable[[ReportView], bytes]] = {
    ".md": markdown.render,
    ".json": partial(json.render, indent=True),
}


def report(
    run: str,
    output: Path,
    *,
    baseline: str | None = None,
    stage: Stage = Stage.RELEASE,
    at: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> ReportView:
    """A damaged run gets a report too, which says INVALID."""
    place = Workspace.find(workspace)
    if not (render := _FORMATS.get(output.suffix.lower())):
        raise InputError(f"this version writes no report as `{output.suffix}`. {suggest('', _FORMATS)}")
    place.refuse_as_output(output)
    view = report_view(run, baseline=baseline, stage=stage, at=at, workspace=workspace, progress=progress)
    write_file(output, [render(view)])
    return view
