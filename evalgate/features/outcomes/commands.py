"""Defines the commands `evalgate outcomes import`, `withdraw`, `summary` and `audit`.

They handle business events, which say what people did with the system's answers in real work. Each command imports its
implementation only when it runs, so that the program starts quickly, and hands the resulting view to `exit_with_result`
to print.
"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from evalgate.console.app import app
from evalgate.console.options import AsOfDateOption, JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import ReasonOption, ReviewerOption

outcomes = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Record and show what people did with the answers in production.",
)
app.add_typer(outcomes, name="outcomes")

TimeZoneOption = Annotated[
    str | None,
    typer.Option(metavar="ZONE", help="The zone of times that state none, such as Europe/Berlin, UTC or +02:00."),
]
DateOrderOption = Annotated[
    Literal["dmy", "mdy"] | None, typer.Option(case_sensitive=False, help="How to read a date like 01/07/2026.")
]
DryRunFlag = Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")]


@outcomes.command("import")
def import_(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSONL, CSV or xlsx file with one event on each row.")],
    timezone: TimeZoneOption = None,
    date_order: DateOrderOption = None,
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Mark every event as made up.")] = False,
    dry_run: DryRunFlag = False,
    json: JsonOutputFlag = False,
) -> None:
    """Import events, such as an answer being accepted or reworked. If any row is invalid, nothing is stored."""
    from evalgate.features.outcomes.importing import import_outcomes
    from evalgate.model.outcomes import DateOrder

    order = DateOrder(date_order) if date_order else None
    exit_with_result(
        import_outcomes(run, file, timezone=timezone, date_order=order, synthetic=synthetic, dry_run=dry_run)
    )


@outcomes.command()
def withdraw(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSONL, CSV or xlsx file with one event on each row.")],
    reviewer: ReviewerOption,
    reason: ReasonOption,
    timezone: TimeZoneOption = None,
    date_order: DateOrderOption = None,
    dry_run: DryRunFlag = False,
    json: JsonOutputFlag = False,
) -> None:
    """Take back events that were recorded in error. FILE holds those rows, as they were imported.

    Withdrawn events no longer count, but stay stored and are listed in the summary. An event whose action or severity
    is `critical` can be withdrawn only by one of the ruleset's `reviewers`.
    """
    from evalgate.features.outcomes.withdrawing import withdraw_events
    from evalgate.features.review.open_run import load_open_run
    from evalgate.model.outcomes import DateOrder

    order = DateOrder(date_order) if date_order else None
    open_run = load_open_run(run)
    exit_with_result(
        withdraw_events(open_run, file, reviewer, reason, timezone=timezone, date_order=order, dry_run=dry_run)
    )


@outcomes.command()
def summary(run: RunName, at: AsOfDateOption = None, json: JsonOutputFlag = False) -> None:
    """Show how many answers people accepted, edited or escalated.

    It also shows whether the run meets each limit under `outcomes` in the ruleset, such as `max_major_rework`.
    """
    from evalgate.features.outcomes.summary import load_outcome_summary

    exit_with_result(load_outcome_summary(run, at=at))


@outcomes.command()
def audit(run: RunName, json: JsonOutputFlag = False) -> None:
    """Draw a sample of the answers that people used, for an audit.

    The sample has a tenth of the accepted and lightly edited answers, and all the other answers.
    """
    from evalgate.features.outcomes.summary import draw_audit_sample

    exit_with_result(draw_audit_sample(run))
