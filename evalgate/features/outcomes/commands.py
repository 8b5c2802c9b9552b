"""Defines the commands `evalgate outcomes import`, `withdraw`, `summary` and `audit`.

They handle business events, which say what people did with the system's answers in real work. Each command imports its
implementation only when it runs, so that the program starts quickly, and hands the resulting view to `exit_with_result`
to print.
"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from evalgate.console.app import app
from evalgate.console.options import At, Json, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import Reason, Reviewer

outcomes = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Record what happened in real work.")
app.add_typer(outcomes, name="outcomes")

TimeZoneOption = Annotated[
    str | None, typer.Option(metavar="ZONE", help="For times without one: Europe/Berlin, UTC or +02:00.")
]
DateOrderOption = Annotated[
    Literal["dmy", "mdy"] | None, typer.Option(case_sensitive=False, help="How to read a date like 01/07/2026.")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")]


@outcomes.command("import")
def import_(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One event on each row.")],
    timezone: TimeZoneOption = None,
    date_order: DateOrderOption = None,
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Mark every event as made up.")] = False,
    dry_run: DryRunOption = False,
    json: Json = False,
) -> None:
    """Store the events in a JSONL, CSV or xlsx file. One faulty row, and nothing is stored."""
    from evalgate.features.outcomes.importing import import_outcomes
    from evalgate.model.outcomes import DateOrder

    order = DateOrder(date_order) if date_order else None
    exit_with_result(
        import_outcomes(run, file, timezone=timezone, date_order=order, synthetic=synthetic, dry_run=dry_run)
    )


@outcomes.command()
def withdraw(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One event on each row.")],
    reviewer: Reviewer,
    reason: Reason,
    timezone: TimeZoneOption = None,
    date_order: DateOrderOption = None,
    dry_run: DryRunOption = False,
    json: Json = False,
) -> None:
    """Take back events that were recorded in error. FILE holds those rows, as they were imported.

    They stay on record and in sight. Only one of the ruleset's `reviewers` may withdraw a critical event.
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
def summary(run: RunName, at: At = None, json: Json = False) -> None:
    """Show what became of the answers, and how each limit stands."""
    from evalgate.features.outcomes.summary import load_outcome_summary

    exit_with_result(load_outcome_summary(run, at=at))


@outcomes.command()
def audit(run: RunName, json: Json = False) -> None:
    """List the answers to look at again.

    They are a tenth of the accepted and lightly edited ones, and all the others.
    """
    from evalgate.features.outcomes.summary import draw_audit_sample

    exit_with_result(draw_audit_sample(run))
