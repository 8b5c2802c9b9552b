"""Defines `evalgate run`, which gets a suite's answers from a file or a live system, and stores them as a run."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from evalgate.console.app import app
from evalgate.console.options import Cluster, Jobs, Json, RateLimit, Retries, SuiteName, Timeout
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.model import limits
from evalgate.model.errors import InputError


@app.command()
def run(
    suite: SuiteName,
    name: Annotated[str, Option(metavar="RUN", help="A new name: a run is never overwritten.")],
    outputs: Annotated[Path | None, Option(metavar="FILE", help="Take the answers from a JSONL file.")] = None,
    command: Annotated[
        str | None, Option(metavar="CMD", help="Start CMD for each case, with the case as JSON on standard input.")
    ] = None,
    python: Annotated[
        str | None, Option(metavar="MOD:FN", help="Call a Python function, plain or async, for each case.")
    ] = None,
    system: Annotated[
        str | None, Option(metavar="FILE", help="Call the JSON endpoint or chat model that a YAML file describes.")
    ] = None,
    envelope: Annotated[
        bool, Option("--envelope", help="The reply is a whole output line, not just the answer.")
    ] = False,
    trials: Annotated[int, Option(metavar="K", min=1, max=limits.TRIALS, help="Trials of each case, at least.")] = 1,
    case: Annotated[list[str] | None, Option(metavar="ID", help="Only this case. Repeat it for more.")] = None,
    slice: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Only this slice. Repeat it for more.")] = None,
    jobs: Jobs = None,
    rate_limit: RateLimit = None,
    timeout: Timeout = 120,
    retries: Retries = 2,
    cluster: Cluster = None,
    resume: Annotated[bool, Option("--resume", help="Finish a run that was interrupted.")] = False,
    keep_from: Annotated[
        str | None, Option("--from", metavar="RUN", help="Keep that run's outputs, and call only for the rest.")
    ] = None,
    synthetic: Annotated[bool, Option("--synthetic", help="Record that the outputs are made up.")] = False,
    json: Json = False,
) -> None:
    """Get a suite's answers, check them, and seal them as a run.

    Exit status 1 means only that a case has no output: `gate` gives the verdict. A partial run, made with --case or
    --slice, can never release the suite.
    """
    if sum(source is not None for source in (outputs, command, python, system)) != 1:
        raise InputError("say where the answers come from, with one of --outputs, --command, --python and --system.")
    if outputs:
        from evalgate.features.run.captured import run_captured

        if envelope or resume or keep_from:
            raise InputError("--envelope, --resume and --from are for calling a system. Leave them out with --outputs.")
        view = run_captured(
            suite,
            name=name,
            outputs=outputs,
            trials=trials,
            synthetic=synthetic,
            cases=case or (),
            slices=slice or (),
            cluster=cluster,
            progress=progress_bar,
        )
    else:
        from evalgate.features.run.connecting import Connection
        from evalgate.features.run.live import CallOptions, run_live

        if command is not None:
            connection = Connection("command", command, envelope, timeout)
        elif python is not None:
            connection = Connection("python", python, envelope, timeout)
        else:
            connection = Connection("system", system or "", envelope, timeout)
        try:
            view = run_live(
                suite,
                connection,
                CallOptions(jobs, retries, rate_limit),
                name=name,
                trials=trials,
                synthetic=synthetic,
                cases=case or (),
                slices=slice or (),
                resume=resume,
                keep_from=keep_from,
                cluster=cluster,
                progress=progress_bar,
            )
        except KeyboardInterrupt:
            typer.echo("Interrupted. The answers so far are kept: repeat the command with --resume.", err=True)
            raise
    exit_with_result(view, 1 if view.unanswered else 0)
