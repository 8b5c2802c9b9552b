"""Converts promptfoo tests into evalgate cases, in the same way whether they come from a config or from results."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from evalgate.checks.library.imported import NotImported
from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.assertions import AssertionTranslator
from evalgate.features.importing.promptfoo.conversations import (
    CONVERSATION_VARIABLE,
    build_opening,
    is_whole_conversation,
    join_answers,
)
from evalgate.features.importing.promptfoo.notices import list_test_notices
from evalgate.features.importing.promptfoo.providers import Provider, is_chat_model
from evalgate.features.importing.promptfoo.variables import AFFIX_VARIABLES, PromptfooTest
from evalgate.model import canonical
from evalgate.model.verdict import format_count
from evalgate.store.formats.other_tools import ReferencedFileFinder

_PROVIDER_SETTING_KEYS = ("provider", "providers", "targets", "env", "config")
# A key such as "apiKey", "OPENAI_API_KEY", "access_token" or "Authorization".
_CREDENTIAL_KEY = re.compile(r"api[-_]?key$|(auth|access|api|bearer)[-_]?token$|^authorization$", re.IGNORECASE)

_CONVERSATION_ID = "conversationId"
"""The key, in a test's metadata, that the tests of one conversation share."""

_WORD = re.compile(r"[^\W_]+")
_SLUG_SOURCE_LENGTH = 200
_SLUG_WORDS = 4
_SLUG_LENGTH = 24
_ID_HASH_LENGTH = 8


class CasePlace(NamedTuple):
    """Where a test went."""

    case: str
    turn: int
    """Its position among the turns of the case, from 0. A case without turns has only that one."""
    requirements: dict[str, str]
    """Each requirement in the test's rubric, with the label of the assertion that it stands for."""


class AnswerCollector:
    """Adds the tests' answers to the batch. Those of a conversation wait until all of its turns have one."""

    def __init__(self, batch: ImportBatch) -> None:
        self._batch = batch
        self._waiting: dict[tuple[str, int], dict[int, tuple[dict[str, Any], bool]]] = {}
        """By case and trial, and then by turn: the answer, and whether promptfoo failed it."""

    def add(self, node: Node, place: CasePlace, trial: int, answer: dict[str, Any], *, failed: bool = False) -> None:
        """Take the fields of one test's output. `failed` says that promptfoo graded it as a failure."""
        case = self._batch.cases[place.case]
        if failed:
            answer = _record_unmet_requirements(answer, place.requirements)
        if not case.turns and is_whole_conversation(answer) and all(NotImported.name in rule for rule in case.checks):
            # No imported check needs that text, and as a last reply it would hold the user's words too.
            answer = answer | {"output": None}
        turns = case.turns
        if turns:
            received = self._waiting.setdefault((place.case, trial), {})
            received[place.turn] = (answer, failed)
            if len(received) < len(turns):
                return
            del self._waiting[place.case, trial]
            answers = [received[turn][0] for turn in range(len(turns))]
            answer = join_answers([turn.input for turn in turns], answers)
            failed = any(has_failed for _, has_failed in received.values())
        fields = {"case": place.case, "trial": trial} | answer
        self._batch.add_output(node, fields, failed=failed and "error" not in answer)

    def finish(self, node: Node) -> None:
        """Add an error for each conversation of which only some turns have an answer."""
        for case_id, trial in self._waiting:
            error = "promptfoo has an answer for only some turns of this conversation"
            self._batch.add_output(node, {"case": case_id, "trial": trial, "error": error})


def _record_unmet_requirements(answer: dict[str, Any], requirements: dict[str, str]) -> dict[str, Any]:
    """Return an output with promptfoo's failures also recorded by requirement, where `expect.rubric` looks for them."""
    grades = (answer.get("meta") or {}).get("recorded", {})
    unmet = {requirement: "fail" for requirement, label in requirements.items() if grades.get(label) == "fail"}
    return answer | {"meta": {"recorded": grades | unmet}} if unmet else answer


