"""Keeps a case from passing while no check looks at the calls, the end state or the rubric that it expects.

No other check stands in for these: what an agent does cannot be told from its words, and a judge is shown a case's
rubric only on a criterion that has the check for it.
"""

from collections.abc import Collection, Iterator

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation, unsure
from evalgate.model.case import Case, Turn
from evalgate.model.expected_values import CALLS_CHECK, STATE_CHECK
from evalgate.model.rubrics import RUBRIC_CHECK


def list_missing_checks(case: Case, ruleset_checks: Collection[str]) -> list[str]:
    """Return the names of the checks that the `expect` of a case or of its turns needs, and that nothing runs on it."""
    parts: list[Case | Turn] = [case, *case.turns]
    missing = []
    for part in parts:
        expect = part.expect
        needs = {CALLS_CHECK: expect.calls, STATE_CHECK: expect.state, RUBRIC_CHECK: expect.rubric or None}
        for name, expected in needs.items():
            if expected is None or name in ruleset_checks or name in missing:
                continue
            if not any(name in rule for rule in (*case.checks, *part.checks)):
                missing.append(name)
    return missing


class MissingChecks(Check):
    """Gives UNKNOWN in the place of each check that a case needs and lacks."""

    names: tuple[str, ...]

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield the UNKNOWNs, whatever the answer is."""
        for name in self.names:
            yield unsure(f"nothing checks the case's `{name}`. Add the check `{name}` to a criterion")
