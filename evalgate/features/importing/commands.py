"""Commands that take in the files of other eval tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Option

from evalgate.console.app import Json, app, finish
from evalgate.console.progress_bar import progress_bar

if TYPE_CHECKING:
    from evalgate.features.importing.views import ImportView

tools = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(tools, name="import", help="Make a suite and a run of another tool's file.")

File = Annotated[Path, typer.Argument(metavar="FILE", help="As the other tool wrote it.")]
Suite = Annotated[str, Option("--suite", metavar="SUITE", help="The suite to make, or one that was imported before.")]


@tools.command()
def promptfoo(
    file: File,
    suite: Suite,
    name: Annotated[str | None, Option(metavar="RUN", help="A new name for the run, if FILE holds answers.")] = None,
    pair: Annotated[
        int | None, Option(metavar="N", min=0, help="The prompt and provider to take, if FILE holds several.")
    ] = None,
    json: Json = False,
) -> None:
    """Import results (.json, .jsonl), or a config with its tests.

    No code in FILE is run. An assertion keeps its meaning, or is listed as not imported and cannot pass. Exit status 1
    means only that answers are missing: `gate` gives the verdict.
    """
    from evalgate.features.importing.import_run import import_promptfoo

    _finish(import_promptfoo(file, suite=suite, name=name, pair=pair, progress=progress_bar))


@tools.command()
def inspect(
    file: File,
    suite: Suite,
    name: Annotated[str, Option(metavar="RUN", help="A new name: a run is never overwritten.")],
    json: Json = False,
) -> None:
    """Import a log (.eval, .json).

    Epochs become trials. A scorer keeps its meaning, or is listed as not imported and cannot pass. Exit status 1 means
    only that answers are missing: `gate` gives the verdict.
    """
    from evalgate.features.importing.import_run import import_inspect

    _finish(import_inspect(file, suite=suite, name=name, progress=progress_bar))


def _finish(view: "ImportView") -> NoReturn:
    finish(view, 1 if view.sealed and (view.sealed.unanswered or view.sealed.run.partial) else 0)
