"""Declares `review propose`. Its implementation is imported only when it runs, and its docstring is its help text."""

from typing import Annotated

import typer

from evalgate.console.options import JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import review


@review.command()
def propose(
    run: RunName,
    cases: Annotated[
        list[str] | None, typer.Option("--case", metavar="ID", help="Use only this case. Repeat the option for more.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Make the edits in the files of the cases.")] = False,
    json: JsonOutputFlag = False,
) -> None:
    """Turn reviewers' marked words and revisions into case edits.

    Each edit is tested on the answers that people have labelled. Without --write, no file changes.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.proposals.propose import propose_edits

    exit_with_result(propose_edits(load_open_run(run), cases or (), write))
