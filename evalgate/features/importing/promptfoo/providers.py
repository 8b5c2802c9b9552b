"""Reads the providers of a promptfoo config, and rewrites an OpenAI or Anthropic one as the keys of a system file.

Only settings that are known are copied. A key or a header's value never is: the file names an environment variable.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.templates import FILE_PREFIX, has_template
from evalgate.features.importing.untranslatable import Untranslatable
from evalgate.model.errors import InputError
from evalgate.model.redaction import is_secret_name
from evalgate.store.formats.other_tools import ReferencedFileFinder, read_document

_DOCUMENT_SUFFIXES = (".json", ".yaml", ".yml")
_MODEL_ID = re.compile(r"(?P<vendor>openai|anthropic):(?:(?P<api>chat|responses|messages):)?(?P<model>.+)")
# A model's name has no colon, unless it is fine-tuned. Otherwise this is another API, as in `openai:image:dall-e-3`.
_OTHER_API = re.compile(r"(?!ft:)[\w-]+:|(?:chat|responses|messages|agents|chatkit|codex.*|claude-(?:agent-sdk|code))$")
_ENVIRONMENT_TEMPLATE = re.compile(r"\{\{\s*env\.([A-Za-z_]\w*)\s*\}\}")
_DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com/v1"}
_PARAMS = frozenset(
    [
        "temperature",
        "top_p",
        "top_k",
        "max_tokens",
        "max_completion_tokens",
        "max_output_tokens",
        "frequency_penalty",
        "presence_penalty",
        "seed",
        "stop",
        "stop_sequences",
        "response_format",
        "reasoning_effort",
        "reasoning",
        "verbosity",
        "thinking",
        "tools",
        "tool_choice",
        "parallel_tool_calls",
        "service_tier",
        "store",
        "logit_bias",
        "truncation",
        "include",
    ]
)
"""The settings that promptfoo sends as they are."""
_CONNECTION_SETTINGS = ("apiKey", "apiKeyEnvar", "apiKeyRequired", "apiBaseUrl", "apiHost", "headers")
_PUBLIC_HEADERS = ("anthropic-beta", "anthropic-version", "openai-beta", "content-type", "accept")


@dataclass(frozen=True)
class Provider:
    """One provider of a config."""

    id: str
    config: dict[str, Any] = field(default_factory=dict)
    """Its settings, with the JSON and YAML files that they name read in."""
    environment: dict[str, Any] = field(default_factory=dict)
    """The environment variables that the config sets for it."""
    has_transform: bool = False
    """Whether code rewrites its answers before the assertions read them."""

    @property
    def tools(self) -> Any:
        """Return the tools that it offers to the model, as they are written."""
        return self.config.get("tools") or self.config.get("functions")


@dataclass
class ModelSettings:
    """What a provider becomes."""

    keys: dict[str, Any]
    """The keys of a system file, without the prompt."""
    left_out: list[str] = field(default_factory=list)
    """The names of the settings that were not copied."""
    variables: list[str] = field(default_factory=list)
    """The environment variables that stand for values which the config had written out."""


def read_providers(config: Node, files: ReferencedFileFinder) -> list[Provider]:
    """Return the providers under a config's `providers` or `targets`."""
    written = config["providers"].value or config["targets"].value
    environment = config["env"].value if isinstance(config["env"].value, dict) else {}
    return list(_read_items(_read_files(written, files), environment, files))


def find_shared_tools(providers: list[Provider]) -> list[Any]:
    """Return the tools that the providers declare, or none if two of them declare different ones."""
    lists = [provider.tools for provider in providers if provider.tools]
    if lists and isinstance(lists[0], list) and all(tools == lists[0] for tools in lists):
        return lists[0]
    return []


def is_chat_model(provider: Provider) -> bool:
    """Return whether a provider is a model behind one of the APIs that a system file can call."""
    match = _MODEL_ID.fullmatch(provider.id)
    return bool(match and (match["api"] or not _OTHER_API.match(match["model"])))


