"""Defines the results of `review export`, `review start` and `review import`, and the instructions in a workbook.

The fields of the views are `--json` keys. An item is one criterion of one case that waits for a person's verdict.
"""

from dataclasses import dataclass, field

from evalgate.model.errors import InputProblem

FORM_SUFFIX = ".html"
"""An export to a file with this ending is a form, which the reviewer fills in in a browser."""


@dataclass(frozen=True)
class ExportView:
    """A sheet or a form that was written for a reviewer to fill in."""

    run: str
    file: str
    rows: int
    disputed: int
    """How many open items were left out because only an adjudicator can settle them."""
    reviewer: str | None = None
    """Whom the rows name. None if the sheet is for whoever picks it up."""
    over_limit: int = 0
    """How many items were left out by `--limit`."""
    why_empty: str | None = None
    """If there is no row: why, and what to do about it."""


@dataclass(frozen=True)
class SessionView:
    """The progress of an interactive review session."""

    given: int
    """How many items have a verdict from this session."""
    left: int
    minutes: float
    """The time spent on those verdicts."""
    disputed: int
    """How many open items were left out because only an adjudicator can settle them."""
    reviewer: str
    ruling: bool
    """Whether the reviewer acts as an adjudicator."""
    done: list[bool]
    """For each item, whether it has a verdict from this session."""


@dataclass(frozen=True)
class ReviewImportView:
    """What importing a filled-in sheet did or, in a dry run, would do."""

    run: str
    added: int
    """How many reviews are new."""
    corrections: int
    """How many of the new reviews supersede an earlier one."""
    known: int
    """How many rows were already stored."""
    blank: int
    """How many rows were skipped for having no verdict."""
    open_before: int
    open_after: int
    """The number of open items, before the import and after it."""
    dry_run: bool
    stored: str | None
    """The path of the evidence file, if one was written."""
    notices: list[str]
    """Warnings about labels that change nothing, and notes on how the rows were read."""
    refused: int = 0
    """With `--partial`: how many rows were not stored."""
    problems: list[InputProblem] = field(default_factory=list)
    """What is wrong with those rows."""
    to_correct: str | None = None
    """The path of the file that holds those rows, if one was written."""


@dataclass(frozen=True)
class WaitingItem:
    """One criterion of one case that waits for a person."""

    case: str
    criterion: str
    why: str


@dataclass(frozen=True)
class WaitingView:
    """The result of `review` without a subcommand: what still waits in the latest run."""

    run: str
    items: list[WaitingItem]
    session: SessionView | None
    """The review that has just ended. None if no screen was opened."""


GENERAL_GUIDANCE = {
    "How to review": "Each row asks whether one answer meets one rubric. Fill in the yellow cells, save the file, and "
    "send it back. Leave a row empty to skip it. You may sort, filter and delete whole rows, and add a column of "
    "comments.",
}
"""The instructions that every exported workbook starts with, by heading."""

COLUMN_GUIDANCE = {
    "verdict": "pass (or OK, or yes) if the answer is good, fail (or no) if it is not, and unknown when you cannot "
    "tell. Where a row has several answers, pass only if all do.",
    "reason": "Why, in a sentence. A pass needs none, unless the criterion is critical.",
    "marks": "Optional: the answer's own words that make it right or wrong. Put | between phrases.",
    "evidence": "Optional: the passage that your verdict rests on.",
    "revision": "Optional: what the answer would have to say instead.",
    "confidence": "Optional: low, medium or high.",
    "minutes": "Optional: how long the row took you.",
    "outside": "yes if you needed material that is not in the row. The answer then cannot pass.",
    "cause": "Why the reviewers disagreed: the case, the rubric, a source, a difference of position, or a slip.",
    "conflict": "yes if owners in different roles really conflict. The item then stays open.",
    "reviewer": "Your id.",
    "earlier": "What you said of this item before, with each change since in «». To confirm it, write same as the "
    "verdict.",
    "signals": "What automatic checks noticed. They can be wrong.",
    "sources": "More of the sources than stands beside the claims. Double-click a cell to read all of it.",
    "_to correct": "Why the row could not be taken as it was.",
    "item": "Ties the row to the answer that you saw. Leave it as it is.",
}
"""The instructions for each column that needs any. A workbook shows those of the columns that it has."""
