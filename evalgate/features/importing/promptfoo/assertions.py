"""Translates the assertions of a promptfoo test into evalgate checks.

Each assertion keeps its meaning, or becomes a placeholder check that cannot pass and says why. One that a model
grades becomes a requirement in the case's rubric. This module handles weights, thresholds, nested sets and files.
`assertion_types` has the checks for each type.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.base import excerpt
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.assertion_types import build_rules, require_supported_type
from evalgate.features.importing.promptfoo.model_graded import is_model_graded, word_requirement
from evalgate.features.importing.promptfoo.providers import Provider, find_shared_tools
from evalgate.features.importing.promptfoo.templates import FILE_PREFIX, PACKAGE_PREFIX, fill_template
from evalgate.features.importing.promptfoo.tool_assertions import TOOL_TYPES
from evalgate.features.importing.promptfoo.transforms import read_steps
from evalgate.features.importing.untranslatable import RUNS_CODE, Rules, Untranslatable, placeholder_rules
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.record import list_validation_problems
from evalgate.model.redaction import REDACTION_MARK, Redactor
from evalgate.store.formats.other_tools import ReferencedFileFinder, read_document
from evalgate.store.formats.text_file import read_text

_LABEL_VALUE_LENGTH = 60
# What evalgate or promptfoo writes in place of a secret.
_REDACTION_MARK = re.compile(rf"{REDACTION_MARK}|\[REDACTED\]")


def label_assertion(assertion: Mapping[str, Any]) -> str:
    """Return a short name such as "similar(0.8): Hello", which is the same in a test and in its recorded grade."""
    label = str(assertion.get("type") or "no type")
    if assertion.get("threshold") is not None:
        label += f"({assertion['threshold']})"
    value = assertion.get("value")
    value_excerpt = "" if value is None else excerpt(javascript.stringify(value), _LABEL_VALUE_LENGTH)
    return f"{label}: {value_excerpt}" if value_excerpt else label


@dataclass(frozen=True)
class AssertionTranslator:
    """Translates the assertions of one test."""

    variables: Mapping[str, Any]
    """The test's variables, which an assertion's value can name in a template."""
    files: ReferencedFileFinder
    """Finds the local files that a `file://` value may name."""
    redactor: Redactor
    untranslatable_reason: str | None = None
    """Why none of the test's assertions can be imported, if that is so."""
    providers: list[Provider] = field(default_factory=list)
    factuality: Mapping[str, Any] = field(default_factory=dict)
    """The test's `options.factuality`."""
    transform: Any = None
    """The test's `options.transform`, if the answers are still to go through it."""
    requirements: dict[str, str] = field(default_factory=dict)
    """Gathers the case's rubric: each requirement, with the label of the assertion that it stands for."""
    notices: list[str] = field(default_factory=list)
    """Gathers what the user must be told."""

    def translate_group(self, assertions: Node, threshold: Node) -> Rules:
        """Return the checks for the assertions of a test or of an `assert-set`.

        Without a threshold all must pass. With one, their weighted mean score must reach it. An assertion of weight 0
        cannot fail, and is left out.
        """
        weighted = [(assertion, _read_number(assertion["weight"], default=1)) for assertion in assertions]
        if threshold.value is not None:
            return self._translate_scored_group(weighted, threshold)
        rules: Rules = []
        for assertion, weight in weighted:
            if _is_set(assertion):
                rules += self._translate_set(assertion)
            elif weight:
                rules += self._translate_or_placeholder(assertion)
        return rules

    def _translate_scored_group(self, weighted: list[tuple[Node, float]], threshold: Node) -> Rules:
        """Return one check that compares the weighted mean score of the assertions with the threshold.

        A requirement in the rubric has to be met whatever the others score. So it counts as a full score here, which
        leaves a lower threshold for the rest.
        """
        parts = []
        checked_weight = 0.0
        judged_weight = 0.0
        for assertion, weight in weighted:
            checks = self._translate_scored_part(assertion) if weight else []
            if checks:
                parts.append({"checks": checks, "weight": weight})
                checked_weight += weight
            else:
                judged_weight += weight
        min_score = _read_number(threshold, default=0)
        if judged_weight:
            self.notices.append("A model-graded assertion must be met even under a `threshold`, where it scores 1.")
            missing_score = min_score * (checked_weight + judged_weight) - judged_weight
            if not parts and missing_score <= 0:
                return []
            if parts:
                min_score = max(0, round(missing_score / checked_weight, 12))
        if parts:
            return [{"imported.score": {"threshold": min_score, "parts": parts}}]
        if weighted:
            return placeholder_rules(f"threshold({min_score})", "no assertion counts towards it")
        return []

    def _translate_set(self, assertion_set: Node) -> Rules:
        if not assertion_set["assert"].value:
            return placeholder_rules("assert-set", "it is empty")
        return self.translate_group(assertion_set["assert"], assertion_set["threshold"])

    def _translate_scored_part(self, assertion: Node) -> Rules:
        """Return the checks for one member of a group that has a threshold.

        A nested set contributes its mean score to the group, whatever its own threshold is.
        """
        if assertion["type"].value == "tool-call-f1" and assertion["threshold"].value not in (None, 1):
            label = label_assertion(self.redactor.redact_value(assertion.read_json_object()))
            return placeholder_rules(label, "its partial score cannot count towards a threshold here")
        if not _is_set(assertion):
            return self._translate_or_placeholder(assertion)
        if not assertion["assert"].value:
            return placeholder_rules("assert-set", "it is empty")
        full_marks = Node(assertion.entry, 1)
        return self.translate_group(assertion["assert"], full_marks)

    def _translate_or_placeholder(self, node: Node) -> Rules:
        """Return valid checks for one assertion that is not a set, or else a placeholder with the reason."""
        assertion = node.read_json_object()
        try:
            rules = self._translate(assertion)
            for rule in rules:
                [(check_name, options)] = rule.items()
                catalog.validate_options(check_name, options)
            return rules
        except Untranslatable as error:
            reason = str(error)
        except ValidationError as error:
            _, message = list_validation_problems(error)[0]
            reason = f"its value cannot be used ({_first_sentence(message).rstrip('.')})"
        except InputError as error:
            reason = _first_sentence(error.faults[0].message)
        return placeholder_rules(label_assertion(self.redactor.redact_value(assertion)), reason)

    def _translate(self, assertion: dict[str, Any]) -> Rules:
        """Return the checks for one assertion that is not a set, or raise Untranslatable."""
        if not assertion:
            raise Untranslatable("the assertion is empty")
        assertion_type = str(assertion.get("type"))
        require_supported_type(assertion_type)
        if self.untranslatable_reason:
            raise Untranslatable(self.untranslatable_reason)
        positive_type = assertion_type.removeprefix("not-")
        reads_answer = not positive_type.startswith(("latency", "cost", "trajectory:"))
        transforms = [transform for transform in (self.transform, assertion.get("transform")) if transform]
        steps = _read_all_steps(transforms) if reads_answer else []
        if assertion.get("normalizeUnicode") not in (None, False, True, "NFC"):
            raise Untranslatable("evalgate compares text in NFC only")
        value = self._resolve_value(assertion.get("value"))
        if positive_type.startswith("trajectory:") and isinstance(value, dict):
            value = self._fill_texts(value)
        if self.redactor.redact_value(value) != value or _REDACTION_MARK.search(canonical.to_text(value)):
            raise Untranslatable("its value holds a secret")
        if is_model_graded(positive_type):
            requirement = word_requirement(assertion, value, self.variables, self.factuality)
            if steps:
                part = "`, and of that `".join(str(transform).strip() for transform in transforms)
                requirement = f"Take only `{part}` as the answer. {requirement}"
            self.requirements[requirement] = label_assertion(self.redactor.redact_value(assertion))
            return []
        rules = build_rules(assertion_type, value, assertion.get("threshold"), find_shared_tools(self.providers))
        if not reads_answer or positive_type in TOOL_TYPES:
            return rules
        if steps:
            return [{"imported.select": {"steps": steps, "checks": rules}}]
        if any(provider.tools for provider in self.providers):  # promptfoo reads a tool call as the answer's text.
            return [{"imported.select": {"checks": rules}}]
        return rules

    def _fill_texts(self, value: Any) -> Any:
        """Return a JSON value with the variables filled in, in each text at any depth."""
        if isinstance(value, dict):
            return {key: self._fill_texts(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._fill_texts(item) for item in value]
        return fill_template(value, self.variables) if isinstance(value, str) else value

    def _resolve_value(self, value: Any) -> Any:
        """Return an assertion's value with its variables filled in, or the content of the file that it names."""
        if isinstance(value, list):
            return [self._resolve_value(item) if isinstance(item, str) else item for item in value]
        if not isinstance(value, str):
            return value
        if value.startswith(PACKAGE_PREFIX):
            raise Untranslatable(RUNS_CODE)
        if value.startswith(FILE_PREFIX):
            return self._read_value_file(value.removeprefix(FILE_PREFIX))
        return fill_template(value, self.variables)

    def _read_value_file(self, name: str) -> Any:
        if not name.endswith((".json", ".yaml", ".yml", ".txt")) or "*" in name:
            raise Untranslatable("its file is code, or is not JSON, YAML or .txt")
        [path] = self.files.find(name)
        if name.endswith(".txt"):
            return read_text(path).strip()
        return Node.from_entry(read_document(path)).read_json()


def _read_all_steps(transforms: list[Any]) -> list[str | int]:
    """Return the steps of each transform in turn. Raise Untranslatable if one does more than pick a part."""
    all_steps: list[str | int] = []
    for transform in transforms:
        steps = read_steps(transform)
        if steps is None:
            raise Untranslatable("a `transform` before it is code")
        all_steps += steps
    return all_steps


def _is_set(assertion: Node) -> bool:
    return bool(assertion["type"].value == "assert-set")


def _first_sentence(message: str) -> str:
    return message.partition(". ")[0]


def _read_number(node: Node, default: float) -> float:
    """Return a weight or a threshold, or `default` if it is absent. Raise unless it is a number of 0 or more."""
    value = node.read_json()
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, int | float) or value < 0:
        raise node.error("must be a number, 0 or more. Correct it.")
    return value
