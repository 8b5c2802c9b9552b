"""Reads the results of `promptfoo eval` as cases and answers.

The results have one row for each test, repeat, prompt and provider. `testIdx` numbers the tests, counting each repeat.
`promptIdx` numbers the pairs of a prompt and a provider. An evalgate run is of one system, so only one pair is
imported. The repeats of a test become the trials (attempts) of one case.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.assertions import label_assertion
from evalgate.features.importing.promptfoo.cases import (
    AnswerCollector,
    CasePlace,
    add_cases,
    find_sensitive_settings,
)
from evalgate.features.importing.promptfoo.conversations import CONVERSATION_VARIABLE, read_activity, uses_conversation
from evalgate.features.importing.promptfoo.providers import read_providers
from evalgate.features.importing.promptfoo.templates import resolve_variables
from evalgate.features.importing.promptfoo.variables import PromptfooTest, move_affixes_to_variables
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.other_tools import ReferencedFileFinder

_FAILURE_REASON_ERROR = 2
"""The `failureReason` of a call that broke. `error` cannot tell, since a row whose assertion failed has one too."""
_NAME_EXCERPT_LENGTH = 60


class _Pair(NamedTuple):
    """The names of a provider and a prompt that were evaluated together."""

    provider: str
    prompt: str


class _ResultsIndex:
    """The tests, pairs and settings that the rows mention, without the rows' answers."""

    def __init__(self, rows: Iterable[Node]) -> None:
        self.tests: dict[int, PromptfooTest] = {}
        """Each test, by its `testIdx`."""
        self.repeat_groups: dict[int, str] = {}
        """For each `testIdx`, an id that it shares with the other repeats of the same test."""
        self.pairs: dict[int, _Pair] = {}
        """Each pair, by its `promptIdx`."""
        self.pairs_with_history: set[int] = set()
        """The pairs whose prompt reads the conversation so far."""
        self.answered: set[tuple[int, int]] = set()
        """The `testIdx` and `promptIdx` of every row."""
        self.sensitive_settings: dict[str, Any] = {}
        """The settings that may contain secrets, keyed by their own text so that each is kept once."""
        for row in rows:
            self._add_row(row)

    def group_repeats(self, pair: int) -> list[list[int]]:
        """Return the numbers of the tests that apply to the pair, with the repeats of one test in one list."""
        groups: dict[str, list[int]] = {}
        for number, test in sorted(self.tests.items()):
            is_for_all_pairs = not (test.node["providers"].value or test.node["prompts"].value)
            if is_for_all_pairs or (number, pair) in self.answered:
                groups.setdefault(self.repeat_groups[number], []).append(number)
        return list(groups.values())

    def _add_row(self, row: Node) -> None:
        if row["testCase"].value is None or row["testIdx"].value is None:
            raise row.error("has no `testCase` or `testIdx`. Write the results with `promptfoo eval -o results.json`.")
        number = row["testIdx"].read(int)
        pair = row["promptIdx"].read(int)
        if (number, pair) in self.answered:
            raise row.error(f"test {number} has a result already. Keep one evaluation in a file.")
        self.answered.add((number, pair))
        provider = row["provider"]["label"].read(str) or row["provider"]["id"].read(str)
        self.pairs.setdefault(pair, _Pair(provider, row["prompt"]["label"].read(str)))
        if CONVERSATION_VARIABLE in row["vars"].read(dict) or uses_conversation(self.pairs[pair].prompt):
            self.pairs_with_history.add(pair)
        for setting in find_sensitive_settings([{"provider": row["provider"].value}, row["testCase"].value]):
            self.sensitive_settings[str(setting)] = setting
        if number not in self.tests:
            self.tests[number] = _read_test(row)
            self.repeat_groups[number] = row["repeatGroupId"].read(str) or str(number)


def read_results(
    batch: ImportBatch,
    document: Node,
    read_rows: Callable[[], Iterable[Node]],
    files: ReferencedFileFinder,
    pair: int | None,
) -> None:
    """Add the cases and the answers of one pair to the batch. `pair` may be None if the results have only one.

    `document` is the whole results file, which is empty for JSONL. `read_rows` is called twice, first for the tests and
    then for the answers, so that the answers need not be held in memory. Raises InputError if the file holds no
    results.
    """
    index = _ResultsIndex(read_rows())
    if not index.tests:
        raise document.error("holds no results. Run `promptfoo eval -o results.json`, and import that.")
    batch.mask_secrets_in([find_sensitive_settings(document["config"].value), *index.sensitive_settings.values()])
    pair = _choose_pair(batch, document, index, pair)
    batch.model = batch.redactor.redact_message(index.pairs[pair].provider) or None

    repeat_groups = index.group_repeats(pair)
    tests = move_affixes_to_variables([index.tests[numbers[0]] for numbers in repeat_groups])
    tests = [replace(test, variables=resolve_variables(test.variables)[0]) for test in tests]
    providers = read_providers(document["config"], files)
    places = add_cases(batch, tests, providers, files, prompt_has_history=pair in index.pairs_with_history)
    unanswered: dict[int, tuple[CasePlace, int]] = {}
    for place, numbers in zip(places, repeat_groups, strict=True):
        for trial, number in enumerate(numbers, 1):
            unanswered[number] = (place, trial)

    answers = AnswerCollector(batch)
    for row in read_rows():
        if row["promptIdx"].read(int) == pair:
            place, trial = unanswered.pop(row["testIdx"].read(int))
            answers.add(row, place, trial, _read_answer(batch, row), failed=row["success"].value is False)
    for place, trial in unanswered.values():
        answers.add(document, place, trial, {"error": "promptfoo has no result for this prompt and provider"})
    answers.finish(document)

    if not _any_test_has_option(tests, "repeat"):
        batch.trials = max(document["runtimeOptions"]["repeat"].read(int), 1)
    _mark_if_incomplete(batch, document, index)
    if _any_test_has_option(tests, "transform", "postprocess"):
        batch.notices.append(
            "Some answers are as `options.transform` left them, and their checks expect that form of any system."
        )


