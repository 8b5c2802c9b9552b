"""Reads the tests of a promptfoo config as cases, its prompts and providers as systems, and any stored answers.

It follows promptfoo's steps: load the tests from the files that the config names, merge `defaultTest` into each, and
expand variables that list several values. No code is run, so whatever needs code is refused or becomes a placeholder
check that cannot pass.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.cases import (
    AnswerCollector,
    add_cases,
    find_sensitive_settings,
)
from evalgate.features.importing.promptfoo.conversations import find_tool_calls, uses_conversation
from evalgate.features.importing.promptfoo.csv_rows import parse_test_row
from evalgate.features.importing.promptfoo.notices import list_config_notices
from evalgate.features.importing.promptfoo.prompts import read_prompts
from evalgate.features.importing.promptfoo.providers import read_providers
from evalgate.features.importing.promptfoo.systems import add_systems
from evalgate.features.importing.promptfoo.templates import FILE_PREFIX, PACKAGE_PREFIX
from evalgate.features.importing.promptfoo.variables import PromptfooTest, fill_variables, move_affixes_to_variables
from evalgate.features.importing.untranslatable import RUNS_CODE, Rules, placeholder_rules
from evalgate.model import limits
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.store.formats.other_tools import (
    ReferencedFileFinder,
    read_document,
    read_jsonl_objects,
    read_untrimmed_csv,
)
from evalgate.store.formats.text_file import read_text

_DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")
_TEST_FILE_SUFFIXES = (*_DOCUMENT_SUFFIXES, ".jsonl", ".csv")
_NON_TEXT_SUFFIXES = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".py", ".rb", ".pdf")
_TEST_KEYS = (
    "description",
    "vars",
    "assert",
    "threshold",
    "metadata",
    "options",
    "providerOutput",
    "assertScoringFunction",
    "provider",
    "providers",
    "prompts",
)
_USE_RESULTS = "Run `promptfoo eval -o results.json`, and import that."


def read_config(batch: ImportBatch, config: Node, files: ReferencedFileFinder) -> None:
    """Add the config's tests to the batch as cases. `files` finds the local files that the config may refer to.

    Raises InputError if the config has no tests, or has some that only promptfoo can generate.
    """
    if config["redteam"].value:
        raise config["redteam"].error(f"only promptfoo can make tests of this. {_USE_RESULTS}")
    if config["assert"].value:
        raise config["assert"].error("belongs to no test here. Indent it under a test, or under `defaultTest`.")
    merged_tests = _merge_all_tests(config, files)
    if not merged_tests:
        raise config.error("holds no tests. List them under `tests`, or name a file of results.")
    providers = read_providers(config, files)
    prompts = read_prompts(config["prompts"].value, files)
    provider_settings = [{"config": provider.config, "env": provider.environment} for provider in providers]
    batch.mask_secrets_in(
        find_sensitive_settings([config.value, provider_settings, *(test.value for test in merged_tests)])
    )

    config_placeholders = placeholder_rules("extensions", RUNS_CODE) if config["extensions"].value else []
    tests: list[PromptfooTest] = []
    for merged_test in merged_tests:
        tests += _expand_variables(merged_test, files, config_placeholders)
    templates = [prompt.text for prompt in prompts]
    tests = fill_variables(move_affixes_to_variables(tests), templates)
    places = add_cases(batch, tests, providers, files, prompt_has_history=any(map(uses_conversation, templates)))
    cases = [batch.cases[place.case] for place in places]
    add_systems(batch, prompts, providers, list(zip(tests, cases, strict=True)))
    for notice in list_config_notices(config, tests):
        batch.add_notice(notice)

    answers = AnswerCollector(batch)
    for place, test in zip(places, tests, strict=True):
        stored_answer = test.node["providerOutput"].read_json()
        if stored_answer not in (None, ""):
            answer = {
                "output": javascript.stringify(stored_answer),
                "tool_calls": find_tool_calls(stored_answer) or None,
            }
            answers.add(test.node, place, 1, answer)
    answers.finish(config)


def _merge_all_tests(config: Node, files: ReferencedFileFinder) -> list[Node]:
    """Return the config's tests and then those of its scenarios, each with the defaults merged in."""
    default_test = _follow_file_reference(config["defaultTest"], files)
    _reject_misplaced_keys(default_test)
    tests = [_merge_defaults(test, default_test, config, files) for test in _load_tests(config["tests"], files)]
    for scenario in _load_tests(config["scenarios"], files):
        scenario_tests = list(_load_tests(scenario["tests"], files)) or [scenario.detach({})]
        variants = list(_load_tests(scenario["config"], files))
        if not variants:
            raise scenario.error("has no `config`, so none of its tests would run. Add one.")
        if len(variants) * len(scenario_tests) > limits.COMBINATIONS:
            raise scenario.error(f"expands past the limit of {limits.COMBINATIONS} cases. Split the scenario.")
        for variant in variants:
            defaults = _merge_defaults(variant, default_test, config, files)
            tests += [_merge_defaults(test, defaults, config, files) for test in scenario_tests]
    return tests


