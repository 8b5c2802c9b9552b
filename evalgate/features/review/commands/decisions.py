"""Declares the commands `review override`, `review signoff` and `review reaffirm`.

Each command imports its implementation only when it runs, to keep start-up fast. Its docstring is its `--help` text. A
criterion is one thing that an answer must get right.
"""

from typing import Annotated

import typer

from evalgate.console.options import CaseId, JsonOutputFlag, RunName
from evalgate.console.output import exit_with_result
from evalgate.features.review.commands.group import ReasonOption, ReviewerOption, ScopeNoteOption, review

CriterionName = Annotated[str, typer.Argument(metavar="CRITERION", help="A criterion's name in the ruleset.")]
EXPIRY_DATE_OPTION = typer.Option(metavar="DATE", help="The last day on which this decision is valid.")
_EXIT_NEEDS_CONFIRMATION = 3


@review.command()
def override(
    run: RunName,
    case: CaseId,
    criterion: CriterionName,
    reviewer: ReviewerOption,
    reason: ReasonOption,
    until: Annotated[str, EXPIRY_DATE_OPTION],
    scope: ScopeNoteOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """Excuse a rule's failure on one case, until a given date.

    A major failure then no longer counts. A critical one is recorded as an accepted exception, and still blocks.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import record_override

    exit_with_result(record_override(load_open_run(run), case, criterion, reviewer, reason, until, scope))


@review.command()
def signoff(
    run: RunName,
    condition: Annotated[str, typer.Argument(metavar="CONDITION", help="A condition's name, as `gate` prints it.")],
    reviewer: ReviewerOption,
    reason: ReasonOption,
    until: Annotated[str | None, EXPIRY_DATE_OPTION] = None,
    scope: ScopeNoteOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """Sign off a gate condition that needs a person's decision.

    The sign-off is valid for this run, until the ruleset, the cases or the sources change.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import record_signoff

    exit_with_result(record_signoff(load_open_run(run), condition, reviewer, reason, until, scope))


@review.command()
def reaffirm(
    run: RunName,
    criterion: CriterionName,
    reviewer: ReviewerOption,
    reason: ReasonOption,
    seen: Annotated[
        str | None,
        typer.Option(metavar="TOKEN", help="Confirm with the token that was printed beside the rubric's changes."),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Keep reviewers' earlier verdicts after a rubric was reworded.

    Without --seen it shows how the rubric changed, stores nothing, and exits with 3.
    """
    from evalgate.features.review.open_run import load_open_run
    from evalgate.features.review.owner_decisions import reaffirm_labels

    view = reaffirm_labels(load_open_run(run), criterion, reviewer, reason, seen)
    exit_with_result(view, 0 if seen else _EXIT_NEEDS_CONFIRMATION)
