"""The commands that name a release, and decide on it."""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.cli.app import At, Baseline, Json, OptionalRun, Record, RunName, StageOption, app, finish
from evalgate.cli.progress import progress_bar
from evalgate.model.errors import InputError
from evalgate.model.verdict import Stage, Verdict

EXIT = {Verdict.PASS: 0, Verdict.BLOCKED: 1, Verdict.REVIEW_REQUIRED: 3}


@app.command()
def gate(
    run: OptionalRun = None,
    baseline: Baseline = None,
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Also hold it to this branch's rules and evidence.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Judge git's index, with HEAD as the base.")] = False,
    stage: StageOption = Stage.RELEASE,
    at: At = None,
    record: Record = False,
    summary: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a summary, as Markdown.")] = None,
    github: Annotated[
        bool, typer.Option("--github", help="In GitHub Actions: add to the step summary, and annotate.")
    ] = False,
    json: Json = False,
) -> None:
    """Decide whether a run may be released.

    Without RUN, it decides on every release in runs/release.yaml. Exit status 0 is PASS, 1 is BLOCKED and 3 is
    REVIEW_REQUIRED.
    """
    from evalgate.workflows.gating.gate import gate, gate_releases

    if (staged and run is not None) or (baseline and run is None):
        raise InputError("--staged goes without a RUN, and --baseline only with one.")
    if (summary or github) and run is not None:
        raise InputError("--summary and --github go without a RUN. For one run, use `evalgate report`.")
    if github and (json or staged):
        raise InputError("--github annotates the checkout on standard output. Leave out --json and --staged.")
    if run is None:
        from evalgate.cli.ci import reported

        with reported(summary, github) as report:
            releases = gate_releases(base=base, staged=staged, stage=stage, at=at, record=record, progress=progress_bar)
            report(releases)
            finish(releases, EXIT[releases.verdict])
    view = gate(run, baseline=baseline, base=base, stage=stage, at=at, record=record, progress=progress_bar)
    finish(view, EXIT[view.verdict])


@app.command()
def release(run: RunName, baseline: Baseline = None, json: Json = False) -> None:
    """Make a run its suite's candidate in runs/release.yaml.

    The candidate that it replaces becomes the baseline, unless that one was blocked.
    """
    from evalgate.workflows.gating.release import release

    finish(release(run, baseline))
