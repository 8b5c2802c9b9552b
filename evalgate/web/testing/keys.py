"""Says which environment variables a person may fill in on the page, and checks what they typed.

A variable can hold an address, as in `url: ${BOT_URL}/chat`, or decide what is run, as `PATH` does. So only those that
hold a key may be typed. No message here repeats anything that was typed, since a key may be pasted into any field.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalgate.model.errors import InputError
from evalgate.model.redaction import is_secret_name
from evalgate.model.ruleset import Ruleset
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.systems.template import find_variables, walk_strings

_ADDRESS_KEYS = ("url", "base_url")
_DECLARED_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
"""What `api_key_env` must look like to be shown. Anything else may be a key that was pasted there."""
_PROGRAM_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]{0,60}_(API_KEY|TOKEN)")
_KEY = re.compile(r"/*[!-.0-~][!-~]{7,4095}")
"""Printable ASCII without spaces. A key of under 8 characters could not be told from the words of an answer."""


@dataclass(frozen=True)
class KeyVariable:
    """An environment variable that holds a key."""

    name: str
    is_set: bool
    """Whether the server has a value for it, which is used unless one is typed."""


@dataclass(frozen=True)
class KeyChoices:
    """The keys that may be typed for a test of one suite with one system."""

    variables: list[KeyVariable]
    """Those that the system's file, the judge and the simulated user name."""
    takes_other_keys: bool
    """Whether the system is a program. Its file names no key, so the person may name one."""
    address_variables: frozenset[str]
    """The variables that are part of an address, and so may never be typed."""

    def validate(self, typed: object) -> dict[str, str]:
        """Return the typed keys by variable, without those that were left blank. Raises InputError for any other."""
        if not isinstance(typed, dict) or not all(isinstance(value, str) for value in typed.values()):
            raise InputError("`keys` must map the name of each variable to its key, as text.")
        keys = {name: value.strip() for name, value in typed.items() if value.strip()}
        if not all(map(self._may_be_typed, keys)):
            allowed = [variable.name for variable in self.variables]
            if self.takes_other_keys:
                allowed.append("a name in capitals that ends in _API_KEY or _TOKEN")
            remedy = f"Use {' or '.join(allowed)}." if allowed else "This system takes no key."
            raise InputError(f"That variable cannot be set from the page. {remedy}")
        if not all(map(_KEY.fullmatch, keys.values())):
            raise InputError("A key has at least 8 characters, all ASCII, and no space. Paste it again.")
        return keys

    def _may_be_typed(self, name: str) -> bool:
        if any(variable.name == name for variable in self.variables):
            return True
        return self.takes_other_keys and bool(_PROGRAM_VARIABLE.fullmatch(name)) and name not in self.address_variables


def find_key_choices(system_file: Path, ruleset: Ruleset) -> KeyChoices:
    """Return the keys that may be typed. A faulty system file names none, and the test itself says what is wrong."""
    try:
        system = read_yaml(system_file, []).value
    except InputError:
        system = {}
    if not isinstance(system, dict):
        system = {}
    models = [model.dump_written_keys() for model in (ruleset.judge, ruleset.simulated_user) if model]
    sections = [system, *models]
    address_variables = frozenset(name for section in sections for name in _find_address_variables(section))
    names = {name for section in sections for name in _find_key_variables(section)} - address_variables
    variables = [KeyVariable(name, bool(os.environ.get(name, "").strip())) for name in sorted(names)]
    return KeyChoices(variables, "python" in system or "command" in system, address_variables)


def _find_address_variables(section: dict[str, Any]) -> Iterator[str]:
    """Yield the variables in a URL's scheme, host or path. One in its query cannot change where a request goes."""
    for key in _ADDRESS_KEYS:
        yield from find_variables(str(section.get(key, "")).partition("?")[0])


def _find_key_variables(section: dict[str, Any]) -> Iterator[str]:
    """Yield `api_key_env`, and each `${VARIABLE}` that is named like a secret or is the value of something that is."""
    declared = str(section.get("api_key_env") or "").strip()
    if _DECLARED_VARIABLE.fullmatch(declared):
        yield declared
    for path, template in walk_strings(section):
        for name in find_variables(template):
            if is_secret_name(name) or is_secret_name(str(path[-1])):
                yield name
