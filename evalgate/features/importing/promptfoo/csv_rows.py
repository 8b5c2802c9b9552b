"""Converts a row of promptfoo's CSV test format into the test that a YAML config would have.

Columns that start with `__` have a special meaning, such as `__expected` for an assertion. The others are variables.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.assertion_types import split_list
from evalgate.features.importing.untranslatable import Untranslatable
from evalgate.store.formats.entry import Entry

_ASSERTION_TYPES = (
    "i?contains(?:-all|-any)?|(?:contains|is)-(?:html|json|sql|xml)|equals|regex|starts-with|word-count|levenshtein|"
    "javascript|python|ruby|webhook|cost|latency|finish-reason|guardrails|moderation|classifier|is-refusal|"
    "(?:agent|llm|search)-rubric|(?:answer|context|conversation)-relevance|context-(?:faithfulness|recall)|g-eval|pi|"
    "factuality|model-graded-(?:closedqa|factuality)|similar(?::cosine|:dot|:euclidean)?|bleu|gleu|meteor|rouge-[lns]|"
    "perplexity(?:-score)?|is-valid-(?:function|openai-function|openai-tools)-call|tool-call-f1|skill-used|"
    "trajectory:(?:goal-success|tool-args-match|step-count|tool-sequence|tool-used)|"
    "trace-(?:error-spans|span-count|span-duration)"
)
"""A pattern for all of promptfoo's assertion types. A cell that begins with anything else is the expected answer."""
# A type, an optional threshold and an optional value, as in "is-json", "not-contains: sorry" or "similar(0.8): Hello".
_ASSERTION_CELL = re.compile(rf"((?:not-)?(?:{_ASSERTION_TYPES}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?", re.DOTALL)
# A column name that is close to a special one, such as "_expected" or "__Threshold".
_MISSPELT_COLUMN = re.compile(r"_+(expected\d*|threshold|providerOutput)$", re.IGNORECASE)
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_TYPE_ALIASES = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}
_COPIED_COLUMNS = ("__description", "__providerOutput")
_IGNORED_COLUMNS = ("__metric", "__metadata")
_OPTION_COLUMNS = ("__prefix", "__suffix")
# A column such as "__config:__expected2:threshold". Without a number, it is about every assertion of the row.
_THRESHOLD_COLUMN = re.compile(r"__config:(__expected\d*):threshold")
_DEFAULT_THRESHOLD = 0.75
_TYPES_WITH_DEFAULT_THRESHOLD = re.compile(
    r"(?:not-)?(?:levenshtein|latency|cost|classifier|answer-relevance|context-.*)"
)


def parse_test_row(row: Entry) -> Node:
    """Return the test that a row stands for, at the row's location. The row's value maps column names to cells.

    Raises InputError for a column that seems to be misspelled.
    """
    test: dict[str, Any] = {"vars": {}, "assert": [], "metadata": {}, "options": {}}
    assertions: dict[str, dict[str, Any]] = {}
    for column, cell in row.value.items():
        if column.startswith("__expected"):
            if cell.strip():
                assertions[column] = _parse_assertion(cell.strip())
        elif column in _OPTION_COLUMNS:
            if cell:
                test["options"][column.removeprefix("__")] = cell
        elif column in _COPIED_COLUMNS:
            test[column.removeprefix("__")] = cell or None
        elif column == "__threshold":
            test["threshold"] = _parse_number(cell) if cell.strip() else None
        elif column.startswith("__metadata:"):
            test["metadata"] |= _parse_metadata(column.removeprefix("__metadata:"), cell)
        elif _MISSPELT_COLUMN.match(column):
            raise Node.from_entry(row).error(f"the column `{column}` would be a variable. Spell it as promptfoo does.")
        elif column not in _IGNORED_COLUMNS and not column.startswith("__config:"):
            test["vars"][column] = cell
    _apply_settings(row, assertions)
    test["assert"] = list(assertions.values())
    return Node.from_entry(replace(row, value=test))


def _apply_settings(row: Entry, assertions: dict[str, dict[str, Any]]) -> None:
    """Give the assertions, which are keyed by their columns, the row's `__metric` and `__config:` cells."""
    for column, cell in row.value.items():
        if not cell.strip() or not column.startswith(("__config:", "__metric")):
            continue
        threshold_column = _THRESHOLD_COLUMN.fullmatch(column)
        if column.startswith("__config:") and not threshold_column:
            raise Node.from_entry(row).error(
                f"the column `{column}` is not a threshold, such as `__config:__expected:threshold`. Remove it."
            )
        for name, assertion in assertions.items():
            if column == "__metric":
                assertion["metric"] = cell
            elif threshold_column and threshold_column[1] in ("__expected", name):
                assertion["threshold"] = _parse_number(cell)


def _parse_assertion(cell: str) -> dict[str, Any]:
    """Return the assertion that an `__expected` cell stands for."""
    prefix, colon, rest = cell.partition(":")
    if colon and prefix in _TYPE_ALIASES:
        return {"type": _TYPE_ALIASES[prefix], "value": rest.strip()}
    match = _ASSERTION_CELL.fullmatch(cell)
    if not match:
        return {"type": "equals", "value": cell}
    assertion_type, threshold, value = match.groups()
    assertion: dict[str, Any] = {"type": assertion_type, "value": None if value is None else value.strip()}
    if value and assertion_type.endswith(("-all", "-any")):
        # A list that cannot be split stays as text. Translating the assertion tries again, and reports the reason.
        with suppress(Untranslatable):
            assertion["value"] = split_list(value)
    if threshold:
        assertion["threshold"] = _parse_number(threshold)
    elif _TYPES_WITH_DEFAULT_THRESHOLD.fullmatch(assertion_type):
        assertion["threshold"] = _DEFAULT_THRESHOLD
    return assertion


def _parse_metadata(key: str, cell: str) -> dict[str, Any]:
    """Return the metadata of one cell. Under a key that ends in `[]`, the cell is a list with commas between items."""
    if not cell.strip():
        return {}
    if not key.endswith("[]"):
        return {key: cell}
    items = [item.strip().replace("\\,", ",") for item in _UNESCAPED_COMMA.split(cell)]
    return {key.removesuffix("[]"): items}


def _parse_number(cell: str) -> float | str:
    """Return the cell as a number. Anything else stays as text, and is refused where it is used."""
    try:
        number = float(cell)
    except ValueError:
        return cell
    return int(number) if number.is_integer() else number
