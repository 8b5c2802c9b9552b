"""Holds what `review export` or `start` is asked to hand out, and finds the answers to add that nothing queued.

Such an answer gets the *plain question*, "Is this answer right?". That is the built-in criterion `case`, which every
ruleset has, so a `fail` on it is a major failure like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from evalgate.decision.review.queue import asks_if_right
from evalgate.features.review.open_run import OpenRun
from evalgate.model.errors import InputError
from evalgate.model.ruleset import CASE
from evalgate.model.verdict import CaseStatus, format_count


@dataclass(frozen=True)
class Selection:
    """Which of a run's answers to hand out. By default, they are all that wait for review."""

    cases: Sequence[str] = ()
    """Only these cases. One that was never queued gets the plain question."""
    limit: int | None = None
    """The most tasks to hand out, tests of the reviewer included."""
    every_answer: bool = False
    """Whether every answer gets the plain question too."""

    def includes(self, case_id: str) -> bool:
        """Return whether the case may be handed out."""
        return not self.cases or case_id in self.cases

    def validate(self, opened: OpenRun, ruling: bool) -> None:
        """Raise InputError if a named case cannot be reviewed, or an adjudicator would get the plain question."""
        if ruling and self.every_answer:
            raise InputError("an adjudicator gets only disputed items, so --all has no effect. Remove it.")
        problems = [opened.find_item_problem(case_id, CASE) for case_id in self.cases]
        if any(problems):
            raise InputError(*(f"--case: {problem.message}" for problem in problems if problem))


ALL_THAT_WAITS = Selection()


def list_cases_for_plain_question(opened: OpenRun, selection: Selection) -> list[str]:
    """Return the selected cases to ask the plain question of, less those that are asked it in other words."""
    if not selection.every_answer and not selection.cases:
        return []
    state = opened.review_state
    items = [*state.reasons, *state.closed]
    asked = {case_id for case_id, criterion in items if asks_if_right(opened.ruleset, criterion)}
    if not selection.every_answer:
        asked.update(case_id for case_id, _ in state.reasons)
    return [
        case.id
        for case in opened.results.cases.values()
        if selection.includes(case.id) and case.id not in asked and case.status is not CaseStatus.EXCLUDED
    ]


def explain_empty_handout(opened: OpenRun, selection: Selection, ruling: bool, disputed: int) -> str:
    """Return why there is nothing to hand out, and what to do about it. `disputed` items wait for an adjudicator."""
    state = opened.review_state
    waiting_count = sum(selection.includes(item.case) for item in state.items_to_review)
    if all(case.status is CaseStatus.EXCLUDED for case in opened.results.cases.values()):
        return "No case of this run could be graded, which no review can change. Fix the cause, and run it again."
    if ruling:
        return "No item needs a ruling from this adjudicator. For those that need a label, leave out --adjudicate."
    if disputed and disputed == waiting_count:
        return "Reviewers disagree on every open item. Add --adjudicate to send them to an adjudicator."
    if waiting_count:
        open_items = format_count(waiting_count, "open item")
        return (
            f"This reviewer or role has already labelled, or may not review, the {open_items}. "
            "`evalgate review queue` says who can."
        )
    if selection.every_answer or any(selection.includes(case_id) for case_id, _ in state.closed):
        explanation = "Nothing waits for review: people have already given their verdicts."
    else:
        explanation = "Nothing waits for review: the rules and any judge have decided every answer."
    if not selection.every_answer and list_cases_for_plain_question(opened, Selection(selection.cases, None, True)):
        explanation += ' To ask a person "Is this answer right?" anyway, add --all.'
    return explanation
