"""Runs `evalgate report`: decides the verdict on a run, and writes it in the format that the file's suffix names."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gate import decide_on_run, open_gate_options
from evalgate.model.errors import InputError, describe_choices
from evalgate.model.verdict import Stage
from evalgate.report import csv, html, junit
from evalgate.report.build_view import build_report_view
from evalgate.report.case_rows import iterate_case_rows
from evalgate.report.markdown import note as markdown_note
from evalgate.report.markdown import report as markdown_report
from evalgate.report.pack import write_pack
from evalgate.report.shares import Audience
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import json_output
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.writing import write_file

Renderer = Callable[[ReportView], bytes]

_REPORT_RENDERERS: dict[str, Renderer] = {
    ".html": html.render,
    ".md": markdown_report.render,
    ".json": partial(json_output.render, indent=True),
}
_ROW_STREAMERS: dict[str, Callable[[ReportView, Iterable[CaseRow]], Iterator[bytes]]] = {
    ".xml": junit.stream,
    ".csv": csv.stream,
}
"""Other programs count the rows of these formats, so they get one for every case even if the run is huge."""
_REPORT_SUFFIXES = (*_REPORT_RENDERERS, *_ROW_STREAMERS)
_NOTE_RENDERERS: dict[str, Renderer] = {
    ".md": markdown_note.render,
    ".json": lambda view: json_output.render(view.note, indent=True),
}
_SUFFIXES_WITHOUT_FIGURES = (".xml", ".csv")
"""These formats do not show the judge's calibration, outcomes, cost or trend, so those are not computed."""
_PACK_SUFFIX = ".zip"
"""An evidence pack has the report in every format, and the files with which to verify it."""


def write_report(
    run: str,
    output: Path,
    *,
    baseline: str | None = None,
    stage: Stage = Stage.RELEASE,
    at: str | None = None,
    audience: str | None = None,
    note: bool = False,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> ReportView:
    """Write the report on `run` to `output`, and return what it shows.

    `at` is the day for which to decide. `audience`, such as "tenant:acme", limits the report to what that reader may
    see. With `note`, only the release note is written. A damaged run gets a report too, which says INVALID. Raises
    InputError if the file's extension names no format.
    """
    parsed_audience = None if audience is None else Audience.parse(audience)
    suffix = output.suffix.lower()
    known_suffixes = list(_NOTE_RENDERERS) if note else [*_REPORT_SUFFIXES, _PACK_SUFFIX]
    if suffix not in known_suffixes:
        document = "release note" if note else "report"
        choices = describe_choices(known_suffixes)
        raise InputError(f"{output}: the name's ending says which kind of {document} to write. {choices}")

    with open_gate_options(workspace, base=None, staged=False, stage=stage, at=at, progress=progress) as gate_options:
        gate_options.workspace.require_safe_output_path(output)
        gate_view, result = decide_on_run(gate_options, run, baseline)
        view = build_report_view(
            gate_view,
            result,
            parsed_audience,
            with_figures=not note and suffix not in _SUFFIXES_WITHOUT_FIGURES,
            with_trend=suffix != _PACK_SUFFIX,  # The trend rests on runs that a pack does not contain.
        )
        if suffix == _PACK_SUFFIX:
            files = {f"report{ending}": _render_report(ending, view, result) for ending in _REPORT_SUFFIXES}
            write_pack(output, view, {**files, "release-note.md": [markdown_note.render(view)]}, gate_options, result)
        elif note:
            write_file(output, [_NOTE_RENDERERS[suffix](view)])
        else:
            write_file(output, _render_report(suffix, view, result))
    return view


def _render_report(suffix: str, view: ReportView, result: GateResult | None) -> Iterator[bytes]:
    """Yield the content of the report in one format. Nothing is rendered until the first chunk is asked for."""
    if suffix in _REPORT_RENDERERS:
        yield _REPORT_RENDERERS[suffix](view)
    elif result and view.unlisted_cases and not view.audience:
        yield from _ROW_STREAMERS[suffix](view, iterate_case_rows(result))
    else:
        yield from _ROW_STREAMERS[suffix](view, view.cases)
