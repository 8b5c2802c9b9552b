"""Fills in `${VARIABLE}` and `{{input}}`. There is one pass, so nothing that is filled in is read again."""

import json
import re
import string
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from evalgate.model.errors import suggest
from evalgate.model.record import KeyPath
from evalgate.systems.base import CallError

_SLOT = re.compile(
    r"\\(?P<literal>\$\{|\{\{)|\$\{(?P<variable>[A-Za-z_]\w*)\}|\{\{\s*(?P<field>\w[\w-]*(?:\.[\w-]+)*)\s*\}\}"
)
_FIELDS = ("input", "id", "tenant", "scope", "sources")


def variables(text: str) -> list[str]:
    return [slot["variable"] for slot in _SLOT.finditer(text) if slot["variable"]]


def fields(text: str) -> list[str]:
    """The keys of the request that the text uses."""
    return [slot["field"].partition(".")[0] for slot in _SLOT.finditer(text) if slot["field"]]


def strings(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each text in a JSON value, with its place."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings(item, (*path, step))


def flaws(text: str, environment: Mapping[str, str]) -> Iterator[str]:
    for name in variables(text):
        if not environment.get(name, "").strip():
            yield f"the environment variable {name} is not set. Set it."
    for name in fields(text):
        if name not in _FIELDS:
            yield f"`{{{{{name}}}}}` is not something that a system is given. {suggest(name, _FIELDS)}"


def in_url(text: str) -> str:
    """Dots alone would be a step in the path."""
    return quote(text, safe="") if text.strip(".") else text.replace(".", "%2E")


def in_header(text: str) -> str:
    return quote(text, safe=string.punctuation.replace("%", "") + " ")


@dataclass(frozen=True)
class Filler:
    environment: Mapping[str, str]
    request: dict[str, Any] | None = None
    """Without one, only the variables are filled in."""

    def text(self, template: str, escape: Callable[[str], str] = str) -> str:
        """`escape` is applied to what comes from the case."""

        def fill(slot: re.Match[str]) -> str:
            if slot["variable"]:
                return self.environment[slot["variable"]].strip()
            if slot["field"] and self.request:
                return escape(self._as_text(slot["field"]))
            return slot["literal"] or slot[0]

        return _SLOT.sub(fill, template)

    def value(self, template: Any) -> Any:
        """A text that is one field and no more becomes that field's value, whatever its type."""
        if isinstance(template, dict):
            return {key: self.value(item) for key, item in template.items()}
        if isinstance(template, list):
            return [self.value(item) for item in template]
        if not isinstance(template, str):
            return template
        slot = _SLOT.fullmatch(template)
        return self._field(slot["field"]) if slot and slot["field"] and self.request else self.text(template)

    def _as_text(self, name: str) -> str:
        value = self._field(name)
        if name == "sources":
            return "\n\n".join(f"[{source['id']}] {source['text']}" for source in value)
        return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)

    def _field(self, name: str) -> Any:
        value: Any = self.request
        for step in name.split("."):
            if not isinstance(value, dict) or step not in value:
                raise CallError(f"the case has no `{name}`, which the system's file uses", final=True)
            value = value[step]
        return value
