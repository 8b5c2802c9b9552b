"""Translates the scorers of an Inspect log into evalgate checks.

`includes` and `match` compare an answer with the sample's targets, and have exact equivalents. Any other scorer becomes
a placeholder check that cannot pass.
"""

import re
import string
from typing import Any, NamedTuple

from evalgate.features.importing.node import Node
from evalgate.features.importing.untranslatable import AS_WRITTEN, NEEDS_MODEL, RUNS_CODE, Rules, placeholder_rules
from evalgate.model.redaction import Redactor

# What `match` strips from both ends of an answer: white space and ASCII punctuation.
_PADDING = r"[\s!-/:-@\[-`{-~]*"
# The pattern for each `location` option of `match`. The targets go in place of `%s`.
_PATTERN_BY_LOCATION = {
    "begin": f"^{_PADDING}%s",
    "end": rf"%s{_PADDING}\Z",
    "exact": rf"^{_PADDING}%s{_PADDING}\Z",
    "any": "%s",
}


class ScorerSettings(NamedTuple):
    """One scorer of a task."""

    function_name: str
    options: dict[str, Any]


def read_scorers(log: Node) -> dict[str, ScorerSettings]:
    """Return the settings of each scorer in the log's header, by the name under which samples record its scores.

    Inspect numbers a scorer that is used again: `match`, `match1`, `match2`.
    """
    scorers: dict[str, ScorerSettings] = {}
    for scorer in log["eval"]["scorers"]:
        function_name = scorer["name"].read(str).removeprefix("inspect_ai/")
        score_name = function_name
        repeat = 0
        while score_name in scorers:
            repeat += 1
            score_name = f"{function_name}{repeat}"
        scorers[score_name] = ScorerSettings(function_name, scorer["options"].read(dict))
    return scorers


def translate_scorer(score_name: str, settings: ScorerSettings, targets: list[str], redactor: Redactor) -> Rules:
    """Return the check that grades one sample as the scorer does, or a placeholder that says why there is none."""
    function_name = settings.function_name
    options = dict(settings.options)
    check_options = {"ignore_case": bool(options.pop("ignore_case", True)), **AS_WRITTEN}
    if function_name not in ("includes", "match"):
        return placeholder_rules(score_name, NEEDS_MODEL if score_name.startswith("model_graded") else RUNS_CODE)
    if redactor.redact_value(targets) != targets:
        return placeholder_rules(score_name, "its target holds a secret")
    if function_name == "match":
        targets = [target.strip().strip(string.whitespace + string.punctuation) for target in targets]
    if not targets or not all(targets):
        return placeholder_rules(score_name, "the sample has no target")

    if function_name == "includes" and not options:
        return [{"text.contains": {"any": targets} | check_options}]
    pattern = _PATTERN_BY_LOCATION.get(str(options.pop("location", "end")))
    if function_name == "match" and pattern and options in ({}, {"numeric": False}):
        any_target = f"(?:{'|'.join(map(re.escape, targets))})"
        return [{"text.regex": {"match": [pattern % any_target]} | check_options}]
    return placeholder_rules(score_name, "evalgate has no check with its options")