def _load_tests(tests: Node, files: ReferencedFileFinder) -> Iterator[Node]:
    """Yield each test under `tests`, which is one item or a list. An item is a test, or names files of tests."""
    items = tests if isinstance(tests.value, list) or tests.value is None else [tests]
    for item in items:
        if isinstance(item.value, str):
            for path in _find_files(item, files, _TEST_FILE_SUFFIXES):
                tests_in_file = _read_test_file(path)
                if not tests_in_file:
                    raise item.error(f"{path.name} holds no tests. Add some, or remove it here.")
                yield from tests_in_file
        elif "path" in item.read(dict):
            raise item.error(f"these tests are made by code, which evalgate never runs. {_USE_RESULTS}")
        else:
            yield item


def _read_test_file(path: Path) -> list[Node]:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        return [parse_test_row(row) for row in read_untrimmed_csv(path)]
    if suffix == ".jsonl":
        return [Node.from_entry(row) for row in read_jsonl_objects(path)]
    document = Node.from_entry(read_document(path))
    return [document] if isinstance(document.value, dict) else list(document)


def _follow_file_reference(node: Node, files: ReferencedFileFinder) -> Node:
    """Return the YAML or JSON document that the node names if it is a string, and otherwise the node itself."""
    if not isinstance(node.value, str):
        return node
    path = _find_files(node, files, _DOCUMENT_SUFFIXES)[0]
    return Node.from_entry(read_document(path))


def _find_files(reference: Node, files: ReferencedFileFinder, suffixes: tuple[str, ...]) -> list[Path]:
    """Return the files that a path or glob pattern names. Raise unless all are local and have one of the suffixes."""
    pattern = reference.read(str).removeprefix(FILE_PREFIX)
    unsupported = f"only local {', '.join(suffixes)} files are read here, and no code is run. {_USE_RESULTS}"
    if "://" in pattern or not pattern.lower().endswith((*suffixes, "*")):
        raise reference.error(unsupported)
    try:
        paths = files.find(pattern)
    except InputError as error:
        raise reference.error(str(error)) from None
    if any(path.suffix.lower() not in suffixes for path in paths):
        raise reference.error(unsupported)
    return paths


def _reject_misplaced_keys(test: Node) -> None:
    """Raise if a test has an unknown key, or an `assert` that is indented too far.

    promptfoo ignores a misspelt or misplaced `assert`, and the test then passes.
    """
    for key in test.read(dict):
        if key not in _TEST_KEYS:
            raise test[key].error(f"unknown key. {suggest_known_word(key, _TEST_KEYS)}")
    for key in ("vars", "metadata", "options"):
        section = test[key]
        if isinstance(section.value, dict) and isinstance(section["assert"].value, list):
            raise section["assert"].error(f"is indented under `{key}`, where it checks nothing. Move it out.")


def _merge_defaults(test: Node, default_test: Node, config: Node, files: ReferencedFileFinder) -> Node:
    """Return the test with `defaultTest` merged in, and with its references to variables and assertions followed."""
    _reject_misplaced_keys(test)
    inherits_assertions = test["options"]["disableDefaultAsserts"].value is not True
    inherited_assertions = list(default_test["assert"]) if inherits_assertions else []
    merged = {}
    for key in _TEST_KEYS:
        if test[key].value is not None:
            merged[key] = test[key].value
        elif default_test[key].value is not None:
            merged[key] = default_test[key].value
    for key in ("description", "providerOutput"):  # These are never inherited.
        merged[key] = test[key].value
    for key in ("metadata", "options"):
        merged[key] = default_test[key].read(dict) | test[key].read(dict)
    merged["vars"] = _read_variables(default_test["vars"], files) | _read_variables(test["vars"], files)
    merged["assert"] = [_resolve_assertion(node, config) for node in (*inherited_assertions, *test["assert"])]
    return Node(test.entry, merged, test.path)


