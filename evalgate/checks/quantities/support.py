"""Defines the result of looking up one quantity of an answer in a source: how well it is supported, and why.

For example, against a source that says "up to 30 days", the claim "30 days" gets
`Match(Support.DOUBTFUL, "is only a bound in the source", nearest=<up to 30 days>)`.
"""

from enum import IntEnum
from typing import NamedTuple

from evalgate.checks.quantities.quantity import Quantity


class Support(IntEnum):
    """How well a source supports a quantity. Among several sources, the highest value decides."""

    IGNORED = 0
    """It is not in the source, and is probably no quantity. Nothing is reported."""
    UNCONFIRMED = 1
    """It is not in the source, but the answer may be counting its own points, or be misread. A person decides."""
    ABSENT = 2
    """It is not in the source. The check fails."""
    DIFFERENT = 3
    """The source has the number, but with another unit, sign, bound or noun. The check fails."""
    DOUBTFUL = 4
    """The source has something that may mean the same. A person decides."""
    SAME = 5
    """The source states it. The check passes."""


class Match(NamedTuple):
    """What one source makes of one quantity of an answer."""

    support: Support
    reason: str = ""
    """The words that follow the quoted quantity in a message, such as "has another unit in the source"."""
    nearest: Quantity | None = None
    """The source's quantity that comes closest."""


SAME = Match(Support.SAME)
"""The match of a quantity that the source states."""
