"""Defines the check `expect.reference`, which compares an answer with the right answer that its case gives.

The work is done in `checks/reference/`, which is imported only when a case has a reference because its grammar is slow
to load. The check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from evalgate.checks.answer import Answer, walk_leaves
from evalgate.checks.base import PASSED, Observation, TextCheck, excerpt, is_whole_json_output
from evalgate.model.result import Status

_MAX_QUOTED_REFERENCES = 3
_QUESTION_KEYS = ("question", "query", "prompt", "messages", "content", "text")
"""The keys under which a structured input may have its question."""


class ExpectedReference(TextCheck):
    """The answer contradicts the case's `expect.reference`, or has nothing to do with it. A paraphrase is UNKNOWN."""

    name = "expect.reference"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield one result, if the case has a reference. An escalation or abstention is judged by its disposition."""
        expect = answer.case.expect
        references = expect.references
        if not references or answer.escalates_or_abstains:
            return
        from evalgate.checks.reference.comparing import compare_with_references

        text, where = self.read(answer)
        statement = text if text.strip() in references else answer.blank_out_markers(text)
        if is_whole_json_output(answer, where) and where != self.field and isinstance(answer.data, dict | list):
            if isinstance(expect.reference, str) and expect.reference.lstrip().startswith(("{", "[")):
                references = (expect.reference,)  # It is the JSON that the output should be.
                statement = text
            else:
                statement = answer.blank_out_markers(self._join_values(answer.data))
        outcome = compare_with_references(references, statement, _find_question(answer.case.input))
        if outcome.status is Status.PASS:
            yield PASSED
            return
        message = f"the expected answer is {_quote(references)}, and this answer {excerpt(outcome.reason, 200)}"
        yield Observation(outcome.status, message, {"where": where, "found": excerpt(text)})

    def _join_values(self, data: Any) -> str:
        """Return the values in a JSON output, one to a line, without its citations unless `raw` is set."""
        leaves = walk_leaves(data)
        return "\n".join(
            str(leaf) for path, leaf in leaves if leaf is not None and (self.raw or "citations" not in path)
        )


def _find_question(case_input: Any) -> str:
    """Return what a case's input asks. For a list of messages, that is the last one."""
    if isinstance(case_input, list):
        return _find_question(case_input[-1]) if case_input else ""
    if isinstance(case_input, dict):
        for key in _QUESTION_KEYS:
            if key in case_input:
                return _find_question(case_input[key])
        return "\n".join(leaf for _, leaf in walk_leaves(case_input) if isinstance(leaf, str))
    return case_input if isinstance(case_input, str) else ""


def _quote(references: Sequence[str]) -> str:
    quoted = [f"“{excerpt(reference, 80)}”" for reference in references[:_MAX_QUOTED_REFERENCES]]
    if len(references) > _MAX_QUOTED_REFERENCES:
        quoted.append(f"{len(references) - _MAX_QUOTED_REFERENCES} more")
    return " or ".join(quoted)
