"""Writes the verdict on a run, with its evidence, as a file for people or programs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evalgate.features.gate.gate import decided, setting_of
from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import Stage
from evalgate.report import csv, html, junit
from evalgate.report.audiences import Audience
from evalgate.report.build_view import viewed
from evalgate.report.markdown import note as markdown_note
from evalgate.report.markdown import report as markdown
from evalgate.report.pack import write_pack
from evalgate.report.views import ReportView
from evalgate.shared import json_output
from evalgate.shared.progress import Progress, silent
from evalgate.store.writing import write_file

Render = Callable[[ReportView], bytes]

_FORMATS: dict[str, Render] = {
    ".html": html.render,
    ".md": markdown.render,
    ".json": partial(json_output.render, indent=True),
    ".xml": junit.render,
    ".csv": csv.render,
}
_NOTES: dict[str, Render] = {
    ".md": markdown_note.render,
    ".json": lambda view: json_output.render(view.note, indent=True),
}
_PACK = ".zip"


def report(
    run: str,
    output: Path,
    *,
    baseline: str | None = None,
    stage: Stage = Stage.RELEASE,
    at: str | None = None,
    audience: str | None = None,
    note: bool = False,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> ReportView:
    """With `note`, only the release note. A damaged run gets a report too, which says INVALID."""
    suffix, reader = output.suffix.lower(), None if audience is None else Audience.named(audience)
    if suffix not in (known := list(_NOTES) if note else [*_FORMATS, _PACK]):
        what = "release note" if note else "report"
        raise InputError(f"{output}: the name's ending says which kind of {what} to write. {suggest('', known)}")
    with setting_of(workspace, None, False, stage, at, progress) as setting:
        setting.workspace.refuse_as_output(output)
        gate, weighed = decided(setting, run, baseline)
        figures = not note and suffix not in (".xml", ".csv")
        # The trend rests on runs that a pack does not hold.
        view = viewed(gate, weighed, reader, figures=figures, with_trend=suffix != _PACK)
        if suffix == _PACK:
            reports = {f"report{ending}": render(view) for ending, render in _FORMATS.items()}
            write_pack(output, view, reports | {"release-note.md": markdown_note.render(view)}, setting, weighed)
        else:
            write_file(output, [(_NOTES if note else _FORMATS)[suffix](view)])
    return view
