"""Declares the commands `checks`, `criteria` and `probe`, for the people who write cases and rules.

Each function's docstring is the command's help. Each imports its implementation only when it is called, so that the
program starts quickly. `exit_with_result` prints the result, as JSON if `--json` was given, and exits.
"""

from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag, RunName, SuiteName
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar


@app.command()
def checks(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A check's name, such as text.contains.")] = None,
    json: JsonOutputFlag = False,
) -> None:
    """List the checks, or show one with its options."""
    from evalgate.features.queries.describe_rules import list_checks

    exit_with_result(list_checks(name))


@app.command()
def criteria(suite: SuiteName, json: JsonOutputFlag = False) -> None:
    """List a suite's criteria, their graders, and what is not measured."""
    from evalgate.features.queries.describe_rules import list_criteria

    exit_with_result(list_criteria(suite))


@app.command()
def probe(
    run: RunName,
    seed: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=2**32, help="The random seed that chooses the changes to the answers."),
    ] = 0,
    json: JsonOutputFlag = False,
) -> None:
    """Add mistakes to passing answers, and see which the rules catch.

    It writes nothing. The exit status is 1 if the rules miss a mistake, or fail a harmless change.
    """
    from evalgate.features.queries.probe import probe_run

    view = probe_run(run, seed=seed, progress=progress_bar)
    exit_with_result(view, 0 if view.ok else 1)
