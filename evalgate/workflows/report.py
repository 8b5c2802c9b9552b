"""Writes the verdict on a run, with its evidence, as a file for people or programs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import Stage
from evalgate.report import json, markdown
from evalgate.report.views import CaseView, ReportView
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file
from evalgate.workflows.gate import decided
from evalgate.workflows.grounds import Setting
from evalgate.workflows.hearing import today
from evalgate.workflows.progress import Progress, silent
from evalgate.workflows.show import details

_FORMATS: dict[str, Callable[[ReportView], bytes]] = {
    ".md": markdown.render,
    ".json": partial(json.render, indent=True),
}
_WHOLE_CASES = 200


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
    gate, weighed = decided(Setting(place, None, stage, today(at), progress), run, baseline)
    view = ReportView(**vars(gate))
    if weighed:
        grounds, regressed = weighed.grounds, set(gate.comparison.regressed if gate.comparison else ())
        worst = sorted(gate.cases, key=lambda case: (case.id not in regressed, case.terminal.rank))[:_WHOLE_CASES]
        old = next(zip(grounds.baselines, weighed.baselines, strict=True), None)
        whole = details((grounds.run, weighed.candidate), old, {case.id for case in worst})
        cases = [CaseView.of(case) for case in weighed.candidate.after.cases.values()]
        view = replace(view, cases=cases, details=[whole[case.id] for case in worst])
    write_file(output, [render(view)])
    return view
