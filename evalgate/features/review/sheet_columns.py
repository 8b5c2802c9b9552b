"""Names the columns of the sheet that `review export` writes and `review import` reads. In JSONL they are the keys."""

import re

from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.model.roster import Label

IDENTIFYING = ("case", "criterion")
"""These say what a row is about."""
READING = ("rubric", "question", "answer", "claims", "signals", "reference", "sources", "labels")
"""These hold what a reviewer reads. An import ignores them."""
REQUIRED_INPUTS = ("verdict", "reason")
OPTIONAL_INPUTS = ("evidence", "revision", "confidence", "minutes", "outside")
ADJUDICATOR_INPUTS = ("cause", "conflict")
"""These are added to a sheet for an adjudicator, who settles disagreements between reviewers."""
PREFILLED = (*IDENTIFYING, "adjudication", "reviewer", "item")
"""The export fills these in, so a value in one does not show that a reviewer answered the row."""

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
