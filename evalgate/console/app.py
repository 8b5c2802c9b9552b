"""Defines the typer application to which every feature adds its commands, with its help page and global options."""

import copy
import os
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from evalgate.model.errors import InputError
from evalgate.model.version import VERSION

# The sections of `evalgate --help`, each with its commands in order. Every command must be listed here.
_SECTIONS = {
    "Every day": "init test review accept",
    "Set up": "demo import validate doctor schemas",
    "Run and decide": "run check compare gate release hook verify",
    "Look at results": "runs show report serve slices cost trend noise",
    "Test the rules": "checks criteria probe",
    "Judge and outcomes": "judge calibrate outcomes",
    "From failure to fix": "cause ablation incident audit",
}
_EPILOG = (
    "Run `evalgate COMMAND --help` for a command's options.\n\n"
    "Exit status: 0 success or PASS, 1 failures or BLOCKED, 2 bad usage or input, 3 REVIEW_REQUIRED, "
    "4 any other failure, 130 interrupted."
)


class _CommandGroup(TyperGroup):
    """The top-level command, whose help lists the other commands in sections."""

    def list_commands(self, ctx: typer.Context) -> list[str]:  # type: ignore[override]
        """Return the names of the registered commands, in the order of the help page."""
        return [name for names in _SECTIONS.values() for name in names.split() if name in self.commands]

    def format_options(self, ctx: typer.Context, formatter: Any) -> None:  # type: ignore[override]
        """Write the commands and then the global options, so that the everyday commands come first."""
        self.format_commands(ctx, formatter)
        records = [parameter.get_help_record(ctx) for parameter in self.get_params(ctx)]
        with formatter.section("Options"):
            formatter.write_dl([record for record in records if record])

    def format_commands(self, ctx: typer.Context, formatter: Any) -> None:  # type: ignore[override]
        """Write each section of the help page, with one line for each of its commands."""
        for title, names in _SECTIONS.items():
            registered = [name for name in names.split() if name in self.commands]
            rows = [(f"{name:9}", self.commands[name].get_short_help_str(100)) for name in registered]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: typer.Context) -> object:  # type: ignore[override]
        """Run the command, and exit with status 4 if its output pipe is closed.

        Typer would exit with status 1, which here means that failures were found.
        """
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            os._exit(4)


app = typer.Typer(
    cls=_CommandGroup, epilog=_EPILOG, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback(invoke_without_command=True)
def _root(
    ctx: typer.Context,
    directory: Annotated[Path | None, typer.Option("-C", metavar="DIR", help="Work as if started in DIR.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Test a bot or another application on a language model, and decide whether it may ship.

    The verdict is PASS, REVIEW_REQUIRED or BLOCKED. To start, run `evalgate init`.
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


def find_command_name(arguments: list[str]) -> str | None:
    """Return the argument that stands where a command's name belongs, or None if there is none."""
    after_global_options = arguments[2:] if arguments[:1] == ["-C"] else arguments
    return after_global_options[0] if after_global_options else None


def app_for_command(name: str | None) -> typer.Typer:
    """Return a copy of the application that has only the named command.

    Typer builds every command before it reads an argument, which slows each start. If no known command has the name,
    the whole application is returned, so that it can show its help or suggest a command.
    """
    if name is None:
        return app
    commands = [
        command
        for command in app.registered_commands
        if command.callback and (command.name or command.callback.__name__) == name
    ]
    groups = [group for group in app.registered_groups if group.name == name]
    if not commands and not groups:
        return app
    small_app = copy.copy(app)
    small_app.registered_commands = commands
    small_app.registered_groups = groups
    return small_app
