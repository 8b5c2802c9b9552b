"""The application, and what its commands share: options, completion, output and exit."""

import copy
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.verdict import Stage
from evalgate.model.version import VERSION

_SECTIONS = {
    "Start": "demo init import validate doctor schemas",
    "Run and decide": "run check compare gate release hook verify",
    "Look": "runs show report serve slices cost trend",
    "Test the rules": "checks criteria probe",
    "Judge, review and outcomes": "judge calibrate review outcomes",
    "From failure to fix": "cause ablation incident",
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: typer.Context) -> list[str]:  # type: ignore[override]
        return [name for names in _SECTIONS.values() for name in names.split() if name in self.commands]

    def format_commands(self, ctx: typer.Context, formatter: Any) -> None:  # type: ignore[override]
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{n:9}", self.commands[n].get_short_help_str(100)) for n in names.split()])

    def invoke(self, ctx: typer.Context) -> object:  # type: ignore[override]
        """Typer turns a closed pipe into exit 1, which here would claim that failures were found."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            os._exit(4)


app = typer.Typer(cls=_Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


@dataclass
class _Mode:
    json: bool = False


mode = _Mode()


def _set_json(chosen: bool) -> bool:
    mode.json = chosen
    return chosen


def _completer(kind: str) -> Callable[[typer.Context, str], list[str]]:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        from evalgate.store.workspace import Workspace

        try:
            workspace = Workspace.find(ctx.find_root().params.get("directory") or ".")
        except InputError:
            return []
        names = workspace.run_names() if kind == "run" else workspace.suites()
        return [name for name in names if name.startswith(incomplete)]

    return complete


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.", callback=_set_json, is_eager=True)]
RunName = Annotated[
    str, typer.Argument(metavar="RUN", help="A name from `evalgate runs`.", autocompletion=_completer("run"))
]
OptionalRun = Annotated[
    str | None, typer.Argument(metavar="RUN", help="A name from `evalgate runs`.", autocompletion=_completer("run"))
]
BaselineName = Annotated[
    str, typer.Argument(metavar="BASELINE", help="The earlier run.", autocompletion=_completer("run"))
]
CandidateName = Annotated[
    str, typer.Argument(metavar="CANDIDATE", help="The new run.", autocompletion=_completer("run"))
]
SuiteName = Annotated[
    str, typer.Argument(metavar="SUITE", help="A name under cases/.", autocompletion=_completer("suite"))
]
OptionalSuite = Annotated[
    str | None, typer.Argument(metavar="SUITE", help="Only this suite.", autocompletion=_completer("suite"))
]
CaseId = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]
Baseline = Annotated[
    str | None, typer.Option(metavar="RUN", help="The run to compare with.", autocompletion=_completer("run"))
]
Record = Annotated[bool, typer.Option("--record", help="Keep the result under reviews/RUN/, for `verify`.")]
At = Annotated[str | None, typer.Option("--at", metavar="DATE", help="Decide as on this day, for what expires.")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=512, help="Calls at one time: 1, or as many as the cluster has threads."),
]
RateLimit = Annotated[float | None, typer.Option(metavar="N", min=0.01, help="Calls a minute, at most.")]
Timeout = Annotated[float, typer.Option(metavar="S", min=0.01, max=86_400, help="Seconds for one call.")]
Retries = Annotated[int, typer.Option(metavar="N", min=0, max=100, help="Further attempts after an error.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the work over the Dask cluster of this scheduler.")
]
StageOption = Annotated[Stage, typer.Option(case_sensitive=False, help="What the verdict is for.")]


@app.callback(invoke_without_command=True)
def _root(
    ctx: typer.Context,
    directory: Annotated[Path | None, typer.Option("-C", metavar="DIR", help="Work as if started in DIR.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Decide whether a version of an application on a language model may ship: PASS, REVIEW_REQUIRED or BLOCKED.

    \b
    Exit status: 0 fine or PASS, 1 failures or BLOCKED, 2 bad usage or input,
    3 REVIEW_REQUIRED, 4 any other failure, 130 interrupted.
    """
    if version:
        print(f"evalgate {VERSION}")
        raise typer.Exit
    if not ctx.invoked_subcommand:
        ctx.fail("Missing command.")
    if directory:
        if ctx.invoked_subcommand == "init" and not directory.exists():
            directory.mkdir(parents=True)
        if not directory.is_dir():
            raise InputError(f"-C {directory}: there is no such folder. Check the path.")
        os.chdir(directory)


def narrowed(arguments: list[str]) -> typer.Typer:
    """Typer builds every command before it reads one argument, so give it just the one that is called."""
    called = arguments[2:3] if arguments[:1] == ["-C"] else arguments[:1]
    commands = [c for c in app.registered_commands if c.callback and [c.name or c.callback.__name__] == called]
    groups = [group for group in app.registered_groups if [group.name] == called]
    if not commands and not groups:
        return app
    part = copy.copy(app)
    part.registered_commands, part.registered_groups = commands, groups
    return part


def finish(view: object, status: int = 0) -> NoReturn:
    if mode.json:
        from evalgate.shared import json_output

        sys.stdout.buffer.write(json_output.render(view))
    else:
        from evalgate.console.screen import Screen
        from evalgate.console.show import show

        show(view, Screen(sys.stdout))
    sys.stdout.flush()
    raise typer.Exit(status)


def fail(error: EvalgateError) -> NoReturn:
    from evalgate.console.screen import Screen
    from evalgate.shared import json_output

    Screen(sys.stderr).faults(error.faults, "error")
    if mode.json:
        sys.stdout.buffer.write(json_output.render({"error": str(error), "faults": error.faults}))
    sys.exit(error.exit_status)
