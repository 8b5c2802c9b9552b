"""The command that holds the judge to the experts' labels."""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.cli.app import Json, RunName, app, finish
from evalgate.cli.progress import progress_bar


@app.command()
def calibrate(
    run: RunName,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a sample to label: .xlsx, .csv or .jsonl."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Its items for each criterion. Default: 60.")
    ] = None,
    json: Json = False,
) -> None:
    """Hold the judge to experts, and say whether it is qualified.

    Exit status 0 either way.
    """
    from evalgate.workflows.judging.calibrate import calibrate
    from evalgate.workflows.reviewing.desk import open_desk

    finish(calibrate(open_desk(run, progress=progress_bar), output, sample))
