"""Translates the assertions of a promptfoo test into evalgate checks.

Each assertion keeps its meaning, or becomes a placeholder check that cannot pass and says why. This module handles
weights, thresholds, nested sets, templates and files. `assertion_types` has the checks for each type.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.base import excerpt
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.assertion_types import build_rules, require_supported_type
from evalgate.features.importing.untranslatable import RUNS_CODE, Rules, Untranslatable, placeholder_rules
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.record import list_validation_problems
from evalgate.model.redaction import REDACTION_MARK, Redactor
from evalgate.store.formats.other_tools import ReferencedFileFinder, read_document
from evalgate.store.formats.text_file import read_text

FILE_PREFIX = "file://"
"""Starts a value that promptfoo reads from a file."""
PACKAGE_PREFIX = "package:"
"""Starts a value that promptfoo gets by running an npm package."""

_LABEL_VALUE_LENGTH = 60
# A template that only names a variable, such as "{{ city }}" or "{{user.name}}".
_VARIABLE_TEMPLATE = re.compile(r"\{\{\s*([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)\s*\}\}")
# The start of any Nunjucks template: "{{", "{%" or "{#".
_TEMPLATE_START = re.compile(r"\{[{%#]")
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
        """Return one check that compares the weighted mean score of the assertions with the threshold."""
        parts = [
            {"checks": self._translate_scored_part(assertion), "weight": weight}
            for assertion, weight in weighted
            if weight
        ]
        min_score = _read_number(threshold, default=0)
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
        if not _is_set(assertion):
            return self._translate_or_placeholder(assertion)
        full_marks = Node(assertion.entry, 1)
        return self.translate_group(assertion["assert"], full_marks) or placeholder_rules("assert-set", "it is empty")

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
        if assertion.get("transform"):
            raise Untranslatable("its `transform` is code")
        if assertion.get("normalizeUnicode") not in (None, False, True, "NFC"):
            raise Untranslatable("evalgate compares text in NFC only")
        value = self._resolve_value(assertion.get("value"))
        if self.redactor.redact_value(value) != value or _REDACTION_MARK.search(canonical.to_text(value)):
            raise Untranslatable("its value holds a secret")
        return build_rules(assertion_type, value)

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
        if _TEMPLATE_START.search(_VARIABLE_TEMPLATE.sub("", value)):
            raise Untranslatable("its template does more than name a variable")
        return _VARIABLE_TEMPLATE.sub(lambda match: self._format_variable(match[1]), value)

    def _read_value_file(self, name: str) -> Any:
        if not name.endswith((".json", ".yaml", ".yml", ".txt")) or "*" in name:
            raise Untranslatable("its file is code, or is not JSON, YAML or .txt")
        [path] = self.files.find(name)
        if name.endswith(".txt"):
            return read_text(path).strip()
        return Node.from_entry(read_document(path)).read_json()

    def _format_variable(self, dotted_name: str) -> str:
        """Return the text that promptfoo puts in place of `{{ dotted_name }}`."""
        value: Any = self.variables
        for key in dotted_name.split("."):
            if not isinstance(value, Mapping) or key not in value:
                raise Untranslatable(f"the test has no variable `{dotted_name}`")
            value = value[key]
        text = javascript.to_string(value)
        if _TEMPLATE_START.search(text) or text.startswith((FILE_PREFIX, PACKAGE_PREFIX)):
            raise Untranslatable(f"the variable `{dotted_name}` is a template or code")
        return text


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
        raise node.error("must be a number, 0 or more. Mend it.")
    return value
