"""Words a case for a reviewer's packet: what was asked, and what the case expects."""

from collections.abc import Iterator

from evalgate.features.review.views.packet import format_outline
from evalgate.model import canonical
from evalgate.model.case import Case, Expectation, ExpectedCall
from evalgate.model.messages import to_message_text


def format_question(case: Case) -> str:
    """Return what the user asks or wants, and then the case's setting, such as its tenant."""
    question = "\n".join(_list_questions(case)) or "(empty)"
    facts = {"tenant": case.tenant, "as of": case.as_of, "language": case.language} | case.scope
    setting = "; ".join(f"{name}: {value}" for name, value in facts.items() if value)
    return f"{question}\n({setting})" if setting else question


def format_references(case: Case) -> str:
    """Return the reference, the calls and the state that each turn expects, and then those of the case."""
    lines = []
    for number, turn in enumerate(case.turns, 1):
        expected = [turn.expect.reference_text, *_list_expected_actions(turn.expect)]
        lines += [f"Turn {number}: {line}" for line in expected if line]
    has_turn_lines = bool(lines)
    reference = case.expect.reference_text
    if reference:
        lines.append(f"Last reply: {reference}" if has_turn_lines else reference)
    for line in _list_expected_actions(case.expect):
        lines.append(f"Whole conversation: {line}" if has_turn_lines else line)
    return "\n".join(lines)


def _list_questions(case: Case) -> Iterator[str]:
    if case.input is not None or not case.simulated_user:
        yield format_outline(case.input)
    if case.simulated_user:
        yield f"The simulated user's goal: {case.simulated_user.goal}"
        if case.simulated_user.knows is not None:
            yield f"The user knows: {to_message_text(case.simulated_user.knows)}"


def _list_expected_actions(expect: Expectation) -> Iterator[str]:
    if expect.calls is not None:
        yield from [f"Expected call: {_format_call(call)}" for call in expect.calls] or ["Expected calls: none"]
    if expect.state is not None:
        yield f"Expected state: {canonical.to_text(expect.state)}"


def _format_call(call: ExpectedCall) -> str:
    parts = [call.name if call.arguments is None else f"{call.name} {canonical.to_text(call.arguments)}"]
    parts += [f"{name} must match {pattern}" for name, pattern in call.patterns.items()]
    if call.ignore:
        parts.append(f"not compared: {', '.join(call.ignore)}")
    return "; ".join(parts)
