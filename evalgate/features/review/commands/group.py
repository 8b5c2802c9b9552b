"""Declares the `evalgate review` command group, and the options that its subcommands share.

Other modules add their subcommands to `review`, and `labels.py` says what it does without one.
Each subcommand must also be listed in `_HELP_ORDER`.
"""

from typing import Annotated

import typer
from typer.core import TyperGroup

from evalgate.console.app import app

_HELP_ORDER = ("start", "queue", "export", "import", "summary", "propose", "override", "signoff", "approve", "reaffirm")


class _ReviewCommands(TyperGroup):
    """Lists the subcommands in a fixed order, whichever module registered them first."""

    def list_commands(self, ctx: typer.Context) -> list[str]:  # type: ignore[override]
        """Return the names of the subcommands, in the order in which `--help` shows them."""
        return sorted(self.commands, key=_HELP_ORDER.index)


review = typer.Typer(
    cls=_ReviewCommands,
    rich_markup_mode=None,
)
app.add_typer(review, name="review")

ReviewerOption = Annotated[str, typer.Option(metavar="ID", help="Your id, as listed under `reviewers` in the ruleset.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="Your reason, which is stored with the record.")]
ScopeNoteOption = Annotated[str | None, typer.Option(metavar="TEXT", help="A note on what this decision covers.")]
