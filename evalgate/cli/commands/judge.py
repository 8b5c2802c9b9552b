"""The command that asks a model judge."""

from pathlib import Path
from typing import Annotated

from typer import Option

from evalgate.cli.app import Json, RunName, app, finish


@app.command()
def judge(
    run: RunName,
    file: Annotated[Path, Option("--import", metavar="FILE", help="Take the verdicts from a JSONL file.")],
    json: Json = False,
) -> None:
    """Store a model judge's verdicts. They advise, and never block."""
    from evalgate.workflows.judge_bench import open_bench
    from evalgate.workflows.judge_import import import_verdicts
    from evalgate.workflows.review_desk import open_desk

    finish(import_verdicts(open_bench(open_desk(run)), file))
