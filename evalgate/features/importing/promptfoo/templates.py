"""Fills in the simplest of promptfoo's Nunjucks templates: those that name a variable, perhaps with a plain filter.

No template engine is run, since a template can run code. Anything else raises Untranslatable.
"""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.untranslatable import Untranslatable
from evalgate.model import limits

FILE_PREFIX = "file://"
"""Starts a value that promptfoo reads from a file."""
PACKAGE_PREFIX = "package:"
"""Starts a value that promptfoo gets by running an npm package."""

VARIABLE_TEMPLATE = re.compile(
    r"\{\{\s*(?P<name>[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)\s*(?:\|\s*(?P<filter>lower|upper|trim|safe|dump)\s*)?\}\}"
)
"""A template such as `{{ city }}`, `{{user.name}}` or `{{ city | lower }}`."""
_TEMPLATE_START = re.compile(r"\{[{%#]")
_TEXT_FILTERS: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper, "trim": str.strip}


def has_template(text: str) -> bool:
    """Return whether promptfoo would read any part of a text as a template."""
    return _TEMPLATE_START.search(text) is not None


def require_plain_template(text: str) -> None:
    """Raise Untranslatable if a template in the text does more than name a variable."""
    if has_template(VARIABLE_TEMPLATE.sub("_", text)):
        raise Untranslatable("its template does more than name a variable")


def fill_template(text: str, variables: Mapping[str, Any]) -> str:
    """Return a text with the variables that it names filled in."""
    require_plain_template(text)
    size = len(text)

    def fill(match: re.Match[str]) -> str:
        nonlocal size
        filled = _format_variable(match["name"], match["filter"], variables)
        size += len(filled)
        if size > limits.LINE_SIZE:
            raise Untranslatable("it is too long once its variables are filled in")
        return filled

    return VARIABLE_TEMPLATE.sub(fill, text)


def resolve_variables(variables: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the variables with those that name others filled in, and the reason for each one that could not be."""
    resolved = dict(variables)
    pending = [name for name, value in variables.items() if isinstance(value, str) and has_template(value)]
    while True:
        reasons = {}
        for name in pending:
            try:
                resolved[name] = fill_template(variables[name], resolved)
            except Untranslatable as error:
                reasons[name] = str(error)
        if len(reasons) == len(pending):
            return resolved, reasons
        pending = list(reasons)


def _format_variable(dotted_name: str, filter_name: str | None, variables: Mapping[str, Any]) -> str:
    """Return the text that promptfoo puts in place of `{{ dotted_name | filter_name }}`."""
    value: Any = variables
    for key in dotted_name.split("."):
        if not isinstance(value, Mapping) or key not in value:
            raise Untranslatable(f"the test has no variable `{dotted_name}`")
        value = value[key]
    if filter_name == "dump":
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else javascript.stringify(value)
    else:
        text = javascript.to_string(value)
    if has_template(text) or text.startswith((FILE_PREFIX, PACKAGE_PREFIX)):
        raise Untranslatable(f"the variable `{dotted_name}` is a template or code")
    return _TEXT_FILTERS.get(filter_name or "", str)(text)
