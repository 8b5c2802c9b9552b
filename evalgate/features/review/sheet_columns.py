"""Names and lays out the columns of the sheets that reviewers fill in. In JSONL they are the keys."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from evalgate.features.review.views.labels import COLUMN_GUIDANCE, GENERAL_GUIDANCE
from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.model.roster import Label
from evalgate.store.formats.sheet_writing import Column, Row, write_csv, write_xlsx

IDENTIFYING = ("case", "criterion")
"""These say what a row is about."""
READING = ("rubric", "question", "earlier", "answer", "claims", "signals", "reference", "sources", "labels")
"""These hold what a reviewer reads, and an import ignores them.

`signals` is what the automatic checks noticed, and `labels` is what other reviewers said, for an adjudicator.
`earlier` is the reviewer's own last verdict, and what has changed since.
"""
BASIC_INPUTS = ("verdict", "reason", "marks", "revision", "reviewer")
"""Every sheet has these to fill in. `marks` are the words that decide, and `revision` is a better answer."""
FURTHER_INPUTS = ("evidence", "confidence", "minutes", "outside")
"""A sheet has these too if the ruleset organises review. An import takes them from any sheet.

`evidence` is the passage that the verdict rests on, and `outside` is "yes" if the reviewer needed material that is not
in the row.
"""
ADJUDICATOR_INPUTS = ("cause", "conflict")
"""These are added to a sheet for an adjudicator, who settles disagreements between reviewers.

`cause` is why they disagreed, and `conflict` is "yes" if their roles really conflict, which keeps the item open.
"""
INPUTS = (*BASIC_INPUTS, *FURTHER_INPUTS, *ADJUDICATOR_INPUTS)
TO_CORRECT = "_to correct"
"""Says why a row was refused. An import ignores it, like every column whose name begins with `_`."""
PREFILLED = (*IDENTIFYING, "adjudication", "reviewer", "item")
"""The export fills these in, so a value in one does not show that a reviewer answered the row.

`adjudication` marks an adjudicator's row, and `item` is a token that ties the row to the answer that was shown.
"""

CHOICES = {
    "verdict": [str(label) for label in Label],
    "confidence": [str(level) for level in Confidence],
    "cause": [str(cause) for cause in DisagreementCause],
    "outside": ["yes", "no"],
    "conflict": ["yes", "no"],
}
"""The values in each column's drop-down list."""

# The verdict comes first, where it is in view however long the answers are.
_ORDER = (
    *("verdict", "reason", TO_CORRECT, *ADJUDICATOR_INPUTS),
    *("rubric", "question", "earlier", "answer", "labels", "reference", "claims", "signals", "sources"),
    *("marks", "revision", *FURTHER_INPUTS, "reviewer", *IDENTIFYING, "adjudication", "item"),
)
# Widths are in characters.
_WIDTHS = {
    "verdict": 10,
    "rubric": 26,
    "earlier": 48,
    "answer": 48,
    "claims": 64,
    "sources": 80,
    "item": 19,
    "reviewer": 16,
}
_PROSE_COLUMNS = (*READING, "reason", "marks", "evidence", "revision", TO_CORRECT)
_PROSE_WIDTH = 30
_DEFAULT_WIDTH = 14

# Text that is too long for one cell continues in a column such as "answer (2)", which is read as "answer_(2)".
_CONTINUATION_SUFFIX = re.compile(r"[ _]\(\d+\)$")


def is_reading_column(name: str) -> bool:
    """Return whether the column is one of `READING`, or continues one."""
    return _CONTINUATION_SUFFIX.sub("", name) in READING


def arrange(names: Iterable[str], hidden: Collection[str] = ()) -> list[Column]:
    """Return a column for each distinct name, in the order of a sheet. A reviewer's own columns come last."""

    def position(name: str) -> int:
        base_name = _CONTINUATION_SUFFIX.sub("", name)
        return _ORDER.index(base_name) if base_name in _ORDER else len(_ORDER)

    return [
        Column(
            name,
            _WIDTHS.get(name, _PROSE_WIDTH if name in _PROSE_COLUMNS else _DEFAULT_WIDTH),
            is_input=name in INPUTS,
            choices=CHOICES.get(name, ()),
            takes_other_words=name == "verdict",
            is_hidden=name in hidden,
        )
        for name in sorted(dict.fromkeys(names), key=position)
    ]


def write_sheet(file: Path, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    """Write the rows as a workbook with instructions if the file's name ends in .xlsx, and otherwise as CSV."""
    if file.suffix.lower() != ".xlsx":
        write_csv(file, columns, rows)
        return
    shown = {column.name for column in columns if not column.is_hidden}
    guidance = {name: text for name, text in COLUMN_GUIDANCE.items() if name in shown}
    write_xlsx(file, columns, rows, GENERAL_GUIDANCE | guidance)