def add_cases(
    batch: ImportBatch,
    tests: Sequence[PromptfooTest],
    providers: list[Provider],
    files: ReferencedFileFinder,
    *,
    prompt_has_history: bool,
) -> list[CasePlace]:
    """Add a case to the batch for each test or conversation, and return the place of each test in order.

    An id comes from the test's content, so it survives reordering. Only tests that would share an id are numbered by
    their position. `prompt_has_history` says that the prompt reads `_conversation`.
    """
    places: dict[int, CasePlace] = {}
    last_suffixes: dict[str, int] = {}
    conversation_count = 0
    # One prompt in a system file has to fit every case, so a lone variable keeps its name if other tests have others.
    keeps_names = any(map(is_chat_model, providers)) and not _have_one_shape(tests)
    for positions in _group_conversations(tests, prompt_has_history):
        first = tests[positions[0]]
        metadata = first.node["metadata"].read_json_object()
        description = first.node["description"].read_json()

        naming = metadata
        if len(positions) > 1 and metadata.get(_CONVERSATION_ID):
            naming = {"id": metadata[_CONVERSATION_ID]}
        base_id = _derive_case_id(*batch.redactor.redact_value([_clean_variables(first), naming, description]))
        case_id = base_id
        while case_id in batch.cases:
            last_suffixes[base_id] = last_suffixes.get(base_id, 1) + 1
            case_id = f"{base_id}-{last_suffixes[base_id]}"

        turns = []
        for turn, position in enumerate(positions):
            turn_fields, requirements = _translate_test(
                tests[position], batch, files, providers, keeps_names=keeps_names
            )
            turns.append(turn_fields)
            places[position] = CasePlace(case_id, turn, requirements)
        fields = turns[0]
        if len(turns) > 1:
            conversation_count += 1
            fields = {"history": turns[0].get("history"), "turns": [_to_turn(turn) for turn in turns]}
        public_metadata = {key: value for key, value in metadata.items() if not key.startswith("_")}
        if description:
            public_metadata["description"] = description
        batch.add_case(first.node, {"id": case_id} | fields, public_metadata)

    if conversation_count:
        made = format_count(conversation_count, "conversation")
        batch.notices.append(f"Made {made} of tests that follow on from each other. Each test is a turn.")
    for notice in list_test_notices(tests, providers):
        batch.add_notice(notice)
    return [places[position] for position in range(len(tests))]


def _have_one_shape(tests: Sequence[PromptfooTest]) -> bool:
    """Return whether all tests have the same variables, and the same ones of them are text."""
    shapes = {
        frozenset((name, isinstance(value, str)) for name, value in _clean_variables(test).items()) for test in tests
    }
    return len(shapes) == 1


def _group_conversations(tests: Sequence[PromptfooTest], prompt_has_history: bool) -> list[list[int]]:
    """Return the positions of the tests, with those that promptfoo runs as one conversation in one list."""
    groups: dict[str | int, list[int]] = {}
    for position, test in enumerate(tests):
        conversation_id = test.node["metadata"][_CONVERSATION_ID].value
        is_turn = (conversation_id or prompt_has_history) and not test.node["options"]["disableConversationVar"].value
        groups.setdefault(str(conversation_id) if is_turn else position, []).append(position)
    return list(groups.values())


def _translate_test(
    test: PromptfooTest,
    batch: ImportBatch,
    files: ReferencedFileFinder,
    providers: list[Provider],
    *,
    keeps_names: bool,
) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the test's `input`, `checks`, `expect` and any `history`, and then its requirements with their labels."""
    variables = _clean_variables(test)
    factuality = test.node["options"]["factuality"].read(dict)
    reason = _find_untranslatable_reason(test)
    translator = AssertionTranslator(variables, files, batch.redactor, reason, providers, factuality, test.transform)
    checks = translator.translate_group(test.node["assert"], test.node["threshold"]) + test.placeholders
    fields = build_opening(variables, keeps_names=keeps_names) | {"checks": checks}
    if translator.requirements:
        fields["expect"] = {"rubric": list(translator.requirements)}
    for notice in translator.notices:
        batch.add_notice(notice)
    return fields, translator.requirements


def _to_turn(fields: dict[str, Any]) -> dict[str, Any]:
    return {"input": fields["input"]} | {key: fields[key] for key in ("expect", "checks") if fields.get(key)}


def _clean_variables(test: PromptfooTest) -> dict[str, Any]:
    """Return the test's variables as its prompt gets them, without the conversation that promptfoo adds."""
    return {
        name: value if name in AFFIX_VARIABLES.values() else _strip_final_newline(value)
        for name, value in test.variables.items()
        if name != CONVERSATION_VARIABLE
    }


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
    if test.node["assertScoringFunction"].value:
        return "the test's `assertScoringFunction` is code"
    return None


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
