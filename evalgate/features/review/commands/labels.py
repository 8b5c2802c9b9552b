"""Declares the commands through which reviewers label answers: `review start`, `review export` and `review import`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text.
"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from evalgate.console.options import Json, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import Reviewer, review
from evalgate.model.errors import InputError

Role = Annotated[str | None, typer.Option("--role", metavar="ROLE", help="Only what this role can review.")]
Adjudicate = Annotated[bool, typer.Option("--adjudicate", help="The disputed items, with what the reviewers said.")]
_EXIT_INTERRUPTED = 130


@review.command()
def start(run: RunName, reviewer: Reviewer, role: Role = None, adjudicate: Adjudicate = False) -> None:
    """Review in the terminal, by single keys. Each verdict is stored as it is given."""
    from evalgate.features.review.form import Form
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.screen import ReviewScreen
    from evalgate.features.review.session import ReviewSession

    is_interactive = sys.stdin.isatty() and sys.stdout.isatty()
    if not is_interactive or os.environ.get("TERM") == "dumb":
        raise InputError("`review start` needs a terminal. Without one, use `review export` and `review import`.")
    session = ReviewSession(load_open_run(run), reviewer, role, adjudicate)
    try:
        if session.size:
            ReviewScreen(Form(session)).run()
    except (KeyboardInterrupt, EOFError):
        exit_with_result(session.view(), _EXIT_INTERRUPTED)
    exit_with_result(session.view())


@review.command()
def export(
    run: RunName,
    file: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="An .xlsx, .csv or .jsonl file.")],
    role: Role = None,
    reviewer: Annotated[str | None, typer.Option(metavar="ID", help="Only what this person has yet to review.")] = None,
    adjudicate: Adjudicate = False,
    json: Json = False,
) -> None:
    """Write the open items to a sheet, for an expert to fill in."""
    from evalgate.features.review.export import export_reviews
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(export_reviews(load_open_run(run), file, reviewer, role, adjudicate))


@review.command("import")
def import_(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `review export` wrote, filled in.")],
    reviewer: Annotated[str | None, typer.Option(metavar="ID", help="Who filled in rows that name nobody.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    json: Json = False,
) -> None:
    """Store the verdicts in an xlsx, CSV or JSONL file. One faulty row, and nothing is stored."""
    from evalgate.features.review.importing import import_reviews
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(import_reviews(load_open_run(run), file, dry_run, reviewer))
