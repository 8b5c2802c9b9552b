"""Defines the `hook` commands, which make git run the release gate before a merge in a local repository.

The gate decides from a run's results whether a change may go ahead. Each command imports its implementation only when
it runs, so that the command line starts quickly.
"""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag, StageOption
from evalgate.console.output import exit_with_result
from evalgate.features.gate.commands.gate import EXIT_STATUSES
from evalgate.model.verdict import Stage

hook = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Manage the git hooks that refuse a merge unless the gate passes."
)
app.add_typer(hook, name="hook")


@hook.command()
def install(
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The branch that merges go into. Default: the current one.")
    ] = None,
    stage: StageOption = Stage.MERGE,
    json: JsonOutputFlag = False,
) -> None:
    """Run `gate --staged` before each merge into a branch.

    Existing hooks keep running. Ordinary commits, and merges into other branches, are left alone.
    """
    from evalgate.features.gate.hook import install

    exit_with_result(install(branch, stage))


@hook.command()
def uninstall(json: JsonOutputFlag = False) -> None:
    """Stop gating merges, and restore the hooks and git config."""
    from evalgate.features.gate.hook import uninstall

    exit_with_result(uninstall())


@hook.command()
def run(
    name: Annotated[str, typer.Argument(metavar="HOOK", help="pre-merge-commit or pre-commit.")],
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The branch that merges go into. Default: any.")
    ] = None,
    stage: StageOption = Stage.MERGE,
    workspace: Annotated[Path, typer.Option(metavar="DIR", help="The workspace's folder.")] = Path(),
) -> None:
    """Run `gate --staged` during a merge. Call this from a hook manager."""
    from evalgate.features.gate.hook import keep_merge_state, should_run_gate

    if should_run_gate(name, branch):
        keep_merge_state(name)
        from evalgate.features.gate.gate import gate_releases

        view = gate_releases(staged=True, stage=stage, workspace=workspace)
        exit_with_result(view, EXIT_STATUSES[view.verdict])
