"""Declares the arguments and options that several commands take, with their help and shell completion.

Each is a type annotation for typer. A command uses one as the type of a parameter: `def show(run: RunName)`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from evalgate.console.output import set_json_output
from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.model.verdict import Stage

if TYPE_CHECKING:
    from evalgate.store.workspace import Workspace


def _complete_run(ctx: typer.Context, incomplete: str) -> list[str]:
    """Return the names of the runs that begin with what was typed."""
    workspace = _find_workspace(ctx)
    names = workspace.run_names() if workspace else []
    return [name for name in names if name.startswith(incomplete)]


def _complete_suite(ctx: typer.Context, incomplete: str) -> list[str]:
    """Return the names of the suites that begin with what was typed."""
    workspace = _find_workspace(ctx)
    names = workspace.suites() if workspace else []
    return [name for name in names if name.startswith(incomplete)]


def _find_workspace(ctx: typer.Context) -> Workspace | None:
    """Return the workspace of the command that is being typed, or None if it is outside one."""
    from evalgate.store.workspace import Workspace

    try:
        return Workspace.find(ctx.find_root().params.get("directory") or ".")
    except InputError:
        return None


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.", callback=set_json_output, is_eager=True)]
"""The `--json` flag. Its callback switches the output to JSON, so a command need not read the value."""
RunName = Annotated[
    str, typer.Argument(metavar="RUN", help="A name from `evalgate runs`.", autocompletion=_complete_run)
]
"""A required argument that names a stored run."""
OptionalRun = Annotated[
    str | None, typer.Argument(metavar="RUN", help="A name from `evalgate runs`.", autocompletion=_complete_run)
]
"""An argument that names a stored run, and may be left out."""
BaselineName = Annotated[str, typer.Argument(metavar="BASELINE", help="The earlier run.", autocompletion=_complete_run)]
"""The argument for the earlier of two runs that are compared. `Baseline` is the same as an option."""
CandidateName = Annotated[str, typer.Argument(metavar="CANDIDATE", help="The new run.", autocompletion=_complete_run)]
FurtherRuns = Annotated[
    list[str] | None, typer.Argument(metavar="RUN", help="Any further runs.", autocompletion=_complete_run)
]
"""Any number of run names, after those that the command requires."""
SuiteName = Annotated[str, typer.Argument(metavar="SUITE", help="A name under cases/.", autocompletion=_complete_suite)]
OptionalSuite = Annotated[
    str | None, typer.Argument(metavar="SUITE", help="Only this suite.", autocompletion=_complete_suite)
]
CaseId = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]
Baseline = Annotated[
    str | None, typer.Option(metavar="RUN", help="The run to compare with.", autocompletion=_complete_run)
]
"""The `--baseline` option: the earlier run against which regressions are counted."""
Record = Annotated[bool, typer.Option("--record", help="Keep the result under reviews/RUN/, for `verify`.")]
"""The `--record` flag: store the result as evidence, which `verify` can compute again."""
At = Annotated[str | None, typer.Option("--at", metavar="DATE", help="Decide as on this day, for what expires.")]
"""The `--at` option: the date to use in place of the current one, for anything that expires."""
Jobs = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=limits.JOBS, help="Calls at one time: 1, or as many as the cluster has threads."
    ),
]
"""The `--jobs` option: how many calls to the system or the judge may be in progress at once."""
RateLimit = Annotated[float | None, typer.Option(metavar="N", min=0.01, help="Calls a minute, at most.")]
Timeout = Annotated[float, typer.Option(metavar="S", min=0.01, max=86_400, help="Seconds for one call.")]
Retries = Annotated[int, typer.Option(metavar="N", min=0, max=100, help="Further attempts after an error.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the work over the Dask cluster of this scheduler.")
]
"""The `--cluster` option: the address of a Dask scheduler, whose workers then do the work."""
StageOption = Annotated[Stage, typer.Option(case_sensitive=False, help="What the verdict is for.")]
"""The `--stage` option: the step of a rollout that the verdict is for, which decides the conditions that apply."""
