"""Declares the commands through which reviewers label answers: `review`, with its `start`, `export` and `import`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text.
"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evalgate.console.options import JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import ReviewerOption, review
from evalgate.model.errors import InputError

if TYPE_CHECKING:
    from evalgate.features.review.session import ReviewSession

RoleOption = Annotated[
    str | None, typer.Option("--role", metavar="ROLE", help="Take only the items that this role can review.")
]
AdjudicateFlag = Annotated[
    bool, typer.Option("--adjudicate", help="Decide the items on which reviewers disagree. Their verdicts are shown.")
]
EveryAnswerFlag = Annotated[
    bool, typer.Option("--all", help='Also ask "Is this answer right?" about the answers that need no review.')
]
CaseOption = Annotated[
    list[str] | None,
    typer.Option(
        "--case", metavar="ID", help="Review only this case, even if it needs no review. Repeat the option for more."
    ),
]
LimitOption = Annotated[
    int | None, typer.Option("--limit", metavar="N", min=1, help="Take at most N items, the most urgent first.")
]
_EXIT_INTERRUPTED = 130


@review.callback(invoke_without_command=True)
def review_latest(
    ctx: typer.Context,
    reviewer: Annotated[
        str | None, typer.Option(metavar="ID", help="Your name or id. Default: the user in git's config.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Mark the answers that no rule could decide as right or wrong.

    Without a subcommand, it starts a review of the latest run. Outside a terminal, it lists the waiting items.
    """
    if ctx.invoked_subcommand:
        if reviewer is not None or json:
            raise InputError(f"options go after the command, as in `evalgate review {ctx.invoked_subcommand} RUN …`.")
        return
    from evalgate.features.review.waiting import list_waiting, open_latest_run, start_session

    opened = open_latest_run()
    if json or not _has_terminal() or not opened.review_state.items_to_review:
        exit_with_result(list_waiting(opened))
    session = start_session(opened, reviewer)
    status = _run_on_screen(session)
    exit_with_result(list_waiting(opened.reload(), session.view()), status)


@review.command()
def start(
    run: RunName,
    reviewer: ReviewerOption,
    role: RoleOption = None,
    adjudicate: AdjudicateFlag = False,
    earlier: Annotated[
        bool, typer.Option("--earlier", help="Also show your earlier verdicts, to see or correct them.")
    ] = False,
    every_answer: EveryAnswerFlag = False,
    case: CaseOption = None,
    limit: LimitOption = None,
) -> None:
    """Review answers in the terminal, with one key for each verdict. Each verdict is stored as it is given."""
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.selection import Selection
    from evalgate.features.review.session import ReviewSession

    if not _has_terminal():
        raise InputError("`review start` needs a terminal. Without one, use `review export` and `review import`.")
    selection = Selection(case or (), limit, every_answer)
    session = ReviewSession(load_open_run(run, cached_results=True), reviewer, role, adjudicate, earlier, selection)
    status = _run_on_screen(session)
    exit_with_result(session.view(), status)


@review.command()
def export(
    run: RunName,
    file: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="An .html form, or an .xlsx, .csv or .jsonl sheet.")
    ],
    role: RoleOption = None,
    reviewer: Annotated[
        str | None, typer.Option(metavar="ID", help="Take only the items that this person has yet to review.")
    ] = None,
    adjudicate: AdjudicateFlag = False,
    json: JsonOutputFlag = False,
    every_answer: EveryAnswerFlag = False,
    case: CaseOption = None,
    limit: LimitOption = None,
) -> None:
    """Write the answers that need review to a form or a sheet."""
    from evalgate.features.review.export import export_reviews
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.selection import Selection

    selection = Selection(case or (), limit, every_answer)
    exit_with_result(export_reviews(load_open_run(run), file, reviewer, role, adjudicate, selection))


@review.command("import")
def import_(
    run: RunName,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A sheet from `review export`, filled in, or the file that a form saved."),
    ],
    reviewer: Annotated[
        str | None, typer.Option(metavar="ID", help="The reviewer of any row that does not name one.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    json: JsonOutputFlag = False,
    partial: Annotated[
        bool,
        typer.Option(
            "--partial", help="Store the valid rows, write any others to a sheet to correct, and exit with 1."
        ),
    ] = False,
) -> None:
    """Import reviewers' verdicts from an xlsx, CSV or JSONL file. If any row is invalid, nothing is stored."""
    from evalgate.features.review.importing import import_reviews
    from evalgate.features.review.open_run import load_open_run

    view = import_reviews(load_open_run(run), file, dry_run, reviewer, partial)
    exit_with_result(view, 1 if view.refused else 0)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _run_on_screen(session: "ReviewSession") -> int:
    """Let the reviewer work through the session's tasks, if it has any, and return the exit status."""
    from evalgate.features.review.form import Form
    from evalgate.features.review.screen import ReviewScreen

    try:
        if session.size:
            ReviewScreen(Form(session)).run()
    except (KeyboardInterrupt, EOFError):
        return _EXIT_INTERRUPTED
    return 0
