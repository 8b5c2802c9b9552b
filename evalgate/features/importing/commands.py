"""Declares `evalgate import promptfoo` and `evalgate import inspect`, which read the files of other eval tools.

Each docstring is the command's help. A command imports its implementation only when it runs, to keep start-up fast.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Option

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar

if TYPE_CHECKING:
    from evalgate.features.importing.views import ImportView

import_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(import_app, name="import", help="Import cases and answers from traces, promptfoo or Inspect.")

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The other tool's file, unchanged.")]
SuiteOption = Annotated[
    str, Option("--suite", metavar="SUITE", help="The suite to make, or one that was imported before.")
]


@import_app.command()
def promptfoo(
    file: FileArgument,
    suite: SuiteOption,
    name: Annotated[str | None, Option(metavar="RUN", help="A new name for the run, if FILE holds answers.")] = None,
    pair: Annotated[
        int | None,
        Option(metavar="N", min=0, help="The number of the prompt and provider pair to import, if FILE has several."),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Import promptfoo's results (.json, .jsonl) or its config.

    No code in FILE is run. An assertion becomes a check or a rubric, or is listed as not imported and cannot pass. A
    config's prompt and its OpenAI or Anthropic provider become a system file. Exit status 1 means only that answers are
    missing: `gate` gives the verdict.
    """
    from evalgate.features.importing.import_run import import_promptfoo

    _print_and_exit(import_promptfoo(file, suite=suite, name=name, pair=pair, progress=progress_bar))


@import_app.command()
def inspect(
    file: FileArgument,
    suite: SuiteOption,
    name: Annotated[str, Option(metavar="RUN", help="A name for the new run. A run is never overwritten.")],
    json: JsonOutputFlag = False,
) -> None:
    """Import an Inspect log (.eval, .json).

    Epochs become trials. A scorer keeps its meaning, or is listed as not imported and cannot pass. Exit status 1 means
    only that answers are missing: `gate` gives the verdict.
    """
    from evalgate.features.importing.import_run import import_inspect

    _print_and_exit(import_inspect(file, suite=suite, name=name, progress=progress_bar))


def _print_and_exit(view: "ImportView") -> NoReturn:
    """Print the result, and exit with status 1 if the imported run lacks some answers."""
    lacks_answers = view.sealed and (view.sealed.unanswered or view.sealed.run.partial)
    exit_with_result(view, 1 if lacks_answers else 0)
