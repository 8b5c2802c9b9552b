"""Makes a system file of each pair of a prompt and a provider in a promptfoo config, or says why there is none."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.promptfoo.prompts import Prompt, list_variables, rewrite_template, split_messages
from evalgate.features.importing.promptfoo.providers import ModelSettings, Provider, build_model_settings
from evalgate.features.importing.promptfoo.variables import AFFIX_VARIABLES, PromptfooTest
from evalgate.features.importing.untranslatable import Untranslatable
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.record import list_validation_problems
from evalgate.model.system import ModelFile
from evalgate.shared.phrases import list_some

_MAX_SYSTEMS = 50
_PROVIDER_NAME_LENGTH = 60


def add_systems(
    batch: ImportBatch, prompts: list[Prompt], providers: list[Provider], tests: Sequence[tuple[PromptfooTest, Case]]
) -> None:
    """Add the system files to the batch, with a notice of all that they lack. Each test comes with its case."""
    if not providers:
        return
    templates = []
    for prompt in prompts:
        try:
            templates.append((prompt, _build_templates(batch, prompt, tests)))
        except Untranslatable as error:
            batch.add_notice(f"The prompt “{prompt.name}” is not imported, so no system file has it: {error}.")
    for provider in providers:
        name = excerpt(batch.redactor.redact_message(provider.id.partition("?")[0]), _PROVIDER_NAME_LENGTH)
        try:
            for prompt, keys in templates:
                _add_system(batch, name, build_model_settings(provider, prompt.config or {}), keys)
        except Untranslatable as error:
            batch.add_notice(f"The provider {name} gets no system file: {error}.")
    if len(batch.systems) > _MAX_SYSTEMS:
        batch.add_notice(f"Only the first {_MAX_SYSTEMS} of {len(batch.systems)} pairs get a system file.")
        del batch.systems[_MAX_SYSTEMS:]


def _add_system(batch: ImportBatch, provider_name: str, settings: ModelSettings, templates: dict[str, str]) -> None:
    connection = {key: value for key, value in settings.keys.items() if key != "params"}
    keys = connection | templates | settings.keys
    if batch.redactor.redact_value(keys) != keys:
        raise Untranslatable("its settings or the prompt hold a secret")
    try:
        canonical.to_line(keys)
        ModelFile.model_validate(keys)
    except ValidationError as error:
        path, message = list_validation_problems(error)[0]
        raise Untranslatable(f"its `{path[-1] if path else 'config'}` {message.partition('. ')[0]}") from None
    except (TypeError, ValueError):
        raise Untranslatable("its settings are not JSON") from None
    batch.systems.append(keys)

    params = keys.get("params", {})
    if settings.left_out:
        batch.add_notice(f"These settings of {provider_name} are left out: {', '.join(settings.left_out)}.")
    if settings.variables:
        names = ", ".join(settings.variables)
        batch.add_notice(f"No key or header's value is copied. For {provider_name}, set {names} in the environment.")
    if "temperature" not in params:
        batch.add_notice(
            "promptfoo gives most models a temperature of 0 and a limit of 1,024 tokens by itself. "
            "A system file sends only its `params`, so add them there if you want them."
        )
    if "tools" in params and "api" in keys:
        batch.add_notice("Checks of text read a tool call in the form of OpenAI's chat API, whatever the provider.")
    if any("limit.cost" in canonical.to_text(case.all_checks) for case in batch.cases.values()):
        batch.add_notice("Add the model's `price` to the system file. Until then no limit on cost can be checked.")


def _build_templates(batch: ImportBatch, prompt: Prompt, tests: Sequence[tuple[PromptfooTest, Case]]) -> dict[str, str]:
    """Return the `system` and `prompt` of a system file, with the tests' `prefix` and `suffix` around the prompt."""
    messages = split_messages(prompt)
    first_test, _ = tests[0]
    prefix, suffix = (_find_affix(first_test, option) for option in AFFIX_VARIABLES)
    if (prefix or suffix) and messages["prompt"] != prompt.text:
        raise Untranslatable("a `prefix` or `suffix` cannot go around a list of messages")
    messages["prompt"] = prefix + messages["prompt"] + suffix

    used = {name for template in messages.values() for name in list_variables(template)} - {"env"}
    lone_variable = _find_lone_variable(tests)
    templates = {key: rewrite_template(template, lone_variable) for key, template in messages.items()}
    are_chats = [isinstance(case.input, list) for _, case in tests]
    sends_chats_whole = all(are_chats) and templates["prompt"].strip() == "{{input}}" and "system" not in templates
    if any(case.history for _, case in tests) or (any(are_chats) and not sends_chats_whole):
        raise Untranslatable("a variable holds chat messages, which the prompt places in its own way")
    for name in sorted(used):
        lacking = list(dict.fromkeys(case.id for test, case in tests if name not in test.variables))
        if lacking:
            batch.add_notice(
                f"The prompt uses `{name}`, which {list_some(lacking)} lack. promptfoo leaves it blank, and here the "
                "call is an error. Add it to their `input`."
            )
    return templates


def _find_affix(test: PromptfooTest, option: str) -> str:
    """Return the template of the `prefix` or `suffix`: its variable if the tests differ in it, or else its text."""
    variable = AFFIX_VARIABLES[option]
    if variable in test.variables:
        return "{{" + variable + "}}"
    return test.node["options"][option].read(str)


def _find_lone_variable(tests: Sequence[tuple[PromptfooTest, Case]]) -> str | None:
    """Return the name of the variable that is the whole input of the cases, or None if their inputs are mappings."""
    inputs: list[tuple[PromptfooTest, Any]] = [(test, case.input) for test, case in tests]
    return next((next(iter(test.variables)) for test, given in inputs if not isinstance(given, dict)), None)
