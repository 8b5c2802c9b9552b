"""A row of promptfoo's CSV as the test that it stands for."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evalgate.features.importing.batch import Node, Untranslatable
from evalgate.features.importing.promptfoo.assertions import split_list
from evalgate.store.formats.entry import Entry

_TYPES = (
    "i?contains(?:-all|-any)?|(?:contains|is)-(?:html|json|sql|xml)|equals|regex|starts-with|word-count|levenshtein|"
    "javascript|python|ruby|webhook|cost|latency|finish-reason|guardrails|moderation|classifier|is-refusal|"
    "(?:agent|llm|search)-rubric|(?:answer|context|conversation)-relevance|context-(?:faithfulness|recall)|g-eval|pi|"
    "factuality|model-graded-(?:closedqa|factuality)|similar(?::cosine|:dot|:euclidean)?|bleu|gleu|meteor|rouge-[lns]|"
    "perplexity(?:-score)?|is-valid-(?:function|openai-function|openai-tools)-call|tool-call-f1|skill-used|"
    "trajectory:(?:goal-success|tool-args-match|step-count|tool-sequence|tool-used)|"
    "trace-(?:error-spans|span-count|span-duration)"
)
"""All of promptfoo's. A cell that begins with anything else is text to be equalled."""
_CELL = re.compile(rf"((?:not-)?(?:{_TYPES}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?", re.DOTALL)
_SHORT = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}
_KEPT = ("__description", "__providerOutput")
_IGNORED = ("__metric", "__prefix", "__suffix", "__metadata")


def from_row(row: Entry) -> Node:
    test: dict[str, Any] = {"vars": {}, "assert": [], "metadata": {}}
    for name, cell in row.value.items():
        if name.startswith("__expected"):
            test["assert"] += [_assertion(cell.strip())] if cell.strip() else []
        elif name in _KEPT:
            test[name.removeprefix("__")] = cell or None
        elif name == "__threshold":
            test["threshold"] = _number(cell) if cell.strip() else None
        elif name.startswith("__metadata:"):
            test["metadata"] |= _metadata(name.removeprefix("__metadata:"), cell)
        elif re.match(r"_*(expected\d*$|threshold$|providerOutput$)", name, re.IGNORECASE) and name.startswith("_"):
            raise Node.of(row).refuse(f"the column `{name}` would be a variable. Spell it as promptfoo does.")
        elif name not in _IGNORED and not name.startswith("__config:"):
            test["vars"][name] = cell
    return Node.of(replace(row, value=test))


def _assertion(cell: str) -> dict[str, Any]:
    prefix, colon, rest = cell.partition(":")
    if colon and prefix in _SHORT:
        return {"type": _SHORT[prefix], "value": rest.strip()}
    if not (found := _CELL.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    kind, threshold, value = found.groups()
    assertion = {"type": kind, "value": value and value.strip()}
    if value and kind.endswith(("-all", "-any")):
        with suppress(Untranslatable):  # It is split once more when it is translated, which then says why it cannot be.
            assertion["value"] = split_list(value)
    return assertion | ({"threshold": _number(threshold)} if threshold else {})


def _metadata(key: str, cell: str) -> dict[str, Any]:
    if not cell.strip():
        return {}
    if not key.endswith("[]"):
        return {key: cell}
    return {key.removesuffix("[]"): [item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", cell)]}


def _number(cell: str) -> float | str:
    """What is not a number stays text, and is refused where it is used."""
    try:
        number = float(cell)
    except ValueError:
        return cell
    return int(number) if number.is_integer() else number
