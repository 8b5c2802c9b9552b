"""Defines the check `expect.present`, which keeps a case that nothing checks from passing unseen.

The check's docstring is shown to users, and says when it reports something.
"""

from collections.abc import Iterable

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, unsure
from evalgate.model.case import Disposition, Expectation
from evalgate.model.values import Choice, OneOrMany


# A key under a case's `expect` that says what the right answer is.
class ExpectedKey(Choice):
    REFERENCE = "reference"
    POINTS = "points"
    LABEL = "label"
    FIELDS = "fields"
    CALLS = "calls"
    STATE = "state"


class ExpectationPresent(Check):
    """The case has no reference and no checks of its own, so any answer would pass. That gives UNKNOWN, never FAIL."""

    name = "expect.present"

    keys: OneOrMany[ExpectedKey] = (ExpectedKey.REFERENCE,)
    """The case must set at least one of these keys of `expect`. List only those that the ruleset has a check for."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Return an UNKNOWN for an answer that nothing checks. A refusal is judged by its disposition instead."""
        case = answer.case
        if case.all_checks or answer.escalates_or_abstains or Disposition.ANSWER not in case.expect.disposition:
            return [PASSED]
        expectations = [case.expect, *(turn.expect for turn in case.turns)]
        if any(expect.rubric for expect in expectations):  # Such a case waits for a verdict in any ruleset.
            return [PASSED]
        if any(is_filled_in(expect, key) for expect in expectations for key in self.keys):
            return [PASSED]
        return [unsure("the case does not say what the right answer is. Give it an `expect.reference`, or `checks`")]


def is_filled_in(expect: Expectation, key: ExpectedKey) -> bool:
    """Return whether a key of `expect` demands anything. An empty list of calls does: that there are none."""
    value = getattr(expect, key)
    if key is ExpectedKey.CALLS:
        return value is not None
    return bool(value.strip() if isinstance(value, str) else value)
