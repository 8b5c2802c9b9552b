"""The `review` commands that take labels in."""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.cli.app import Json, RunName, finish
from evalgate.cli.commands.review import review


@review.command("import")
def import_(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    json: Json = False,
) -> None:
    """Store the verdicts in a file. One faulty row, and nothing is stored."""
    from evalgate.workflows.review_desk import open_desk
    from evalgate.workflows.review_import import import_reviews

    finish(import_reviews(open_desk(run), file, dry_run))
