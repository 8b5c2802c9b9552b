"""Defines the `claim.*` checks, which test whether the sources say what an answer's claims say.

The work is done in `checks/grounding/`, which is imported only when the check runs because its patterns are slow to
load. A *claim* is one statement in an answer. The check's docstring is shown to users, under "Fails when".
"""

from collections.abc import Iterator

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation
from evalgate.model.values import Name, OneOrMany, Share


class GroundedClaims(Check):
    """A claim's words, numbers or negations are not in its sources. That gives UNKNOWN, never FAIL.

    A claim's sources are those that it cites, or the case's sources if it cites none.
    """

    name = "claim.grounded"

    min_overlap: Share = 0.5
    """The least share of a claim's words that its sources must have."""
    ignore: OneOrMany[Name] = ()
    """Phrases that need no source, such as your product's name or a fixed greeting. Letter case does not count."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Pass each claim whose words, numbers and negations are in its sources, and leave the others undecided."""
        from evalgate.checks.grounding.claims import check_claims_grounded

        return check_claims_grounded(answer, self.min_overlap, self.ignore)
