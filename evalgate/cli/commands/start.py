"""Commands that set a workspace up."""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.cli.app import Json, app, finish
from evalgate.cli.progress import progress_bar
from evalgate.model.errors import InputError


@app.command()
def demo(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="A new or empty folder.")] = None,
    json: Json = False,
) -> None:
    """See a better score get blocked, on a synthetic example.

    It runs two versions on ten cases in a new workspace: DIR, or a temporary folder.
    """
    from evalgate.workflows.setup.demo import demo

    finish(demo(folder))


@app.command()
def init(
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write a worked example: support, rfp or learn.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option("--from", metavar="SHEET", help="Make a suite of a CSV or xlsx file of questions.")
    ] = None,
    github: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="Write a GitHub workflow that takes evalgate from OWNER/REPO@REF, or from ./FOLDER."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Write a small workspace that runs as it stands.

    In a workspace that exists, --github adds just its own files. No file is ever replaced.
    """
    if sheet and example:
        raise InputError("--from and --example each write a suite. Give one of them.")
    if sheet and github is not None:
        raise InputError("--github goes without --from. Run `evalgate init --github` afterwards.")
    if sheet:
        from evalgate.workflows.setup.sheet import init_from_sheet

        finish(init_from_sheet(Path(), sheet))
    from evalgate.workflows.setup.init import init

    finish(init(Path(), example, github, progress_bar))
