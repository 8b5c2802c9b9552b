"""Declares the commands that report on the progress and quality of review: `review queue` and `review summary`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text.
"""

from typing import Annotated

import typer

from evalgate.console.options import AsOfDateOption, JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import review


@review.command()
def queue(
    run: RunName,
    role: Annotated[
        str | None, typer.Option("--role", metavar="ROLE", help="Take only the items that this role can review.")
    ] = None,
    at: AsOfDateOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """List what waits for review, and the hours of work by role."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.queue import build_queue_view

    exit_with_result(build_queue_view(load_open_run(run, at=at), role))


@review.command()
def summary(run: RunName, json: JsonOutputFlag = False) -> None:
    """Show how well reviewers agree, and each one's statistics."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.summary import build_summary_view

    exit_with_result(build_summary_view(load_open_run(run)))
