"""Defines the check `expect.rubric`, which leaves a case's own rubric to a model judge or a reviewer.

The rubric is part of the case, so a verdict is bound to its words. The check's docstring is shown to users.
"""

from collections.abc import Iterator

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation, excerpt, failed, unsure
from evalgate.model.rubrics import RUBRIC_CHECK


class ExpectedRubric(Check):
    """The case has an `expect.rubric`. That gives UNKNOWN until a judge or a person decides, and never a pass.

    It fails only where the tool that the answer was imported from recorded that a requirement was not met.
    """

    name = RUBRIC_CHECK

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield one observation for each requirement of the case's rubric."""
        recorded = answer.output.meta.get("recorded")
        for requirement in answer.case.expect.rubric:
            if isinstance(recorded, dict) and recorded.get(requirement) == "fail":
                yield failed(
                    f"the tool that this answer was imported from recorded a failure of “{excerpt(requirement)}”"
                )
            else:
                yield unsure(f"a judge or a person must decide whether the answer meets “{excerpt(requirement)}”")
