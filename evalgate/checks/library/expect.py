"""`expect.*`: the answer against what its case expects."""

from collections.abc import Iterable, Iterator

from evalgate.checks.answer import Answer, leaves
from evalgate.checks.base import PASSED, Check, Observation, TextCheck, excerpt, failed, unsure
from evalgate.checks.phrases.stance import Stance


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


class ExpectedPoints(TextCheck):
    """One of the case's `expect.points` is absent, or is only denied."""

    name = "expect.points"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        expect = answer.case.expect
        if not expect.points or (answer.boundary and "answer" in expect.disposition):
            return
        from evalgate.checks.phrases.mentions import stances
        from evalgate.checks.phrases.reading import Reading

        text, where = self.read(answer)
        if where == "output" and not answer.json_fault:
            # What a source is quoted as saying, the answer has not said.
            said = (v for path, v in leaves(answer.data) if v is not None and (self.raw or "citations" not in path))
            text = "\n".join(map(str, said))
        reading = Reading(answer.unmarked(text), answer.case.language)
        for wordings in expect.points:
            found = {stance for _, stance in stances(reading, wordings)}
            point = " or ".join(f"“{excerpt(wording, 60)}”" for wording in wordings)
            if Stance.ASSERTED in found:
                yield PASSED
            elif found - {Stance.NEGATED}:
                yield unsure(f"has {point}, and a person must say whether it makes that point", where=where)
            else:
                yield failed(f"{'denies' if found else 'lacks'} the point {point}", where=where, found=excerpt(text))
