"""Defines `output.rendered`, which compares an answer with what the product's interface showed of it.

The work is done in `checks/rendering/`, which is imported only when the check runs. The check's docstring is shown to
users, and says when it fails.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, unsure
from evalgate.model.output import RENDERED_CHECK
from evalgate.model.values import Name, OneOrMany

RenderedPart = Literal["citations", "numbers", "qualifiers"]
"""The things in an answer that an interface must not lose."""


class Rendered(Check):
    """The output's `rendered` drops or changes a citation, a number or a qualifier, such as "planned", of the answer.

    Markup, layout and the interface's own additions do not count. UNKNOWN where the output has no `rendered`.
    """

    name = RENDERED_CHECK

    compare: Annotated[OneOrMany[RenderedPart], Field(min_length=1)] = get_args(RenderedPart)
    """What the interface must keep: any of citations, numbers and qualifiers."""
    qualifiers: OneOrMany[Name] = ()
    """Further phrases that it must keep, beside the built-in English and Chinese ones. Letter case does not count."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each thing that the interface lost. A refusal that was not rendered is exempt."""
        from evalgate.checks.rendering.comparing import compare_rendering

        rendered = answer.output.rendered
        if rendered is not None:
            yield from compare_rendering(answer, rendered, self.compare, self.qualifiers)
            yield PASSED
        elif not answer.output.refusal:
            yield unsure(
                "the output does not say what the interface showed to the user. Report it as `rendered`",
                where="rendered",
            )
