"""The `review` commands that say how review stands."""

from typing import Annotated

import typer

from evalgate.cli.app import Json, RunName, finish
from evalgate.cli.commands.review import review


@review.command()
def queue(
    run: RunName,
    role: Annotated[str | None, typer.Option("--role", metavar="ROLE", help="Only what this role can review.")] = None,
    json: Json = False,
) -> None:
    """List the open items, each with its reasons."""
    from evalgate.workflows.review_desk import open_desk
    from evalgate.workflows.review_queue import review_queue

    finish(review_queue(open_desk(run), role))