def _read_variables(written: Node, files: ReferencedFileFinder) -> dict[str, Any]:
    """Return a test's `vars`, which may be the path of a file of them, or a list of such paths."""
    if not isinstance(written.value, str | list):
        return written.read_json_object()
    variables: dict[str, Any] = {}
    for reference in written if isinstance(written.value, list) else [written]:
        # promptfoo looks for a bare path beside the file that holds the test, and for `file://` beside the config.
        beside_test = replace(files, base=reference.entry.file.parent)
        finder = beside_test
        if reference.read(str).startswith(FILE_PREFIX):
            with suppress(InputError):
                _find_files(reference, files, _DOCUMENT_SUFFIXES)
                finder = files
        for path in _find_files(reference, finder, _DOCUMENT_SUFFIXES):
            variables |= Node.from_entry(read_document(path)).read_json_object()
    return variables


def _resolve_assertion(assertion: Node, config: Node) -> dict[str, Any]:
    """Return the assertion, with a `$ref` into the config itself replaced by what it points to.

    Any other `$ref` leaves an assertion with no type, which is not imported.
    """
    pointer = assertion["$ref"].read(str)
    if pointer.startswith("#/"):
        target = config
        for key in pointer.split("/")[1:]:
            target = target[key]
        if not target.value:
            raise assertion["$ref"].error("points to nothing in this config. Check the name.")
        overrides = {key: value for key, value in assertion.read(dict).items() if key != "$ref"}
        return target.read(dict) | overrides
    if assertion["type"].value == "assert-set":
        return assertion.read(dict) | {"assert": [_resolve_assertion(node, config) for node in assertion["assert"]]}
    return assertion.read(dict)


def _expand_variables(test: Node, files: ReferencedFileFinder, config_placeholders: Rules) -> Iterator[PromptfooTest]:
    """Yield one test for each combination of the variables' values, with `file://` values read in."""
    variables = test["vars"].read(dict)
    options = test["options"]
    may_expand = not options["disableVarExpansion"].value
    choices = [value if may_expand and _is_list_of_choices(value) else [value] for value in variables.values()]
    if math.prod(map(len, choices)) > limits.COMBINATIONS:
        raise test["vars"].error(f"expands past the limit of {limits.COMBINATIONS} cases. Split the test.")
    transform = options["transform"].value or options["postprocess"].value

    for combination in product(*choices):
        values = dict(zip(variables, combination, strict=True))
        placeholders = list(config_placeholders)
        if options["transformVars"].value:
            placeholders += placeholder_rules("options.transformVars", RUNS_CODE)
        for name, value in values.items():
            if isinstance(value, str) and value.startswith((FILE_PREFIX, PACKAGE_PREFIX)):
                try:
                    values[name] = _read_variable_file(value, files)
                except InputError as error:
                    first_sentence = error.faults[0].message.partition(". ")[0]
                    placeholders += placeholder_rules(f"vars.{name}", first_sentence)
        yield PromptfooTest(test, values, placeholders, transform)


def _is_list_of_choices(value: Any) -> bool:
    """Return whether promptfoo makes a test of each item of this value, as it does if the first item is a string."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _read_variable_file(reference: str, files: ReferencedFileFinder) -> str:
    """Return the text that promptfoo gives to a `file://` variable. A YAML file is given as JSON."""
    if not reference.startswith(FILE_PREFIX) or reference.lower().endswith(_NON_TEXT_SUFFIXES) or "*" in reference:
        raise InputError("it is not one file of text")
    [path] = files.find(reference.removeprefix(FILE_PREFIX))
    if path.suffix.lower() in (".yaml", ".yml"):
        return javascript.stringify(Node.from_entry(read_document(path)).read_json())
    return read_text(path).strip()
