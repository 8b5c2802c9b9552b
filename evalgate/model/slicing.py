"""The slices that a ruleset requires, and their limits."""

from evalgate.model.record import Record
from evalgate.model.values import Count, Name, Several


class SlicePolicy(Record):
    min_cases: Count = 10
    """A smaller slice is inconclusive."""
    required: Several[Name] = ()
