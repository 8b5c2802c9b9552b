"""Declares the arguments and options that several commands take, with their help and shell completion.

Each is a type annotation for typer. A command uses one as the type of a parameter: `def show(run: RunName)`.

Commands declare `json: JsonOutputFlag` and seldom read it. The flag's callback stores it in `console/output.py`, where
`exit_with_result` and `exit_with_error` choose between text and JSON.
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


JsonOutputFlag = Annotated[
    bool, typer.Option("--json", help="Print the result as one JSON object.", callback=set_json_output, is_eager=True)
]
"""The `--json` flag, which takes effect through its callback."""
RunName = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's name, as `evalgate runs` lists it.", autocompletion=_complete_run)
]
"""A required argument that names a stored run."""
OptionalRunName = Annotated[
    str | None,
    typer.Argument(metavar="RUN", help="A run's name, as `evalgate runs` lists it.", autocompletion=_complete_run),
]
"""An argument that names a stored run, and may be left out."""
BaselineName = Annotated[str, typer.Argument(metavar="BASELINE", help="The earlier run.", autocompletion=_complete_run)]
"""The argument for the earlier of two runs that are compared. `BaselineOption` is the same as an option."""
CandidateName = Annotated[str, typer.Argument(metavar="CANDIDATE", help="The new run.", autocompletion=_complete_run)]
FurtherRuns = Annotated[
    list[str] | None, typer.Argument(metavar="RUN", help="Any further runs.", autocompletion=_complete_run)
]
"""Any number of run names, after those that the command requires."""
SuiteName = Annotated[
    str,
    typer.Argument(
        metavar="SUITE", help="A suite's name: its file or folder under cases/.", autocompletion=_complete_suite
    ),
]
OptionalSuiteName = Annotated[
    str | None,
    typer.Argument(metavar="SUITE", help="Use only this suite (a name under cases/).", autocompletion=_complete_suite),
]
CaseId = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]
BaselineOption = Annotated[
    str | None, typer.Option(metavar="RUN", help="The run to compare with.", autocompletion=_complete_run)
]
"""The `--baseline` option: the earlier run against which regressions are counted."""
RecordResultFlag = Annotated[
    bool, typer.Option("--record", help="Store the result under reviews/RUN/, so that `verify` can check it later.")
]
"""The `--record` flag: store the result as evidence, which `verify` can compute again."""
AsOfDateOption = Annotated[
    str | None, typer.Option("--at", metavar="DATE", help="Treat DATE as today, for expiry dates and deadlines.")
]
"""The `--at` option: the date to use in place of the current one, for anything that expires."""
JobsOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=limits.JOBS,
        help="How many calls to make at once. Default: 1, or the number of threads in the cluster.",
    ),
]
"""The `--jobs` option: how many calls to the system or the judge may be in progress at once."""
RateLimitOption = Annotated[float | None, typer.Option(metavar="N", min=0.01, help="Make at most N calls a minute.")]
TimeoutOption = Annotated[
    float, typer.Option(metavar="S", min=0.01, max=86_400, help="Give up on a call after S seconds.")
]
RetriesOption = Annotated[int, typer.Option(metavar="N", min=0, max=100, help="Retry a failed call up to N times.")]
ClusterOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Spread the work over the Dask cluster whose scheduler is at ADDRESS."),
]
"""The `--cluster` option: the address of a Dask scheduler, whose workers then do the work."""
StageOption = Annotated[
    Stage, typer.Option(case_sensitive=False, help="The step of the rollout. It decides which conditions must pass.")
]
"""The `--stage` option: the step of a rollout that the verdict is for, which decides the conditions that apply."""
