"""`number.*`: whether an answer's quantities are its sources', and are stated in full. The grammar loads late."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation
from evalgate.model.values import Name, Several

Part = Literal["value", "unit", "period", "scope", "status", "type"]


class NumberCheck(Check):
    ignore: Several[Name] = ()
    """Phrases whose numbers claim nothing, such as a product's name. Letter case does not count."""


class Grounded(NumberCheck):
    """A claim's number, with its sign and unit, is in none of the sources it cites (if it cites none: the case's)."""

    name = "number.grounded"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        from evalgate.checks.quantities.grounding import ground

        return ground(answer, self.ignore)


class Stated(NumberCheck):
    """A numeric claim lacks a value, unit, period, scope, source status or type (observed, target or commitment)."""

    name = "number.stated"

    require: Annotated[Several[Part], Field(min_length=1)] = get_args(Part)
    """The parts that each numeric claim needs: any of value, unit, period, scope, status and type."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        from evalgate.checks.quantities.statements import stated

        return stated(answer, self.require, self.ignore)
