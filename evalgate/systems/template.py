r"""Fills in the placeholders of a system file, the YAML file that says how to call an endpoint or a model.

`${NAME}` stands for an environment variable. `{{input}}` or `{{input.question}}` stands for a field of the request,
which is what a system is given for one turn. `\${` and `\{{` stand for those characters themselves. There is one pass,
so text that was filled in is never searched for placeholders.
"""

import json
import re
import string
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from evalgate.model.errors import suggest_known_word
from evalgate.model.record import KeyPath
from evalgate.systems.base import CallError, Request

_PLACEHOLDER = re.compile(
    r"\\(?P<literal>\$\{|\{\{)"  # \${ or \{{
    r"|\$\{(?P<variable>[A-Za-z_]\w*)\}"  # ${API_KEY}
    r"|\{\{\s*(?P<field>\w[\w-]*(?:\.[\w-]+)*)\s*\}\}"  # {{input}} or {{ input.question }}
)
_REQUEST_FIELDS = ("input", "id", "tenant", "scope", "sources", "messages", "history", "conversation", "session")
_SAFE_IN_HEADER = string.punctuation.replace("%", "") + " "


def find_variables(template: str) -> list[str]:
    """Return the names of the environment variables that a template uses."""
    return [match["variable"] for match in _PLACEHOLDER.finditer(template) if match["variable"]]


def find_request_fields(template: str) -> list[str]:
    """Return the top-level fields of the request that a template uses: `input` for `{{input.question}}`."""
    return [match["field"].partition(".")[0] for match in _PLACEHOLDER.finditer(template) if match["field"]]


def list_used_fields(templates: Any) -> set[str]:
    """Return the top-level fields of the request that any string in a JSON value uses."""
    return {name for _, template in walk_strings(templates) for name in find_request_fields(template)}


def walk_strings(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Yield each string in a JSON value, after the keys and indexes that lead to it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from walk_strings(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk_strings(item, (*path, index))


def find_placeholder_errors(template: str, environment: Mapping[str, str]) -> Iterator[str]:
    """Yield a message for each variable in a template that is not set, and each field that no request has."""
    for name in find_variables(template):
        if not environment.get(name, "").strip():
            yield f"the environment variable {name} is not set. Set it."
    for name in find_request_fields(template):
        if name not in _REQUEST_FIELDS:
            placeholder = "{{" + name + "}}"
            hint = suggest_known_word(name, _REQUEST_FIELDS)
            yield f"`{placeholder}` is not something that a system is given. {hint}"


def escape_for_url(text: str) -> str:
    """Percent-encode text so that it stays one segment of a URL's path, or one value of its query."""
    if not text.strip("."):  # `..` would be a step up in the path.
        return text.replace(".", "%2E")
    return quote(text, safe="")


def escape_for_header(text: str) -> str:
    """Percent-encode the characters that an HTTP header cannot hold, and `%` itself."""
    return quote(text, safe=_SAFE_IN_HEADER)


@dataclass(frozen=True)
class TemplateFiller:
    """Fills templates with environment variables and with the fields of one request."""

    environment: Mapping[str, str]
    request: Request | None = None
    """Without a request, only the variables are filled in."""

    def fill_text(self, template: str, escape: Callable[[str], str] = str) -> str:
        """Return the template with its placeholders filled in. `escape` is applied to what comes from the request."""

        def replacement(match: re.Match[str]) -> str:
            if match["variable"]:
                return self.environment[match["variable"]].strip()
            if match["field"] and self.request:
                return escape(self._field_as_text(match["field"]))
            return match["literal"] or match[0]

        return _PLACEHOLDER.sub(replacement, template)

    def fill_json(self, template: Any) -> Any:
        """Return a JSON value with each of its strings filled in.

        A string that is one `{{field}}` and nothing else becomes that field's value, whatever its type. A key whose
        value is `{{session}}` is left out until the endpoint has named a session.
        """
        if isinstance(template, dict):
            return {key: self.fill_json(item) for key, item in template.items() if not self._is_missing_session(item)}
        if isinstance(template, list):
            return [self.fill_json(item) for item in template]
        if not isinstance(template, str):
            return template
        match = _PLACEHOLDER.fullmatch(template)
        if match and match["field"] and self.request:
            return self._field_value(match["field"])
        return self.fill_text(template)

    def awaits_session(self, template: str) -> bool:
        """Return whether a template uses `{{session}}`, and the endpoint has not named a session yet."""
        if not self.request or self.request.get("session") is not None:
            return False
        return "session" in template and "session" in find_request_fields(template)

    def _is_missing_session(self, template: Any) -> bool:
        return isinstance(template, str) and self.awaits_session(template) and bool(_PLACEHOLDER.fullmatch(template))

    def _field_as_text(self, dotted_name: str) -> str:
        """Return a field as it appears inside a longer text: sources as `[id] text`, and other data as JSON."""
        value = self._field_value(dotted_name)
        if dotted_name == "sources":
            return "\n\n".join(f"[{source['id']}] {source['text']}" for source in value)
        if value is None:
            return ""
        if isinstance(value, str):
            return value
        return json.dumps(value, ensure_ascii=False)

    def _field_value(self, dotted_name: str) -> Any:
        assert self.request
        if dotted_name == "history":
            return self.request["messages"][:-1]
        if dotted_name == "session":
            return self.request.get("session")
        value: Any = self.request
        for key in dotted_name.split("."):
            if not isinstance(value, dict) or key not in value:
                raise CallError(f"the case has no `{dotted_name}`, which the system's file uses", final=True)
            value = value[key]
        return value
