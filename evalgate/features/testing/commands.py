"""Defines `evalgate test`, the everyday command. It imports its implementation only when it runs."""

from typing import Annotated

from typer import Option

from evalgate.console.app import app
from evalgate.console.options import (
    BaselineOption,
    ClusterOption,
    JsonOutputFlag,
    OptionalSuiteName,
    RateLimitOption,
    RetriesOption,
    TimeoutOption,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.gate.commands.gate import EXIT_STATUSES
from evalgate.features.run import options
from evalgate.model import limits

_JOBS_HELP = "How many calls to make at once. Default: 4 for an endpoint, a model or an async function, otherwise 1."


@app.command("test")
def run_test(
    suite: OptionalSuiteName = None,
    name: Annotated[
        str | None,
        Option(metavar="RUN", help="Keep the run under this new name, so that later tests do not delete it."),
    ] = None,
    baseline: BaselineOption = None,
    outputs: options.OutputsFileOption = None,
    command: options.CommandOption = None,
    python: options.PythonFunctionOption = None,
    interpreter: options.InterpreterOption = None,
    system: options.SystemFileOption = None,
    envelope: options.EnvelopeFlag = False,
    trials: options.TrialsOption = 1,
    case: options.CaseFilterOption = None,
    slice: options.SliceFilterOption = None,
    jobs: Annotated[int | None, Option(metavar="N", min=1, max=limits.JOBS, help=_JOBS_HELP)] = None,
    rate_limit: RateLimitOption = None,
    timeout: TimeoutOption = 120,
    retries: RetriesOption = 2,
    cluster: ClusterOption = None,
    resume: options.ResumeFlag = False,
    keep_from: options.KeepFromRunOption = None,
    synthetic: options.SyntheticFlag = False,
    json: JsonOutputFlag = False,
) -> None:
    """Call your system, check its answers, and give a verdict.

    With no options it calls the system in system.yaml, and compares with the run that you last accepted. It deletes
    earlier test runs that nothing refers to. Exit status 0 is PASS, 1 is BLOCKED and 3 is REVIEW_REQUIRED.
    """
    from evalgate.features.run.make_run import RunOptions
    from evalgate.features.testing.run_and_gate import run_and_gate

    run_options = RunOptions(
        outputs=outputs,
        command=command,
        python=python,
        interpreter=interpreter,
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
