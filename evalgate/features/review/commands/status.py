"""Declares the commands that report on the progress and quality of review: `review queue` and `review summary`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text.
"""

from typing import Annotated

import typer

from evalgate.console.options import At, Json, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import review


@review.command()
def queue(
    run: RunName,
    role: Annotated[str | None, typer.Option("--role", metavar="ROLE", help="Only what this role can review.")] = None,
    at: At = None,
    json: Json = False,
) -> None:
    """List the open items, the sample, and the hours by role."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.queue import build_queue_view

    exit_with_result(build_queue_view(load_open_run(run, at=at), role))


@review.command()
def summary(run: RunName, json: Json = False) -> None:
    """Show how far reviewers agree, and how each of them does."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.summary import build_summary_view

    exit_with_result(build_summary_view(load_open_run(run)))
