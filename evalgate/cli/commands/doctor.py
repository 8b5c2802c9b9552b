"""The command that says what to mend before a run."""

from typing import Annotated

from typer import Argument, Option

from evalgate.cli.app import Json, Timeout, app, finish


@app.command()
def doctor(
    files: Annotated[list[str] | None, Argument(metavar="FILE", help="System files.")] = None,
    system: Annotated[list[str] | None, Option(metavar="FILE", help="A system file, as `run` takes it.")] = None,
    command: Annotated[str | None, Option(metavar="CMD", help="A command, as `run` takes it.")] = None,
    python: Annotated[str | None, Option(metavar="MOD:FN", help="A Python function, as `run` takes it.")] = None,
    envelope: Annotated[bool, Option("--envelope", help="The reply is a whole output line.")] = False,
    suite: Annotated[str | None, Option("--suite", metavar="SUITE", help="Ask this suite's first case.")] = None,
    timeout: Timeout = 120,
    json: Json = False,
) -> None:
    """Check the workspace, and each system with one call.

    Unless a system is named, it calls those in system.yaml and systems/*.yaml. It writes nothing. Exit status 1 means
    that something needs mending.
    """
    from evalgate.workflows.running.connecting import Kind
    from evalgate.workflows.setup.doctor import doctor

    named: list[tuple[Kind, str | None]] = [("system", file) for file in (*(files or ()), *(system or ()))]
    named += [("command", command), ("python", python)]
    systems = [(kind, target) for kind, target in named if target is not None]
    view = doctor(systems, suite=suite, envelope=envelope, timeout=timeout)
    finish(view, 0 if view.ok else 1)
