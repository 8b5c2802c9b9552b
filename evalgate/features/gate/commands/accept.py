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
        str | None, typer.Option(metavar="TEXT", help="Why you accept the wrong answers for now. The reason is stored.")
    ] = None,
    reviewer: Annotated[
        str | None, typer.Option(metavar="ID", help="Who accepts the run. Default: the user in git's config.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Make the latest run the baseline to compare later runs with.

    Run it after `evalgate test`, when you are content with the answers. The run also becomes the release candidate,
    and its verdict is recorded.

    To accept a run with wrong answers, give --reason. Those cases are then known failures, and block again only if
    they are fixed and then break. A critical failure is never accepted. Exit status 3 means that the run is now the
    baseline, but still needs a review.
    """
    from evalgate.features.gate.accept import accept

    view = accept(run, reviewer=reviewer, reason=reason, progress=progress_bar)
    exit_with_result(view, EXIT_STATUSES[view.verdict])
