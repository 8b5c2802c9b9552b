"""Defines `evalgate accept`. Its implementation is imported only when it runs, to keep start-up quick."""

from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag, OptionalRunName
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.gate.commands.gate import EXIT_STATUSES


@app.command()
def accept(
    run: OptionalRunName = None,
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why the run's wrong cases are tolerated for now. It is stored.")
    ] = None,
    reviewer: Annotated[str | None, typer.Option(metavar="ID", help="Who accepts it. By default, git's user.")] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Make the latest run the baseline, which later runs must not fall behind.

    The run also becomes the release candidate, and its verdict is recorded. Wrong cases need --reason, and are then
    known failures. A critical failure is never accepted. Exit status 3 means that the run is the baseline, but still
    waits for a review.
    """
    from evalgate.features.gate.accept import accept

    view = accept(run, reviewer=reviewer, reason=reason, progress=progress_bar)
    exit_with_result(view, EXIT_STATUSES[view.verdict])
