"""Commands for the people who write cases and rules."""

from typing import Annotated

import typer

from evalgate.cli.app import Json, RunName, SuiteName, app, finish
from evalgate.cli.progress import progress_bar


@app.command()
def validate(json: Json = False) -> None:
    """Report every fault in the cases, sources and rulesets.

    It also runs the examples of each check. Exit status 1 if one gives another result.
    """
    from evalgate.workflows.setup.validate import validate

    view = validate()
    finish(view, 1 if view.failures else 0)


@app.command()
def checks(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Such as text.contains.")] = None,
    json: Json = False,
) -> None:
    """List the checks, or show one with its options."""
    from evalgate.workflows.looking.describe import list_checks

    finish(list_checks(name))


@app.command()
def criteria(suite: SuiteName, json: Json = False) -> None:
    """Show what a suite measures and leaves out, and who decides."""
    from evalgate.workflows.looking.describe import criteria

    finish(criteria(suite))


@app.command()
def probe(
    run: RunName,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**32, help="Another seed makes other changes.")] = 0,
    json: Json = False,
) -> None:
    """Plant faults in passing answers, and see which the rules catch.

    It writes nothing. Exit status 1 if a fault is missed, or a harmless change raises an alarm.
    """
    from evalgate.workflows.looking.probe import probe

    view = probe(run, seed=seed, progress=progress_bar)
    finish(view, 0 if view.ok else 1)


@app.command()
def schemas(json: Json = False) -> None:
    """Write JSON Schemas for editors to .schemas/."""
    from evalgate.workflows.setup.schemas import write_schemas

    finish(write_schemas())
