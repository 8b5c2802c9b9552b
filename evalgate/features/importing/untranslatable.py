"""Records the assertions of another eval tool for which evalgate has no equivalent check.

Such an assertion is never dropped, or its case could pass unchecked. It becomes a placeholder, the `imported.unknown`
check, which cannot pass and which holds the assertion's name and the reason.
"""

from collections.abc import Iterator
from typing import Any

from evalgate.checks.library.imported import NotImported

Rules = list[dict[str, Any]]
"""Checks as a case lists them: each is `{name of the check: its options}`."""

AS_WRITTEN = {"raw": True, "literal": True}
"""The options with which a check of text reads an output as the other tools do: whole, and character by character."""

RUNS_CODE = "it runs code"
NEEDS_MODEL = "it needs a model"


class Untranslatable(Exception):
    """No evalgate check means the same as this assertion. The message says why."""


def placeholder_rules(assertion: str, reason: str) -> Rules:
    """Return a list of one rule, the placeholder for an assertion that was not imported."""
    return [{NotImported.name: {"assertion": assertion, "reason": reason}}]


def find_placeholders(value: object) -> Iterator[tuple[str, str]]:
    """Yield the assertion and the reason of each placeholder in a list of rules, however deeply it is nested."""
    if isinstance(value, dict):
        options = value.get(NotImported.name)
        if isinstance(options, dict) and "assertion" in options:
            yield options["assertion"], options.get("reason", "")
        else:
            yield from find_placeholders(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from find_placeholders(item)
