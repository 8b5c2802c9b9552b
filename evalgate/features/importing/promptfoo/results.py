"""promptfoo's results: one row for each test, repeat, prompt and provider."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import Batch, Node
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.assertions import label
from evalgate.features.importing.promptfoo.cases import Test, add_cases, settings
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown
from evalgate.store.formats.peer_files import Neighbours

_ERRORED = 2
"""A `failureReason`. A row whose assertion failed has an `error` too."""


def read_results(
    batch: Batch, whole: Node, rows: Callable[[], Iterable[Node]], files: Neighbours, pair: int | None
) -> None:
    """Goes through `rows` twice: first for the tests, and then for the answers of one pair."""
    survey = _Survey(rows())
    if not survey.tests:
        raise whole.refuse("holds no results. Run `promptfoo eval -o results.json`, and import that.")
    batch.hide([settings(whole["config"].value), *survey.settings.values()])
    pair = _choose(batch, whole, survey, pair)
    batch.model = batch.redactor.message(survey.pairs[pair][0]) or None

    groups: dict[str, list[int]] = {}
    for number, (group, test) in sorted(survey.tests.items()):
        if (number, pair) in survey.seen or not (test.node["providers"].value or test.node["prompts"].value):
            groups.setdefault(group, []).append(number)
    tests = [survey.tests[numbers[0]][1] for numbers in groups.values()]
    places = {
        number: {"case": case, "trial": trial}
        for case, numbers in zip(add_cases(batch, tests, files), groups.values(), strict=True)
        for trial, number in enumerate(numbers, 1)
    }
    for row in rows():
        if row["promptIdx"].read(int) == pair:
            line = places.pop(row["testIdx"].read(int)) | _answer(batch, row)
            batch.add_output(row, line, failed=row["success"].value is False and "error" not in line)
    for place in places.values():
        batch.add_output(whole, place | {"error": "promptfoo has no result for this prompt and provider"})

    if not any(test.node["options"]["repeat"].value for test in tests):
        batch.trials = max(whole["runtimeOptions"]["repeat"].read(int), 1)
    _note_gaps(batch, whole, survey)
    if any(test.node["options"][key].value for test in tests for key in ("transform", "postprocess")):
        batch.notices.append(
            "Some answers are as `options.transform` left them, and their checks expect that form of any system."
        )


class _Survey:
    """All that the rows say, less their answers."""

    def __init__(self, rows: Iterable[Node]) -> None:
        self.tests: dict[int, tuple[str, Test]] = {}
        """By `testIdx`: the group of repeats that it is in, and the test."""
        self.pairs: dict[int, tuple[str, str]] = {}
        self.seen: set[tuple[int, int]] = set()
        self.settings: dict[str, Any] = {}
        for row in rows:
            self._add(row)

    def _add(self, row: Node) -> None:
        if row["testCase"].value is None or row["testIdx"].value is None:
            raise row.refuse("has no `testCase` or `testIdx`. Write the results with `promptfoo eval -o results.json`.")
        number, pair = row["testIdx"].read(int), row["promptIdx"].read(int)
        if (number, pair) in self.seen:
            raise row.refuse(f"test {number} has a result already. Keep one evaluation in a file.")
        self.seen.add((number, pair))
        provider = row["provider"]["label"].read(str) or row["provider"]["id"].read(str)
        self.pairs.setdefault(pair, (provider, row["prompt"]["label"].read(str)))
        for found in settings([{"provider": row["provider"].value}, row["testCase"].value]):
            self.settings[str(found)] = found
        if number not in self.tests:
            node = row["testCase"]
            # A row's own `vars` have their files read in, and may have gained keys that differ in every run.
            filled = row["vars"].read(dict)
            variables = {key: filled.get(key, value) for key, value in node["vars"].read(dict).items()}
            kept = {key: value for key, value in node.read(dict).items() if key != "providerOutput"}
            node = Node(replace(node.entry, value=None), kept, node.path)
            test = Test(node, Node(node.entry, variables, node.path).plain())
            self.tests[number] = row["repeatGroupId"].read(str) or str(number), test


def _choose(batch: Batch, whole: Node, survey: _Survey, pair: int | None) -> int:
    if pair is None and len(survey.pairs) == 1:
        return next(iter(survey.pairs))
    if pair in survey.pairs:
        return pair
    problem = "holds several systems, and a run is of one" if pair is None else f"has no pair {pair}"
    choices = (
        f"--pair {number} is {excerpt(provider, 60)} with the prompt “{excerpt(prompt, 60)}”"
        for number, names in sorted(survey.pairs.items())
        for provider, prompt in [map(batch.redactor.message, names)]
    )
    raise InputError(Fault(f"{problem}. Choose a prompt and provider with --pair.", shown(whole.entry.file)), *choices)


def _answer(batch: Batch, row: Node) -> dict[str, Any]:
    response = row["response"]
    output = response["output"].value
    ungraded = row["error"].value and not row["gradingResult"].value and not row["failureReason"].value
    if row["failureReason"].value == _ERRORED or response["error"].value or ungraded or output is None:
        error = row["error"].value or response["error"].value or "promptfoo recorded no output"
        return {"error": javascript.stringify(error)}
    recorded: dict[str, str] = {}
    for result in row["gradingResult"]["componentResults"]:
        if (assertion := result["assertion"]).read(dict) and assertion["weight"].value != 0:
            name = label(batch.redactor.value(assertion.value))
            if recorded.get(name) != "fail":
                recorded[name] = "pass" if result["pass"].value is True else "fail"
    return {
        "output": javascript.stringify(output),
        "latency_ms": None if response["cached"].value else row["latencyMs"].value,
        "cost": row["cost"].value,
        "meta": {"recorded": recorded} if recorded else None,
    }


def _note_gaps(batch: Batch, whole: Node, survey: _Survey) -> None:
    """promptfoo does not say that it was interrupted, but it numbers its tests, and a .json lists them."""
    listed = whole["config"]["tests"].value
    found = len({group for group, _ in survey.tests.values()})
    missing = max(max(survey.tests) + 1 - len(survey.tests), len(listed) - found if isinstance(listed, list) else 0)
    if missing > 0:
        batch.planned = len(batch.cases) + missing
        batch.notices.append("Some tests have no result: promptfoo was interrupted, or ran only a part.")
