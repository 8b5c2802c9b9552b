"""The `review` commands that say how review stands."""

from typing import Annotated

import typer

from evalgate.console.app import At, Json, RunName, finish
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
    from evalgate.features.review.queue import review_queue

    finish(review_queue(load_open_run(run, at=at), role))


@review.command()
def summary(run: RunName, json: Json = False) -> None:
    """Show how far reviewers agree, and how each of them does."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.summary import review_summary

    finish(review_summary(load_open_run(run)))
