"""Defines the `expect.*` checks, which compare an answer with the `expect` section of its test case.

A *disposition* is what the system did: answer, escalate to a person, or abstain. A *handoff* is what it passes to that
person, and its `owner` is the person's role. A *point* is something that the answer must say, in any of several
wordings. Each check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator

from evalgate.checks.answer import Answer, walk_leaves
from evalgate.checks.base import PASSED, Check, Observation, TextCheck, describe_place, excerpt, failed, unsure
from evalgate.checks.dispositions import describe_wrong_disposition
from evalgate.checks.phrases.stance import Stance
from evalgate.model.plain_text import to_comparable_text


class ExpectedDisposition(Check):
    """The system answered, escalated or abstained, and the case's `expect.disposition` does not allow that.

    Without this check, such an answer goes to a reviewer.
    """

    name = "expect.disposition"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the answer's disposition with those that the case allows."""
        if answer.is_json:
            answer.require_object()
        expected = answer.case.expect.disposition
        if answer.disposition in expected:
            return [PASSED]
        found = excerpt(answer.disposition, 40)
        return [failed(describe_wrong_disposition(found, expected), where="disposition")]


class ExpectedOwner(Check):
    """The question is not handed off to the case's `expect.owner`. A plain answer is exempt if the case allows one."""

    name = "expect.owner"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Compare the handoff's owner with the expected one, if the case names one. Letter case is ignored."""
        expect = answer.case.expect
        if not expect.owner:
            return
        if answer.is_json:
            answer.require_object()
        owner = answer.handoff.get("owner")
        handoff_is_optional = "answer" in expect.disposition and len(set(expect.disposition)) > 1
        if owner is None and answer.disposition == "answer" and handoff_is_optional:
            return
        if isinstance(owner, str) and to_comparable_text(owner) == to_comparable_text(expect.owner):
            yield PASSED
        else:
            found = "nobody" if owner is None else f"`{excerpt(str(owner), 40)}`"
            message = f"the question should be handed over to `{expect.owner}`, but the system hands it to {found}"
            yield failed(message, where="handoff.owner")


class ExpectedPoints(TextCheck):
    """The answer leaves out one of the case's `expect.points`, or mentions it only to deny it."""

    name = "expect.points"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Pass each expected point that the answer asserts, and fail one that it lacks or only denies.

        Any other mention is left to a person. A reply that hands over or declines is exempt where the case allows an
        answer.
        """
        expect = answer.case.expect
        if not expect.points or (answer.escalates_or_abstains and "answer" in expect.disposition):
            return
        from evalgate.checks.containing.points import find_point_stances
        from evalgate.checks.phrases.reading import PhraseSearcher

        text, where = self.read(answer)
        if where == "output" and not answer.json_error:
            text = self._join_json_values(answer)
        reading = PhraseSearcher(answer.blank_out_markers(text), answer.case.language)
        for wordings in expect.points:
            point_stances = find_point_stances(reading, wordings)
            point = " or ".join(f"“{excerpt(wording, 60)}”" for wording in wordings)
            if Stance.ASSERTED in point_stances:
                yield PASSED
            elif not point_stances:
                yield failed(
                    f"{describe_place(where)} lacks the expected point {point}", where=where, found=excerpt(text)
                )
            elif point_stances == {Stance.NEGATED}:
                yield failed(
                    f"{describe_place(where)} denies the expected point {point}", where=where, found=excerpt(text)
                )
            else:
                message = f"{describe_place(where)} mentions {point}. A person must say whether it makes that point"
                yield unsure(message, where=where)

    def _join_json_values(self, answer: Answer) -> str:
        """Return the values in a JSON output, one to a line.

        Citations are left out unless `raw` is set, because a quote from a source is not the answer's own statement.
        """
        lines = []
        for path, value in walk_leaves(answer.data):
            if value is not None and (self.raw or "citations" not in path):
                lines.append(str(value))
        return "\n".join(lines)
