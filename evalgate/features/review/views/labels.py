"""What handing out work, and a sitting at the screen, have to say."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportView:
    run: str
    file: str
    rows: int
    disputed: int
    """Open items that are left out, because only an adjudicator can move them on."""


@dataclass(frozen=True)
class SittingView:
    given: int
    left: int
    minutes: float
    disputed: int
    reviewer: str
    ruling: bool
    done: list[bool]
    """For each item, whether it has a verdict from this sitting."""


@dataclass(frozen=True)
class IntakeView:
    run: str
    added: int
    corrections: int
    """Those of the added that supersede an earlier label."""
    known: int
    """Rows that were on record already."""
    blank: int
    """Rows that were skipped for having no verdict."""
    open_before: int
    open_after: int
    dry_run: bool
    stored: str | None
    notices: list[str]


GUIDANCE = {
    "How to review": "Each row asks whether one answer meets one rubric. Fill in the yellow cells, save the file, and "
    "send it back. Leave a row empty to skip it. You may sort, filter and delete whole rows.",
    "verdict": "pass, fail, or unknown when you cannot tell. Where a row has several answers, pass only if all do.",
    "reason": "Why, in a sentence. Every verdict needs one.",
    "evidence": "Optional: the passage that your verdict rests on.",
    "revision": "Optional: what the answer would have to say instead.",
    "confidence": "Optional: low, medium or high.",
    "minutes": "Optional: how long the row took you.",
    "outside": "yes if you needed material that is not in the row. The answer then cannot pass.",
    "cause": "Why the reviewers disagreed: the case, the rubric, a source, a difference of position, or a slip.",
    "conflict": "yes if owners in different roles really conflict. The item then stays open.",
    "reviewer": "Your id.",
    "signals": "What automatic checks noticed. They can be wrong.",
    "sources": "More of the sources than stands beside the claims. Double-click a cell to read all of it.",
    "item": "Ties the row to the answer that you saw. Leave it as it is.",
}
"""The instructions in a workbook: the first, and then one for each column that needs any."""
