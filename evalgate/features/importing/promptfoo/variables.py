"""Does to the variables of promptfoo's tests what promptfoo does before it fills in a prompt.

A variable may name another, an earlier test's answer may be stored as a variable, and a test may add a prefix or a
suffix to its prompt. What cannot be reproduced becomes a placeholder check that cannot pass.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.templates import resolve_variables
from evalgate.features.importing.untranslatable import Rules, placeholder_rules

AFFIX_VARIABLES = {"prefix": "__prefix", "suffix": "__suffix"}
"""The options that add text around a prompt, each with the key that it gets in a case's input if tests differ in it."""


@dataclass(frozen=True)
class PromptfooTest:
    """One promptfoo test, with the defaults merged in and one value for each variable."""

    node: Node
    variables: dict[str, Any]
    placeholders: Rules = field(default_factory=list)
    """Checks that cannot pass, which stand for other parts of the test that could not be imported."""
    transform: Any = None
    """The JavaScript that rewrites its answer before the assertions read it, unless that has been done already."""


def fill_variables(tests: Sequence[PromptfooTest], prompts: Sequence[str]) -> list[PromptfooTest]:
    """Return the tests with each variable that names another filled in. `prompts` are the templates of the prompts."""
    filled = []
    stored_names: list[str] = []
    for test in tests:
        # A stored answer takes the place of a variable of that name, so the one that is written must not be used.
        known = {name: value for name, value in test.variables.items() if name not in stored_names}
        resolved, reasons = resolve_variables(known)
        placeholders = list(test.placeholders)
        for name in stored_names:
            if any(
                _uses_variable(text, name) for text in (*prompts, str(test.variables), str(test.node["assert"].value))
            ):
                reason = "it reads an earlier test's answer, and each case runs alone. Write the two as `turns`"
                placeholders += placeholder_rules(f"storeOutputAs: {name}", reason)
        for name, reason in reasons.items():
            if not any(_uses_variable(test.variables[name], stored) for stored in stored_names):
                placeholders += placeholder_rules(f"vars.{name}", reason)
        filled.append(replace(test, variables=test.variables | resolved, placeholders=placeholders))
        stored_name = test.node["options"]["storeOutputAs"].read(str)
        if stored_name and stored_name not in stored_names:
            stored_names.append(stored_name)
    return filled


def move_affixes_to_variables(tests: Sequence[PromptfooTest]) -> list[PromptfooTest]:
    """Return the tests with their `prefix` and `suffix` as variables, where not all tests have the same."""
    moved = list(tests)
    for option, variable in AFFIX_VARIABLES.items():
        texts = [test.node["options"][option].read(str) for test in tests]
        if len(set(texts)) > 1:
            pairs = zip(moved, texts, strict=True)
            moved = [replace(test, variables=test.variables | {variable: text}) for test, text in pairs]
    return moved


def _uses_variable(template: str, name: str) -> bool:
    return re.search(rf"\{{[{{%][^{{}}]*\b{re.escape(name)}\b", template) is not None
