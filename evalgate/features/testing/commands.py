"""Defines `evalgate test`, the everyday command. It imports its implementation only when it runs."""

from typing import Annotated

from typer import Option

from evalgate.console.app import app
from evalgate.console.options import Baseline, Cluster, Json, OptionalSuite, RateLimit, Retries, Timeout
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.gate.commands.gate import EXIT_STATUSES
from evalgate.features.run import options
from evalgate.model import limits

_JOBS_HELP = "Calls at one time: 4 for an endpoint, a model or an async function, and otherwise 1."


@app.command("test")
def run_test(
    suite: OptionalSuite = None,
    name: Annotated[str | None, Option(metavar="RUN", help="Keep the run, under this new name.")] = None,
    baseline: Baseline = None,
    outputs: options.Outputs = None,
    command: options.Command = None,
    python: options.Python = None,
    system: options.SystemFile = None,
    envelope: options.Envelope = False,
    trials: options.Trials = 1,
    case: options.Cases = None,
    slice: options.Slices = None,
    jobs: Annotated[int | None, Option(metavar="N", min=1, max=limits.JOBS, help=_JOBS_HELP)] = None,
    rate_limit: RateLimit = None,
    timeout: Timeout = 120,
    retries: Retries = 2,
    cluster: Cluster = None,
    resume: options.Resume = False,
    keep_from: options.KeepFrom = None,
    synthetic: options.Synthetic = False,
    json: Json = False,
) -> None:
    """Call your system, check its answers, and give a verdict.

    With no options it calls the system in system.yaml, and compares with the run that you last accepted. It deletes
    the runs of earlier tests that nothing needs. Exit status 0 is PASS, 1 is BLOCKED and 3 is REVIEW_REQUIRED.
    """
    from evalgate.features.run.make_run import RunOptions
    from evalgate.features.testing.run_and_gate import run_and_gate

    run_options = RunOptions(
        outputs=outputs,
        command=command,
        python=python,
        system=system,
        envelope=envelope,
        trials=trials,
        cases=case or (),
        slices=slice or (),
        jobs=jobs,
        rate_limit=rate_limit,
        timeout=timeout,
        retries=retries,
        cluster=cluster,
        resume=resume,
        keep_from=keep_from,
        synthetic=synthetic,
        parallel_if_safe=True,
    )
    view = run_and_gate(suite, run_options, name=name, baseline=baseline, progress=progress_bar)
    exit_with_result(view, EXIT_STATUSES[view.verdict])
