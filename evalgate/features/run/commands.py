"""Defines `evalgate run`, which gets a suite's answers from a file or a live system, and stores them as a run."""

from typing import Annotated

from typer import Option

from evalgate.console.app import app
from evalgate.console.options import (
    ClusterOption,
    JobsOption,
    JsonOutputFlag,
    RateLimitOption,
    RetriesOption,
    SuiteName,
    TimeoutOption,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.run import options


@app.command()
def run(
    suite: SuiteName,
    name: Annotated[str, Option(metavar="RUN", help="A name for the new run. A run is never overwritten.")],
    outputs: options.OutputsFileOption = None,
    command: options.CommandOption = None,
    python: options.PythonFunctionOption = None,
    interpreter: options.InterpreterOption = None,
    system: options.SystemFileOption = None,
    envelope: options.EnvelopeFlag = False,
    trials: options.TrialsOption = 1,
    case: options.CaseFilterOption = None,
    slice: options.SliceFilterOption = None,
    jobs: JobsOption = None,
    rate_limit: RateLimitOption = None,
    timeout: TimeoutOption = 120,
    retries: RetriesOption = 2,
    cluster: ClusterOption = None,
    resume: options.ResumeFlag = False,
    keep_from: options.KeepFromRunOption = None,
    synthetic: options.SyntheticFlag = False,
    json: JsonOutputFlag = False,
) -> None:
    """Get a suite's answers, check them, and store them as a run.

    Exit status 1 means only that a case has no output, or that a check could not finish on it: `gate` gives the
    verdict. A partial run, made with --case or --slice, can never release the suite.
    """
    from evalgate.features.run.make_run import RunOptions, make_run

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
    )
    view = make_run(suite, name, run_options, progress_bar)
    exit_with_result(view, 1 if view.unanswered or view.unchecked else 0)
