"""Makes a run from the options of `evalgate run` or `evalgate test`: by reading a file, or by calling the system."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from evalgate.features.run.views import RunView
from evalgate.model.errors import InputError
from evalgate.shared.progress import Progress

if TYPE_CHECKING:  # A run from a file does not need the code that calls a system.
    from evalgate.features.run.trials import FollowUpPlan


@dataclass(frozen=True)
class RunOptions:
    """Where a run's answers come from, and how they are got. Each field is the option of the same name."""

    outputs: Path | None
    command: str | None
    python: str | None
    system: str | None
    envelope: bool
    trials: int
    cases: Sequence[str]
    slices: Sequence[str]
    jobs: int | None
    rate_limit: float | None
    timeout: float
    retries: int
    cluster: str | None
    resume: bool
    keep_from: str | None
    synthetic: bool
    interpreter: str | None = None
    parallel_if_safe: bool = False
    """Whether calls overlap, where that is safe, if nobody has set the number of jobs."""
    plan_follow_up: "FollowUpPlan | None" = None
    """Chooses the suspect cases to call again under `gate.max_drop`. No option sets it."""
    function: Callable[[dict[str, Any]], Any] | None = None
    """The system as a callable in this process. Only `evalgate.test` sets it."""
    workspace: Path | str = "."
    """A folder in the workspace."""

    @property
    def source_count(self) -> int:
        """Return how many of the options that say where the answers come from were given."""
        sources = (self.outputs, self.command, self.python, self.system, self.function)
        return sum(source is not None for source in sources)


def make_run(suite: str, name: str, options: RunOptions, progress: Progress) -> RunView:
    """Get the suite's answers, check them, and store them as the run `name`."""
    if options.source_count != 1:
        raise InputError("say where the answers come from, with one of --outputs, --command, --python and --system.")
    if options.interpreter is not None and options.python is None:
        raise InputError("--interpreter is for --python. In a system file, write `interpreter` beside `python`.")
    if options.outputs:
        return _read_answers(suite, name, options.outputs, options, progress)
    try:
        return _call_system(suite, name, options, progress)
    except KeyboardInterrupt:
        if options.function is None:
            typer.echo("Interrupted. The answers so far are kept: repeat the command with --resume.", err=True)
        raise


def _read_answers(suite: str, name: str, outputs: Path, options: RunOptions, progress: Progress) -> RunView:
    from evalgate.features.run.captured import run_captured

    if options.envelope or options.resume or options.keep_from:
        raise InputError("--envelope, --resume and --from are for calling a system. Leave them out with --outputs.")
    return run_captured(
        suite,
        name=name,
        outputs=outputs,
        trials=options.trials,
        synthetic=options.synthetic,
        cases=options.cases,
        slices=options.slices,
        cluster=options.cluster,
        workspace=options.workspace,
        progress=progress,
    )


def _call_system(suite: str, name: str, options: RunOptions, progress: Progress) -> RunView:
    from evalgate.features.run.connecting import Connection
    from evalgate.features.run.live import CallOptions, run_live

    if options.function is not None:
        connection = Connection("python", "", options.envelope, options.timeout, function=options.function)
    elif options.command is not None:
        connection = Connection("command", options.command, options.envelope, options.timeout)
    elif options.python is not None:
        connection = Connection(
            "python", options.python, options.envelope, options.timeout, interpreter=options.interpreter
        )
    else:
        connection = Connection("system", options.system or "", options.envelope, options.timeout)
    return run_live(
        suite,
        connection,
        CallOptions(options.jobs, options.retries, options.rate_limit, options.parallel_if_safe),
        name=name,
        trials=options.trials,
        synthetic=options.synthetic,
        cases=options.cases,
        slices=options.slices,
        resume=options.resume,
        keep_from=options.keep_from,
        plan_follow_up=options.plan_follow_up,
        cluster=options.cluster,
        folder=options.workspace,
        progress=progress,
    )