def _read_test(row: Node) -> PromptfooTest:
    """Return the row's test, without any stored answer."""
    test = row["testCase"]
    # The row's own `vars` have their files read in, but may have gained keys that differ in every run.
    resolved = row["vars"].read(dict)
    variables = {key: resolved.get(key, value) for key, value in test["vars"].read(dict).items()}
    without_answer = {key: value for key, value in test.read(dict).items() if key != "providerOutput"}
    return PromptfooTest(test.detach(without_answer), test.detach(variables).read_json())


def _any_test_has_option(tests: list[PromptfooTest], *options: str) -> bool:
    return any(test.node["options"][option].value for test in tests for option in options)


def _choose_pair(batch: ImportBatch, document: Node, index: _ResultsIndex, requested: int | None) -> int:
    """Return the requested pair, or the only one. Otherwise raise an error that lists the choices."""
    if requested is None and len(index.pairs) == 1:
        return next(iter(index.pairs))
    if requested in index.pairs:
        return requested
    problem = (
        "holds the answers of several systems, and a run can have only one"
        if requested is None
        else f"has no pair {requested}"
    )
    choices = []
    for number, pair in sorted(index.pairs.items()):
        provider = excerpt(batch.redactor.redact_message(pair.provider), _NAME_EXCERPT_LENGTH)
        prompt = excerpt(batch.redactor.redact_message(pair.prompt), _NAME_EXCERPT_LENGTH)
        choices.append(f"--pair {number} is {provider} with the prompt “{prompt}”")
    message = f"{problem}. Choose a prompt and provider with --pair."
    raise InputError(InputProblem(message, display_path(document.entry.file)), *choices)


def _read_answer(batch: ImportBatch, row: Node) -> dict[str, Any]:
    """Return the fields of the row's output record: the answer with promptfoo's own grades, or an error."""
    response = row["response"]
    answer = response["output"].value
    broke_before_grading = row["error"].value and not row["gradingResult"].value and not row["failureReason"].value
    call_broke = row["failureReason"].value == _FAILURE_REASON_ERROR or response["error"].value
    if call_broke or broke_before_grading or answer is None:
        error = row["error"].value or response["error"].value or "promptfoo recorded no output"
        return {"error": javascript.stringify(error)}
    grades = _read_grades(batch, row)
    return {
        "output": javascript.stringify(answer),
        **read_activity(response),
        "latency_ms": None if response["cached"].value else row["latencyMs"].value,
        "cost": row["cost"].value,
        "meta": {"recorded": grades} if grades else None,
    }


def _read_grades(batch: ImportBatch, row: Node) -> dict[str, str]:
    """Return promptfoo's "pass" or "fail" by the label of each assertion. If two share a label, a failure wins."""
    grades: dict[str, str] = {}
    for result in row["gradingResult"]["componentResults"]:
        assertion = result["assertion"]
        if not assertion.read(dict) or assertion["weight"].value == 0:
            continue
        label = label_assertion(batch.redactor.redact_value(assertion.value))
        if grades.get(label) != "fail":
            grades[label] = "pass" if result["pass"].value is True else "fail"
    return grades


def _mark_if_incomplete(batch: ImportBatch, document: Node, index: _ResultsIndex) -> None:
    """Mark the batch as partial, with a notice, if some tests have no result.

    promptfoo does not record that it was interrupted. But it numbers its tests, and a .json file also lists them.
    """
    missing = max(index.tests) + 1 - len(index.tests)
    configured_tests = document["config"]["tests"].value
    if isinstance(configured_tests, list):
        distinct_tests = len(set(index.repeat_groups.values()))
        missing = max(missing, len(configured_tests) - distinct_tests)
    if missing > 0:
        batch.planned_cases = len(batch.cases) + missing
        batch.notices.append("Some tests have no result: promptfoo was interrupted, or ran only a part.")
