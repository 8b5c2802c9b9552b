"""Plants faults in what an agent did, and leaves its words alone: in its tool calls, and in its end state.

Where a case says which calls or which state it expects, only those are changed. Another lookup on the way, or other
words in a free-text argument, would be no fault. Each function yields its mutants in random order.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from evalgate.checks.answer import Answer, walk_leaves
from evalgate.checks.calls.arguments import name_argument, to_comparable_json
from evalgate.checks.calls.reporting import format_call, format_differing_values, format_tool
from evalgate.checks.field_comparison import is_number
from evalgate.checks.probing.editing import Editor, Mutant, replace_at, shuffled
from evalgate.checks.probing.rewriting import replace_call, write_call
from evalgate.model.case import ExpectedCall
from evalgate.model.messages import Call
from evalgate.model.output import Output
from evalgate.model.record import KeyPath, format_key_path


def change_argument(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one argument of one call has another value of the same type."""
    for call, expected in shuffled(_list_targets(editor.answer), random):
        if not isinstance(call.arguments, dict):
            continue
        for path, value in shuffled(_list_values(call.arguments, expected.arguments if expected else None), random):
            if expected and _is_left_open(path, expected):
                continue
            new_value = _make_other_value(value)
            changed = replace(call, arguments=replace_at(call.arguments, path, new_value))
            change = f"in the call of {format_tool(call.name)}, {_describe_change(path, value, new_value)}"
            yield _build_mutant(editor.answer, call, [changed], change)


def drop_call(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one call is not made."""
    for call, _ in shuffled(_list_targets(editor.answer), random):
        change = f"dropped the call of {format_call(call.name, call.arguments)}"
        yield _build_mutant(editor.answer, call, [], change)


def repeat_call(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one call is made twice."""
    for call, _ in shuffled(_list_targets(editor.answer), random):
        change = f"repeated the call of {format_call(call.name, call.arguments)}"
        yield _build_mutant(editor.answer, call, [call, call], change)


def change_state(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one value of the end state is another."""
    output = editor.answer.output
    if not isinstance(output.state, dict):
        return
    for path, value in shuffled(_list_values(output.state, editor.answer.case.expect.state), random):
        new_value = _make_other_value(value)
        state = replace_at(output.state, path, new_value)
        change = f"in the state, {_describe_change(path, value, new_value)}"
        yield Mutant(state, change, Output.from_written(output.dump_written_keys() | {"state": state}))


def _list_targets(answer: Answer) -> list[tuple[Call, ExpectedCall | None]]:
    """Return the calls that may be changed, each with the expected call that it answers for, if the case has any."""
    calls = [call for call in answer.transcript.calls or () if not call.is_error and not call.unparseable]
    expectations = [(None, answer.case.expect), *enumerate((turn.expect for turn in answer.case.turns), start=1)]
    if all(expect.calls is None for _, expect in expectations):
        return [(call, None) for call in calls]
    targets: list[tuple[Call, ExpectedCall | None]] = []
    for turn, expect in expectations:
        for expected in expect.calls or ():
            fitting = [call for call in calls if turn in (None, call.turn) and _fits(call, expected)]
            if fitting:  # An earlier one may be an attempt that failed.
                targets.append((fitting[-1], expected))
    return targets


def _fits(call: Call, expected: ExpectedCall) -> bool:
    """Return whether a call has each of the expected call's values, whatever else it has."""
    if call.name != expected.name:
        return False
    found = dict(walk_leaves(call.arguments))
    return all(
        _is_left_open(path, expected) or to_comparable_json(found.get(path)) == to_comparable_json(value)
        for path, value in walk_leaves(expected.arguments or {})
    )


def _is_left_open(path: KeyPath, expected: ExpectedCall) -> bool:
    """Return whether the case allows more than one value for the argument at a path."""
    names = {name_argument(path[:length]) for length in range(1, len(path) + 1)}
    return expected.arguments is None or not names.isdisjoint([*expected.ignore, *expected.patterns])


def _list_values(data: dict[str, Any], expected: dict[str, Any] | None) -> list[tuple[KeyPath, Any]]:
    """Return the path and the value of each text, number and boolean, or of those that `expected` has too."""
    values = [(path, value) for path, value in walk_leaves(data) if isinstance(value, str | int | float)]
    if expected is None:
        return values
    expected_names = {name_argument(path) for path, _ in walk_leaves(expected)}
    return [(path, value) for path, value in values if name_argument(path) in expected_names]


def _make_other_value(value: Any) -> Any:
    """Return a value of the same type that no tolerance should excuse. An id keeps its form, as `A1` to `A2`."""
    if is_number(value):
        return value * 10 if 0 < abs(value) < 1e300 else 100
    if isinstance(value, bool):
        return not value
    if value[-1:].isdecimal():
        return f"{value[:-1]}{(int(value[-1]) + 1) % 10}"
    return f"{value}x"


def _describe_change(path: KeyPath, old: Any, new: Any) -> str:
    old_text, new_text = format_differing_values(old, new)
    return f"`{format_key_path(path)}` {old_text} → {new_text}"


def _build_mutant(answer: Answer, old: Call, new: list[Call], change: str) -> Mutant:
    """Return the mutant in which any number of calls stand in the place of one."""
    return Mutant([write_call(call) for call in new], change, replace_call(answer, old, new))
