"""Names the columns of the sheet that `review export` writes and `review import` reads. In JSONL they are the keys."""

import re

from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.model.roster import Label

IDENTIFYING = ("case", "criterion")
"""These say what a row is about."""
READING = ("rubric", "question", "answer", "claims", "signals", "reference", "sources", "labels")
"""These hold what a reviewer reads, and an import ignores them.

`signals` is what the automatic checks noticed, and `labels` is what other reviewers said, for an adjudicator.
"""
REQUIRED_INPUTS = ("verdict", "reason")
"""A reviewer must fill these in."""
OPTIONAL_INPUTS = ("evidence", "revision", "confidence", "minutes", "outside")
"""A reviewer may fill these in.

`evidence` is the passage that the verdict rests on, `revision` is what the answer should have said, and `outside` is
"yes" if the reviewer needed material that is not in the row.
"""
ADJUDICATOR_INPUTS = ("cause", "conflict")
"""These are added to a sheet for an adjudicator, who settles disagreements between reviewers.

`cause` is why they disagreed, and `conflict` is "yes" if their roles really conflict, which keeps the item open.
"""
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

# Text that is too long for one cell continues in a column such as "answer (2)", which is read as "answer_(2)".
_CONTINUATION_SUFFIX = re.compile(r"[ _]\(\d+\)$")


def is_reading_column(name: str) -> bool:
    """Return whether the column is one of `READING`, or continues one."""
    return _CONTINUATION_SUFFIX.sub("", name) in READING
