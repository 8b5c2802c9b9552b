"""Maps each supported type of promptfoo assertion to the evalgate checks that mean the same.

Each type may also have `not-`. Those on tool calls are in `tool_assertions`, and those that a model grades in
`model_graded`. The checks of text get `raw: true`, so that they read the whole output as it is, as promptfoo does.
"""

import re
from typing import Any

from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.model_graded import is_model_graded
from evalgate.features.importing.promptfoo.tool_assertions import TOOL_TYPES, build_tool_rules, list_tools
from evalgate.features.importing.untranslatable import AS_WRITTEN, RUNS_CODE, Rules, Untranslatable
from evalgate.model.json_parser import parse_lenient_json

_NEGATION_PREFIX = "not-"
_CODE_TYPES = ("javascript", "python", "ruby", "webhook")
_COMPARING_TYPES = ("select-best", "max-score")
_LIMIT_CHECKS = {"latency": ("limit.latency", "max_ms"), "cost": ("limit.cost", "max")}
# Types such as "contains", "icontains" or "contains-any".
_CONTAINS_TYPES = re.compile(r"(?P<ignore_case>i?)contains(?:-(?P<quantifier>any|all))?")
_OTHER_SUPPORTED_TYPES = (
    "equals",
    "starts-with",
    "regex",
    "is-json",
    "contains-json",
    "levenshtein",
    "latency",
    "cost",
    "word-count",
    *TOOL_TYPES,
)
_DEFAULT_EDIT_DISTANCE = 5

# One item of a list such as `red, "green, or blue"`, with the commas and spaces before it.
_LIST_ITEM = re.compile(r'[\s,]*(?:"(?P<quoted>(?>\\["\\]|""|[^"])*+)"\s*(?=,|\Z)|(?P<bare>[^\s,"][^,]*))')
# An escaped character within double quotes: \" or \\ or "".
_ESCAPE_IN_QUOTES = re.compile(r'\\(["\\])|"(")')
_JSON_SCHEMA_DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def require_supported_type(assertion_type: str) -> None:
    """Raise Untranslatable, with the reason, unless evalgate has a check for this type."""
    positive_type = assertion_type.removeprefix(_NEGATION_PREFIX)
    if positive_type in _CODE_TYPES:
        raise Untranslatable(RUNS_CODE)
    if positive_type in _COMPARING_TYPES:
        raise Untranslatable("it compares the answers of several systems, and a run has only one")
    if is_model_graded(positive_type):
        return
    if positive_type not in _OTHER_SUPPORTED_TYPES and not _CONTAINS_TYPES.fullmatch(positive_type):
        raise Untranslatable("evalgate has no check like it")


def build_rules(assertion_type: str, value: Any, threshold: Any, tools: list[Any]) -> Rules:
    """Return the checks for an assertion that no model grades. Raise Untranslatable if its value does not suit them.

    `tools` are the definitions that the provider offers to the model.
    """
    if assertion_type == "not-trajectory:tool-used" and not isinstance(value, dict):  # None of them, not "not all".
        return [{"tool.used": {"tool": tool, "min": 0, "max": 0}} for tool in list_tools(value)]
    positive_type = assertion_type.removeprefix(_NEGATION_PREFIX)
    if positive_type in TOOL_TYPES:
        rules = build_tool_rules(positive_type, value, threshold, tools)
    else:
        rules = _build_positive_rules(positive_type, value, threshold)
    return rules if assertion_type == positive_type else _negate(rules)


def split_list(text: str) -> list[str]:
    """Split a text at its commas, except those within double quotes. Raise Untranslatable on a stray quote."""
    items = []
    position = 0
    while match := _LIST_ITEM.match(text, position):
        if match["bare"]:
            items.append(match["bare"].strip())
        else:
            items.append(_ESCAPE_IN_QUOTES.sub(r"\1\2", match["quoted"]))
        position = match.end()
    if text[position:].replace(",", "").strip():
        raise Untranslatable("its list has a stray double quote")
    return items


