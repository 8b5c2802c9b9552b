"""Declares the commands `cause`, `ablation` and `incident`, which lead from a failure to its fix.

Each function's docstring is the command's help. Each imports its implementation only when it is called, so that the
program starts quickly. `exit_with_result` prints the result, as JSON if `--json` was given, and exits.
"""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import AsOfDateOption, BaselineOption, JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.review.commands.group import ReviewerOption

cause = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Record why cases fail, and rank what to fix first.",
)
incident = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Turn a bad answer from production into a regression case.",
)
app.add_typer(cause, name="cause")
app.add_typer(incident, name="incident")

IncidentName = Annotated[str, typer.Argument(metavar="NAME", help="The incident's name.")]
OwnerOption = Annotated[str, typer.Option(metavar="WHO", help="The person or team responsible for the fix.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="What went wrong.")]
_CAUSES = "case, retrieval, generation, policy_or_tool, interface, grader, workflow or business"


@cause.command("add")
def add_cause(
    run: RunName,
    cases: Annotated[list[str], typer.Argument(metavar="CASE", help="The ids of cases with this cause.")],
    primary: Annotated[list[str], typer.Option(metavar="CAUSE", help=f"One of {_CAUSES}.")],
    owner: OwnerOption,
    due: Annotated[str, typer.Option(metavar="DATE", help="The last day for the fix.")],
    reason: ReasonOption,
    also: Annotated[list[str] | None, typer.Option(metavar="CAUSE", help="A further cause. Repeatable.")] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Record or replace the root cause of failing cases."""
    from evalgate.features.incidents.causes import add_cause
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(add_cause(load_open_run(run), cases, primary, also or (), owner, due, reason))


@cause.command("list")
def list_causes(run: RunName, at: AsOfDateOption = None, json: JsonOutputFlag = False) -> None:
    """Rank a run's causes, and list the failures without one."""
    from evalgate.features.incidents.causes import list_causes
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(list_causes(load_open_run(run, at=at), progress_bar))


@app.command()
def ablation(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN", help="Two or more runs, oldest first. Each is compared with the one before."),
    ],
    json: JsonOutputFlag = False,
) -> None:
    """Show whether the system or the tests caused a change in score."""
    from evalgate.features.incidents.ablation import compute_ablation

    exit_with_result(compute_ablation(runs, progress=progress_bar))


@incident.command("open")
def open_incident(
    name: IncidentName,
    run: RunName,
    owner: OwnerOption,
    reason: ReasonOption,
    case: Annotated[
        str | None, typer.Argument(metavar="CASE", help="The id of the case that got the bad answer.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            metavar="FILE",
            help="A YAML file with the `input`, the bad `output`, and keys for the regression case.",
        ),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Record a bad answer, and add a regression case for it.

    RUN is the run of the version that gave the bad answer. The output shows what the rules, the judge and reviewers
    said about that answer. Opening a NAME again corrects the incident, and reopens it.
    """
    from evalgate.features.incidents.incident_open import open_incident
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(open_incident(load_open_run(run), name, case, file, owner, reason))


@incident.command("show")
def show_incident(name: IncidentName, json: JsonOutputFlag = False) -> None:
    """Show an incident, and whether its regression case catches it."""
    from evalgate.features.incidents.incidents import show_incident

    exit_with_result(show_incident(name))


@incident.command("close")
def close_incident(
    name: IncidentName,
    run: RunName,
    remedy: Annotated[str, typer.Option(metavar="TEXT", help="What was done for the people who got the bad answer.")],
    fix: Annotated[str, typer.Option(metavar="TEXT", help="What was changed, so that it does not recur.")],
    baseline: BaselineOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """Close an incident, given a run that shows the fix.

    RUN must pass the gate, and get the incident's regression case right.
    """
    from evalgate.features.incidents.incidents import close_incident
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(close_incident(load_open_run(run), name, remedy, fix, baseline))


@incident.command("withdraw")
def withdraw_incident(
    name: IncidentName,
    reviewer: ReviewerOption,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the incident should not have been opened.")],
    json: JsonOutputFlag = False,
) -> None:
    """Take back an incident that was opened in error.

    It stays stored and listed, and the gate no longer asks for its regression case.
    """
    from evalgate.features.incidents.incident_withdraw import withdraw_incident

    exit_with_result(withdraw_incident(name, reviewer, reason))


@incident.command("list")
def list_incidents(json: JsonOutputFlag = False) -> None:
    """List incidents, open ones first."""
    from evalgate.features.incidents.incidents import list_incidents

    exit_with_result(list_incidents())
