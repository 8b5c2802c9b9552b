"""Words a notice for each setting of promptfoo that an import leaves out, or that means something else in evalgate."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.providers import Provider
from evalgate.features.importing.promptfoo.variables import AFFIX_VARIABLES, PromptfooTest

_READ_CONFIG_KEYS = ("tests", "scenarios", "defaultTest", "prompts", "providers", "targets", "env", "extensions")
_HARMLESS_CONFIG_KEYS = ("description", "$schema", "assertionTemplates", "outputPath", "sharing", "writeLatestResults")
"""These have no bearing on what a test asks, or on whether it passes."""
_READ_OPTIONS = (
    *AFFIX_VARIABLES,
    "storeOutputAs",
    "transform",
    "postprocess",
    "transformVars",
    "factuality",
    "disableVarExpansion",
    "disableDefaultAsserts",
    "disableConversationVar",
)
_GRADER_KEYS = ("provider", "rubricPrompt")


def list_config_notices(config: Node, tests: Sequence[PromptfooTest]) -> Iterator[str]:
    """Yield the notices about a config's own keys, and about those of its tests that only affect a live call."""
    left_out = [key for key in config.read(dict) if key not in (*_READ_CONFIG_KEYS, *_HARMLESS_CONFIG_KEYS)]
    options = {key for test in tests for key in test.node["options"].read(dict)}
    left_out += [f"options.{key}" for key in sorted(options - {*_READ_OPTIONS, *_GRADER_KEYS})]
    if left_out:
        yield f"These settings are left out: {', '.join(left_out)}."
    for key in ("provider", "providers", "prompts"):
        if any(test.node[key].value for test in tests):
            yield f"Some tests have their own `{key}`, which is left out: every case is sent to the same system."


def list_test_notices(tests: Sequence[PromptfooTest], providers: Sequence[Provider]) -> Iterator[str]:
    """Yield the notices that apply both to a config and to results."""
    assertions = [assertion for test in tests for assertion in _walk_assertions(test.node["assert"].value)]
    options = [test.node["options"].read(dict) for test in tests]
    if any(assertion.get("weight") == 0 for assertion in assertions):
        yield "Assertions of weight 0 are left out: they cannot fail in promptfoo either."
    if any(assertion.get("metric") for assertion in assertions):
        yield "The assertions' `metric` names are left out."
    if any(str(assertion.get("type")).removeprefix("not-").startswith("similar") for assertion in assertions):
        yield "`similar` asks a judge or a person whether the meaning is the same. Its threshold is left out."
    for key in _GRADER_KEYS:
        if any(settings.get(key) for settings in (*assertions, *options)):
            yield f"The grader's `{key}` is left out: the ruleset's `judge` reads every rubric, with its own prompt."
    if any(provider.has_transform for provider in providers):
        yield "A provider's `transform` is code, and is not run. The checks expect answers in the form that it gives."
    if any(settings.get("storeOutputAs") for settings in options):
        yield "`storeOutputAs` is left out: no case is given the answer to another."
    for option, variable in AFFIX_VARIABLES.items():
        if any(variable in test.variables for test in tests):
            yield f"The tests differ in their `{option}`, so each case has its own as `{variable}` in its `input`."
        elif any(settings.get(option) for settings in options):
            yield f"The tests' `{option}` belongs to the prompt. No case has it: only an imported system file does."


def _walk_assertions(assertions: Any) -> Iterator[dict[str, Any]]:
    """Yield each assertion of a list, and those of the sets in it."""
    for assertion in assertions if isinstance(assertions, list) else []:
        if isinstance(assertion, dict):
            yield assertion
            yield from _walk_assertions(assertion.get("assert"))