def build_model_settings(provider: Provider, overrides: Mapping[str, Any]) -> ModelSettings:
    """Return a provider as the keys of a system file, or raise Untranslatable. `overrides` are a prompt's settings."""
    match = _MODEL_ID.fullmatch(provider.id)
    if not match or not is_chat_model(provider):
        raise Untranslatable("it is not a chat model of OpenAI or Anthropic")
    if provider.has_transform:
        raise Untranslatable("its `transform` is code")
    vendor = match["vendor"]
    config = provider.config | dict(overrides)
    settings = ModelSettings({})
    if vendor == "anthropic":
        settings.keys["api"] = "anthropic"
    elif match["api"] == "responses":
        settings.keys["api"] = "responses"
    settings.keys["model"] = _rewrite_environment(match["model"])
    settings.keys["base_url"] = _find_base_url(vendor, config, provider.environment, settings)
    if config.get("apiKeyRequired") is not False:
        settings.keys["api_key_env"] = _find_key_variable(vendor, config, provider.environment, settings)
    if isinstance(config.get("headers"), dict):
        headers = config["headers"].items()
        settings.keys["headers"] = {name: _rewrite_header(name, str(value), settings) for name, value in headers}
    params = _collect_params(config, settings)
    if params:
        settings.keys["params"] = params
    return settings


def _read_items(written: Any, environment: dict[str, Any], files: ReferencedFileFinder) -> Iterator[Provider]:
    """Yield each provider in a value. One is an id, `{id, config}`, or `{ID: {config}}`."""
    if isinstance(written, list):
        for item in written:
            yield from _read_items(item, environment, files)
    elif isinstance(written, str):
        yield Provider(written, environment=environment)
    elif isinstance(written, dict) and written:
        name, options = next(iter(written.items()))
        if "id" in written or not isinstance(options, dict):
            name = written.get("id")
            options = written
        config = _read_files(options.get("config"), files)
        own_environment = options["env"] if isinstance(options.get("env"), dict) else {}
        config = config if isinstance(config, dict) else {}
        yield Provider(str(name), config, environment | own_environment, bool(options.get("transform")))


def _read_files(value: Any, files: ReferencedFileFinder) -> Any:
    """Return a value with each `file://` of JSON or YAML replaced by its content. One that cannot be read stays."""
    if isinstance(value, dict):
        return {key: _read_files(item, files) for key, item in value.items()}
    if isinstance(value, list):
        return [_read_files(item, files) for item in value]
    if isinstance(value, str) and value.startswith(FILE_PREFIX) and value.lower().endswith(_DOCUMENT_SUFFIXES):
        with suppress(InputError):
            paths = files.find(value.removeprefix(FILE_PREFIX))
            documents = [Node.from_entry(read_document(path)).read_json() for path in paths]
            return documents if "*" in value else documents[0]
    return value


def _find_base_url(vendor: str, config: dict[str, Any], environment: dict[str, Any], settings: ModelSettings) -> str:
    prefix = vendor.upper()
    host = config.get("apiHost") or environment.get(f"{prefix}_API_HOST")
    url = config.get("apiBaseUrl") or environment.get(f"{prefix}_API_BASE_URL") or environment.get(f"{prefix}_BASE_URL")
    if host:
        url = f"https://{host}/v1"
    elif not url:
        # promptfoo also obeys these in the shell, where a team may have pointed it at a proxy.
        for variable in (f"{prefix}_API_BASE_URL", f"{prefix}_BASE_URL"):
            if os.environ.get(variable):
                return "${" + variable + "}"
        return _DEFAULT_URLS[vendor]
    if "@" in str(url) or "?" in str(url):  # A login or a query may hold a secret.
        settings.variables.append(f"{prefix}_BASE_URL")
        return "${" + f"{prefix}_BASE_URL" + "}"
    return _rewrite_environment(str(url))


