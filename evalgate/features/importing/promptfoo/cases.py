"""Converts promptfoo tests into evalgate cases, in the same way whether they come from a config or from results."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.assertions import AssertionTranslator
from evalgate.features.importing.untranslatable import Rules
from evalgate.model import canonical
from evalgate.store.formats.other_tools import ReferencedFileFinder

_PROVIDER_SETTING_KEYS = ("provider", "providers", "targets", "env", "config")
# A key such as "apiKey", "OPENAI_API_KEY", "access_token" or "Authorization".
_CREDENTIAL_KEY = re.compile(r"api[-_]?key$|(auth|access|api|bearer)[-_]?token$|^authorization$", re.IGNORECASE)

_WORD = re.compile(r"[^\W_]+")
_SLUG_SOURCE_LENGTH = 200
_SLUG_WORDS = 4
_SLUG_LENGTH = 24
_ID_HASH_LENGTH = 8


@dataclass(frozen=True)
class PromptfooTest:
    """One promptfoo test, with the defaults merged in and one value for each variable."""

    node: Node
    variables: dict[str, Any]
    untranslatable_reason: str | None = None
    """Why none of its assertions can be imported, if that is so."""
    placeholders: Rules = field(default_factory=list)
    """Checks that cannot pass, which stand for other parts of the test that could not be imported."""


def add_cases(batch: ImportBatch, tests: Iterable[PromptfooTest], files: ReferencedFileFinder) -> list[str]:
    """Add a case to the batch for each test, and return their ids in order.

    An id comes from the test's content, so it survives reordering. Only tests that would share an id are numbered by
    their position.
    """
    case_ids = []
    last_suffixes: dict[str, int] = {}
    has_weight_zero = False
    for test in tests:
        variables = {name: _strip_final_newline(value) for name, value in test.variables.items()}
        metadata = test.node["metadata"].read_json_object()
        description = test.node["description"].read_json()

        base_id = _derive_case_id(*batch.redactor.redact_value([variables, metadata, description]))
        case_id = base_id
        while case_id in batch.cases:
            last_suffixes[base_id] = last_suffixes.get(base_id, 1) + 1
            case_id = f"{base_id}-{last_suffixes[base_id]}"

        translator = AssertionTranslator(variables, files, batch.redactor, _find_untranslatable_reason(test))
        checks = translator.translate_group(test.node["assert"], test.node["threshold"]) + test.placeholders
        public_metadata = {key: value for key, value in metadata.items() if not key.startswith("_")}
        if description:
            public_metadata["description"] = description
        batch.add_case(test.node, {"id": case_id, "input": _build_input(variables), "checks": checks}, public_metadata)
        case_ids.append(case_id)
        if any(assertion["weight"].value == 0 for assertion in test.node["assert"]):
            has_weight_zero = True
    if has_weight_zero:
        batch.notices.append("Assertions of weight 0 are left out: they cannot fail in promptfoo either.")
    return case_ids


def find_sensitive_settings(value: Any) -> list[dict[str, Any]]:
    """Return the parts of a config or a test that may contain a secret, each as `{key: value}`."""
    settings = []
    if isinstance(value, list):
        for item in value:
            settings += find_sensitive_settings(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _PROVIDER_SETTING_KEYS or _CREDENTIAL_KEY.search(key):
                settings.append({key: item})
            else:
                settings += find_sensitive_settings(item)
    return settings


def _strip_final_newline(value: Any) -> Any:
    return value.removesuffix("\n") if isinstance(value, str) else value


def _find_untranslatable_reason(test: PromptfooTest) -> str | None:
    """Return why none of the test's assertions can be imported, or None."""
    if test.untranslatable_reason:
        return test.untranslatable_reason
    if test.node["assertScoringFunction"].value:
        return "the test's `assertScoringFunction` is code"
    return None


def _build_input(variables: dict[str, Any]) -> Any:
    """Return the case's input: the only variable if that is text, and otherwise all the variables."""
    values = list(variables.values())
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    return variables


def _derive_case_id(variables: dict[str, Any], metadata: dict[str, Any], description: object) -> str:
    """Return the id that the metadata gives, or else a few words and a hash, such as "how-do-i-pay-1f3a9c2e"."""
    for key in ("case_id", "id"):
        given_id = metadata.get(key)
        if isinstance(given_id, str | int) and str(given_id).strip():
            return str(given_id).strip()

    content = variables or {"description": description}
    texts = [value for _, value in sorted(content.items()) if isinstance(value, str)]
    sentences = [text for text in texts if " " in text]
    slug_source = next(iter(sentences or texts), "")
    words = _WORD.findall(slug_source[:_SLUG_SOURCE_LENGTH])
    slug = "-".join(words[:_SLUG_WORDS]).lower()[:_SLUG_LENGTH].strip("-") or "test"
    content_hash = canonical.digest(canonical.to_line(content)).removeprefix("sha256:")
    return f"{slug}-{content_hash[:_ID_HASH_LENGTH]}"
