"""Declares the commands `review override`, `review signoff` and `review reaffirm`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text. A
criterion is one thing that an answer must get right.
"""

from typing import Annotated

import typer

from evalgate.console.options import CaseId, Json, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import Reason, Reviewer, Scope, review

CriterionName = Annotated[str, typer.Argument(metavar="CRITERION", help="Its name in the ruleset.")]
UNTIL_OPTION = typer.Option(metavar="DATE", help="The last day on which it holds.")
_EXIT_NEEDS_CONFIRMATION = 3


@review.command()
def override(
    run: RunName,
    case: CaseId,
    criterion: CriterionName,
    reviewer: Reviewer,
    reason: Reason,
    until: Annotated[str, UNTIL_OPTION],
    scope: Scope = None,
    json: Json = False,
) -> None:
    """Accept a rule's failure on one case of a run, for a time.

    It lifts a major failure. A critical one is kept as an accepted exception, and the release stays blocked.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import record_override

    exit_with_result(record_override(load_open_run(run), case, criterion, reviewer, reason, until, scope))


@review.command()
def signoff(
    run: RunName,
    condition: Annotated[str, typer.Argument(metavar="CONDITION", help="As `gate` names it.")],
    reviewer: Reviewer,
    reason: Reason,
    until: Annotated[str | None, UNTIL_OPTION] = None,
    scope: Scope = None,
    json: Json = False,
) -> None:
    """Settle a gate condition that asks for a person's word.

    It holds for this run, while the ruleset, the cases and the sources stay as they are.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import record_signoff

    exit_with_result(record_signoff(load_open_run(run), condition, reviewer, reason, until, scope))


@review.command()
def reaffirm(
    run: RunName,
    criterion: CriterionName,
    reviewer: Reviewer,
    reason: Reason,
    seen: Annotated[str | None, typer.Option(metavar="TOKEN", help="The token that came with the difference.")] = None,
    json: Json = False,
) -> None:
    """Carry a criterion's earlier labels over to its reworded rubric.

    Without --seen it shows the difference, stores nothing, and exits with 3.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import reaffirm_labels

    view = reaffirm_labels(load_open_run(run), criterion, reviewer, reason, seen)
    exit_with_result(view, 0 if seen else _EXIT_NEEDS_CONFIRMATION)
