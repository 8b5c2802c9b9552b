"""The columns of a review sheet. In JSONL they are the keys."""

import re

from evalgate.model.labels import Cause, Confidence
from evalgate.model.roster import Label

NAMING = ("case", "criterion")
SHOWN = ("rubric", "question", "answer", "claims", "signals", "reference", "sources", "labels")
"""What a reviewer reads. An import ignores them."""
ASKED = ("verdict", "reason", "evidence", "revision", "confidence", "minutes", "outside")
ASKED_OF_ADJUDICATOR = ("cause", "conflict")
PREFILLED = (*NAMING, "adjudication", "reviewer", "item")

CHOICES = {
    "verdict": [str(label) for label in Label],
    "confidence": [str(level) for level in Confidence],
    "cause": [str(cause) for cause in Cause],
    "outside": ["yes", "no"],
    "conflict": ["yes", "no"],
}


def is_shown(key: str) -> bool:
    """Text that is too long for one cell goes on in `answer (2)`."""
    return re.sub(r"[ _]\(\d+\)$", "", key) in SHOWN
