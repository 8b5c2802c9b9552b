"""`expect.*`: the answer against what its case expects."""

from collections.abc import Iterable, Iterator

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed


class ExpectedDisposition(Check):
    """The disposition is not one that the case expects. Without this check, that is left to a person."""

    name = "expect.disposition"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        if answer.is_json:
            answer.require_object()
        if answer.disposition in (expected := answer.case.expect.disposition):
            return [PASSED]
        found = excerpt(answer.disposition, 40)
        return [failed(f"is `{found}`, and the case expects `{'` or `'.join(expected)}`", where="disposition")]


class ExpectedOwner(Check):
    """The handoff's owner is not the case's `expect.owner`. Where a case allows a plain answer too, that is exempt."""

    name = "expect.owner"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        expect = answer.case.expect
        if not expect.owner:
            return
        if answer.is_json:
            answer.require_object()
        owner = answer.handoff.get("owner")
        if owner is None and answer.disposition == "answer" and {"answer"} < {*expect.disposition}:
            return
        if isinstance(owner, str) and owner.strip().casefold() == expect.owner.casefold():
            yield PASSED
        else:
            found = "nobody" if owner is None else f"`{excerpt(str(owner), 40)}`"
            yield failed(f"hands over to {found}, and the case expects `{expect.owner}`", where="handoff.owner")
