"""Declares the commands that set up and check a workspace: `demo`, `init`, `doctor`, `validate` and `schemas`.

Each docstring is the command's help. A command imports its implementation only when it runs, to keep start-up fast.
`exit_with_result` prints the result, as JSON under `--json`, and exits.
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag, TimeoutOption
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.run.options import InterpreterOption
from evalgate.model.errors import InputError


@app.command()
def demo(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="A new or empty folder.")] = None,
    json: JsonOutputFlag = False,
) -> None:
    """See a better score get blocked, on a synthetic example.

    It runs two versions on ten cases in a new workspace: DIR, or a temporary folder.
    """
    from evalgate.features.onboarding.demo import run_demo

    exit_with_result(run_demo(folder))


@app.command()
def init(
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write a worked example: support, agent, rfp or learn.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--from", metavar="SHEET", help="Create a suite from a CSV, xlsx or JSONL file of questions."),
    ] = None,
    github: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="Write a GitHub workflow that takes evalgate from OWNER/REPO@REF, or from ./FOLDER."
        ),
    ] = None,
    judge_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model to judge the answers that the rules cannot decide.")
    ] = None,
    judge_url: Annotated[
        str | None, typer.Option(metavar="URL", help="That model's OpenAI-compatible API, up to /v1.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Set up this folder from your sheet of questions, or a sample.

    The folder becomes a workspace, which holds your test cases, rules and results. No file is ever replaced. In an
    existing workspace, --github adds only the files for GitHub.
    """
    from evalgate.features.onboarding.starter_rules import build_judge

    judge = build_judge(judge_model, judge_url)
    if judge and example:
        raise InputError("an example comes with its own rules. Leave out --judge-model and --judge-url.")
    if sheet and example:
        raise InputError("--from and --example each write a suite. Give one of them.")
    if sheet and github is not None:
        raise InputError("--github cannot be used with --from. Run `evalgate init --github` afterwards.")
    if sheet:
        from evalgate.features.onboarding.init_from_sheet import init_from_sheet

        exit_with_result(init_from_sheet(Path(), sheet, judge))
    from evalgate.features.onboarding.init import init_workspace

    exit_with_result(init_workspace(Path(), example, github, progress_bar, judge))


@app.command()
def doctor(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE", help="YAML files that describe the systems to call.")
    ] = None,
    system: Annotated[list[str] | None, Option(metavar="FILE", help="A system file, as `run` takes it.")] = None,
    command: Annotated[str | None, Option(metavar="CMD", help="A command, as `run` takes it.")] = None,
    python: Annotated[str | None, Option(metavar="MOD:FN", help="A Python function, as `run` takes it.")] = None,
    interpreter: InterpreterOption = None,
    envelope: Annotated[
        bool,
        Option(
            "--envelope",
            help="Read each reply as JSON with `output` and keys such as `retrieved`, not as the answer alone.",
        ),
    ] = False,
    suite: Annotated[
        str | None, Option("--suite", metavar="SUITE", help="Use this suite's first case for the test call.")
    ] = None,
    timeout: TimeoutOption = 120,
    json: JsonOutputFlag = False,
) -> None:
    """Check the workspace, and make one test call to each system.

    Unless a system is named, it calls those in system.yaml and systems/*.yaml. It writes nothing. Exit status 1 means
    that something needs fixing.
    """
    from evalgate.features.onboarding.doctor import run_doctor
    from evalgate.features.run.connecting import AdapterKind

    system_files = (files or []) + (system or [])
    systems: list[tuple[AdapterKind, str]] = [("system", file) for file in system_files]
    if command is not None:
        systems.append(("command", command))
    if python is not None:
        systems.append(("python", python))
    view = run_doctor(systems, suite=suite, envelope=envelope, timeout=timeout, interpreter=interpreter)
    exit_with_result(view, 0 if view.ok else 1)


@app.command()
def validate(json: JsonOutputFlag = False) -> None:
    """Check the case, source and ruleset files, and report every error.

    It also runs the examples of each check. The exit status is 1 if one does not give its expected result.
    """
    from evalgate.features.onboarding.validate import validate_workspace

    view = validate_workspace()
    exit_with_result(view, 1 if view.failures else 0)


@app.command()
def schemas(json: JsonOutputFlag = False) -> None:
    """Write JSON Schemas to .schemas/, for your editor to check YAML."""
    from evalgate.features.onboarding.schemas import write_schemas

    exit_with_result(write_schemas())
