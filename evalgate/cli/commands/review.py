"""The `review` group, with its commands for owners' decisions. Other modules add theirs to the same group."""

from typing import Annotated

import typer

from evalgate.cli.app import CaseId, Json, RunName, app, finish

review = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Put answers before experts, and keep what they say."
)
app.add_typer(review, name="review")

Reviewer = Annotated[str, typer.Option(metavar="ID", help="Who says so, as the ruleset's `reviewers` lists them.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with the record.")]
Scope = Annotated[str | None, typer.Option(metavar="TEXT", help="What it covers, in words.")]
CriterionName = Annotated[str, typer.Argument(metavar="CRITERION", help="Its name in the ruleset.")]
_UNTIL = typer.Option(metavar="DATE", help="The last day on which it holds.")


@review.command()
def override(
    run: RunName,
    case: CaseId,
    criterion: CriterionName,
    reviewer: Reviewer,
    reason: Reason,
    until: Annotated[str, _UNTIL],
    scope: Scope = None,
    json: Json = False,
) -> None:
    """Accept a rule's failure on one case of a run, for a time.

    It lifts a major failure. A critical one is kept as an accepted exception, and the release stays blocked.
    """
    from evalgate.workflows.reviewing.decide import override
    from evalgate.workflows.reviewing.desk import open_desk

    finish(override(open_desk(run), case, criterion, reviewer, reason, until, scope))


@review.command()
def signoff(
    run: RunName,
    condition: Annotated[str, typer.Argument(metavar="CONDITION", help="As `gate` names it.")],
    reviewer: Reviewer,
    reason: Reason,
    until: Annotated[str | None, _UNTIL] = None,
    scope: Scope = None,
    json: Json = False,
) -> None:
    """Settle a gate condition that asks for a person's word.

    It holds for this run, while the ruleset, the cases and the sources stay as they are.
    """
    from evalgate.workflows.reviewing.decide import signoff
    from evalgate.workflows.reviewing.desk import open_desk

    finish(signoff(open_desk(run), condition, reviewer, reason, until, scope))


@review.command()
def approve(
    run: RunName,
    approval: Annotated[str, typer.Argument(metavar="APPROVAL", help="A name under the ruleset's `approvals`.")],
    reviewer: Reviewer,
    reason: Reason,
    until: Annotated[str, _UNTIL],
    scope: Scope = None,
    json: Json = False,
) -> None:
    """Give one of the approvals that the ruleset asks of a release."""
    from evalgate.workflows.gating.approve import approve
    from evalgate.workflows.reviewing.desk import open_desk

    finish(approve(open_desk(run), approval, reviewer, reason, until, scope))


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
    from evalgate.workflows.reviewing.decide import reaffirm
    from evalgate.workflows.reviewing.desk import open_desk

    finish(reaffirm(open_desk(run), criterion, reviewer, reason, seen), 0 if seen else 3)