def _find_key_variable(
    vendor: str, config: dict[str, Any], environment: dict[str, Any], settings: ModelSettings
) -> str:
    key = config.get("apiKey")
    template = _ENVIRONMENT_TEMPLATE.fullmatch(str(key))
    if template:
        return template[1]
    variable = str(config.get("apiKeyEnvar"))
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
        variable = f"{vendor.upper()}_API_KEY"
        if key and (config.get("apiBaseUrl") or config.get("apiHost")):
            variable = "MODEL_API_KEY"  # Otherwise the key that the user has for the vendor would go to another host.
    if key or variable in environment:
        settings.variables.append(variable)
    return variable


def _rewrite_header(name: str, value: str, settings: ModelSettings) -> str:
    """Return a header's value if it cannot hold a secret, and otherwise a variable in its place."""
    if name.lower() in _PUBLIC_HEADERS or _ENVIRONMENT_TEMPLATE.fullmatch(value.removeprefix("Bearer ")):
        return _rewrite_environment(value)
    variable = "HEADER_" + re.sub(r"[^A-Z0-9]", "_", name.upper())
    settings.variables.append(variable)
    return "${" + variable + "}"


def _rewrite_environment(text: str) -> str:
    """Return a text with each `{{env.NAME}}` as `${NAME}`."""
    if has_template(_ENVIRONMENT_TEMPLATE.sub("_", text)) or "${" in text:
        raise Untranslatable("a template in its settings does more than name an environment variable")
    return _ENVIRONMENT_TEMPLATE.sub(r"${\1}", text)


def _collect_params(config: dict[str, Any], settings: ModelSettings) -> dict[str, Any]:
    """Return the settings that go into each request, and note those that are left out."""
    candidates = {}
    for key, value in config.items():
        if key in _PARAMS:
            candidates[key] = value
        elif key == "functions" and isinstance(value, list):  # The older form of tools.
            candidates["tools"] = [{"type": "function", "function": function} for function in value]
        elif key in ("passthrough", "extra_body") and isinstance(value, dict):
            candidates |= value
        elif key not in _CONNECTION_SETTINGS:
            settings.left_out.append(key)
    params = {}
    for key, value in candidates.items():
        if _can_be_copied(key, value):
            params[key] = value
        else:
            settings.left_out.append(key)
    if settings.keys.get("api") == "responses":
        return _rename_for_responses(params)
    return params


def _can_be_copied(key: str, value: Any) -> bool:
    """Return whether a setting is free of secrets, of templates, and of files that were not read."""
    if isinstance(value, dict):
        return key != "headers" and all(_can_be_copied(name, item) for name, item in value.items())
    if isinstance(value, list):
        return all(_can_be_copied(key, item) for item in value)
    if not isinstance(value, str):
        return True
    return not (is_secret_name(key) or has_template(value) or value.startswith(FILE_PREFIX) or "${" in value)


def _rename_for_responses(params: dict[str, Any]) -> dict[str, Any]:
    """Return the settings with those that have the chat API's names and shapes put as the Responses API has them."""
    renamed = dict(params)
    for key in ("max_tokens", "max_completion_tokens"):
        if key in renamed:
            renamed.setdefault("max_output_tokens", renamed.pop(key))
    if "reasoning_effort" in renamed:
        renamed.setdefault("reasoning", {"effort": renamed.pop("reasoning_effort")})
    if "verbosity" in renamed:
        renamed["text"] = {"verbosity": renamed.pop("verbosity")}
    if isinstance(renamed.get("response_format"), dict):
        text_format = _flatten(renamed.pop("response_format"), "json_schema")
        if text_format.get("type") == "json_schema":
            text_format = {"name": "response"} | text_format
        renamed["text"] = renamed.get("text", {}) | {"format": text_format}
    if isinstance(renamed.get("tools"), list):
        renamed["tools"] = [_flatten(tool, "function") for tool in renamed["tools"]]
    return renamed


def _flatten(value: Any, key: str) -> Any:
    """Return a mapping with the keys of its inner mapping under `key` moved up."""
    if not isinstance(value, dict) or not isinstance(value.get(key), dict):
        return value
    return {name: item for name, item in value.items() if name != key} | value[key]
