"""Defines the `number.*` checks, which test that an answer's numbers come from its sources and are stated in full.

The work is done in `checks/quantities/`, which is imported only when a check runs because its grammar is slow to load.
A *claim* is one statement in an answer. Each check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation
from evalgate.model.values import Name, OneOrMany

NumberPart = Literal["value", "unit", "period", "scope", "status", "type"]
"""The things that a claim can be required to state with a number."""


class NumberCheck(Check):
    """The base class of the checks on numbers, with the option that they share."""

    revision = 2

    ignore: OneOrMany[Name] = ()
    """Phrases whose numbers are not checked, such as a product's name. Letter case does not count."""


class Grounded(NumberCheck):
    """A number in a claim, with its sign and unit, is in none of the claim's sources.

    A claim's sources are those that it cites, or the case's sources if it cites none.
    """

    name = "number.grounded"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Look up each number of each claim in the claim's sources."""
        from evalgate.checks.quantities.grounding import check_quantities_grounded

        return check_quantities_grounded(answer, self.ignore)


class Stated(NumberCheck):
    """A numeric claim lacks a value, unit, period, scope, source status or type (observed, target or commitment)."""

    name = "number.stated"

    require: Annotated[OneOrMany[NumberPart], Field(min_length=1)] = get_args(NumberPart)
    """The parts that each numeric claim needs: any of value, unit, period, scope, status and type."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Look for the required parts in each claim that has a number."""
        from evalgate.checks.quantities.statements import check_numeric_claims_complete

        return check_numeric_claims_complete(answer, self.require, self.ignore)