def _build_positive_rules(assertion_type: str, value: Any, threshold: Any) -> Rules:
    """Return the checks for a type without `not-`."""
    if assertion_type in _LIMIT_CHECKS:
        check_name, option = _LIMIT_CHECKS[assertion_type]
        return [{check_name: {option: _read_threshold(threshold)}}]
    if assertion_type == "levenshtein":
        distance = _DEFAULT_EDIT_DISTANCE if threshold is None else int(_read_threshold(threshold))
        return [{"imported.distance": {"value": javascript.to_string(value), "max": distance}}]
    if assertion_type == "word-count":
        return _build_word_count_rules(value)
    if assertion_type == "contains-json":
        return [{"imported.contains_json": {"schema": _read_schema(value)} if value else {}}]
    if assertion_type == "is-json":
        rules: Rules = [{"output.json": {}}]
        if value:
            rules.append({"output.schema": {"schema": _read_schema(value)}})
        return rules
    if assertion_type == "equals":
        expected = value if isinstance(value, dict | list) else javascript.to_string(value)
        return [{"text.equals": {"value": expected, "trim": False, **AS_WRITTEN}}]
    contains = _CONTAINS_TYPES.fullmatch(assertion_type)
    if contains:
        return _build_contains_rules(value, contains["quantifier"], ignore_case=bool(contains["ignore_case"]))

    if not isinstance(value, str) or not value:
        raise Untranslatable("its value is not text")
    if assertion_type == "starts-with":
        pattern = "^" + re.escape(value).replace("\\ ", " ")
    else:
        pattern = javascript.translate_regex(value)
    return [{"text.regex": {"match": [pattern], **AS_WRITTEN}}]


def _build_contains_rules(value: Any, quantifier: str | None, *, ignore_case: bool) -> Rules:
    """Return the check for a `contains` type. With the quantifier "any" or "all", the value is a list of phrases."""
    if not quantifier:
        phrases = [value]
    elif isinstance(value, str):
        phrases = split_list(value)
    elif isinstance(value, list):
        phrases = value
    else:
        raise Untranslatable("its value is not a list")
    options = {quantifier or "all": [javascript.to_string(phrase) for phrase in phrases], **AS_WRITTEN}
    if ignore_case:
        options["ignore_case"] = True
    return [{"text.contains": options}]


def _build_word_count_rules(value: Any) -> Rules:
    """Return a check on the number of words, which white space separates. The value is a number, or its limits."""
    limits = value if isinstance(value, dict) else {"min": value, "max": value}
    fewest = str(limits.get("min", 0))
    most = str(limits.get("max", ""))
    if not re.fullmatch(r"\d{1,4},\d{0,4}", f"{fewest},{most}") or not limits.keys() & {"min", "max"}:
        raise Untranslatable("its value is not a whole number under 10,000, or a `min` and `max`")
    return [{"text.regex": {"match": [rf"\A\s*+(?:\S++\s*+){{{fewest},{most}}}\Z"], **AS_WRITTEN}}]


def _read_threshold(threshold: Any) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, int | float) or threshold < 0:
        raise Untranslatable("its `threshold` is not a number of 0 or more")
    return threshold


def _negate(rules: Rules) -> Rules:
    """Return checks that pass exactly when `rules` fail.

    A check's own negative option is used where there is one, because its findings then say more.
    """
    [(name, options)] = rules[0].items()
    if name == "text.regex":
        return [{name: {"forbid": options["match"], **AS_WRITTEN}}]
    # The opposite of "all of several phrases" is not "none of them".
    if name == "text.contains" and ("any" in options or len(options["all"]) == 1):
        renamed = {"all": "none", "any": "none"}
        return [{name: {renamed.get(key, key): value for key, value in options.items()}}]
    return [{"imported.not": {"checks": rules}}]


def _read_schema(value: Any) -> dict[str, Any]:
    """Return the JSON Schema of an `is-json` or `contains-json` assertion, which may be written as text.

    Unless it names a draft, it is marked as draft 7. That is how promptfoo reads it, and it makes `format` binding.
    """
    if isinstance(value, str):
        try:
            value = parse_lenient_json(value)
        except ValueError:
            raise Untranslatable("its schema is text that is not JSON") from None
    if not isinstance(value, dict):
        raise Untranslatable("its schema is not a mapping")
    return {"$schema": _JSON_SCHEMA_DRAFT_7} | value
