"""The `outcomes` group: what happened in real work."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from evalgate.cli.app import At, Json, RunName, app, finish

outcomes = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Record what happened in real work.")
app.add_typer(outcomes, name="outcomes")


@outcomes.command("import")
def import_(
    run: RunName,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="For times without one: Europe/Berlin, UTC or +02:00.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(case_sensitive=False, help="How to read a date like 01/07/2026.")
    ] = None,
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Mark every event as made up.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    json: Json = False,
) -> None:
    """Store the events in a JSONL, CSV or xlsx file. One faulty row, and nothing is stored."""
    from evalgate.model.outcomes import DateOrder
    from evalgate.workflows.outcomes.importing import import_outcomes

    order = DateOrder(date_order) if date_order else None
    finish(import_outcomes(run, file, timezone=timezone, date_order=order, synthetic=synthetic, dry_run=dry_run))


@outcomes.command()
def summary(run: RunName, at: At = None, json: Json = False) -> None:
    """Show what became of the answers, the time that they took, and how the limits stand."""
    from evalgate.workflows.outcomes.summary import outcomes_summary

    finish(outcomes_summary(run, at=at))


@outcomes.command()
def audit(run: RunName, json: Json = False) -> None:
    """List the answers to look at again: a tenth of the accepted and lightly edited, and all the others."""
    from evalgate.workflows.outcomes.summary import outcomes_audit

    finish(outcomes_audit(run))
