"""Finds a check by its name, among the built-in ones and those of plugins, and builds it from its options.

A plugin is an installed package that offers a check through an entry point. Each check has a *revision*, which a run
stores with its results, so that they are computed again when the check's code changes.
"""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pydantic import ValidationError

from evalgate.checks.answer import READER_REVISION, Answer
from evalgate.checks.base import Check, Observation, excerpt
from evalgate.model.errors import find_closest_word
from evalgate.model.record import build_validation_error, list_validation_problems
from evalgate.model.result import Status

READER = "reader"
"""The name under which the revision of the code that parses answers is stored, beside those of the checks."""
PLUGIN_GROUP = "evalgate.checks"
"""The entry point group of plugins."""
_LIBRARY = "evalgate.checks.library"
"""The package of built-in checks. They are discovered, not imported, so a check may use this module to build others."""


class _UnbuildableCheck(Check):
    """Stands in for a check that cannot be built, and gives an ERROR with the reason on every answer."""

    name = "broken"

    reason: str

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Return the ERROR, whatever the answer is."""
        return [Observation(Status.ERROR, self.reason)]


@cache
def built_in_checks() -> dict[str, type[Check]]:
    """Return every check that ships with evalgate, by name and in order of name."""
    checks: dict[str, type[Check]] = {}
    for module_name in _list_library_modules():
        checks |= _load_library_module(module_name)
    return dict(sorted(checks.items()))


@cache
def _find_built_in(name: str) -> type[Check] | None:
    """Return the built-in check of this name, if there is one, importing as few modules as possible.

    Most checks are in a module that is named for their family, as `text.contains` is in `text.py`, so that goes first.
    """
    family = name.partition(".")[0]
    for module_name in sorted(_list_library_modules(), key=lambda module_name: not module_name.startswith(family)):
        checks = _load_library_module(module_name)
        if name in checks:
            return checks[name]
    return None


def _list_library_modules() -> list[str]:
    library = importlib.import_module(_LIBRARY)
    return [module.name for module in pkgutil.iter_modules(library.__path__)]


def _load_library_module(module_name: str) -> dict[str, type[Check]]:
    """Import a module of the library, and return its checks by name. A base class has no name, and is left out."""
    checks = {}
    for member in vars(importlib.import_module(f"{_LIBRARY}.{module_name}")).values():
        if isinstance(member, type) and issubclass(member, Check) and "name" in vars(member):
            checks[member.name] = member
    return checks


@cache
def find_plugins() -> dict[str, EntryPoint]:
    """Return the entry points of installed plugins by check name. A plugin can never replace a built-in check."""
    return {point.name: point for point in entry_points(group=PLUGIN_GROUP) if point.name not in built_in_checks()}


@cache
def _list_plugin_targets(name: str) -> list[str]:
    """Return the `module:Class` of each plugin that offers a check of this name."""
    return sorted({point.value for point in entry_points(group=PLUGIN_GROUP, name=name)})


def list_usable_checks() -> dict[str, type[Check]]:
    """Return every usable check by name: the built-in ones, and those of the plugins that load."""
    checks = dict(built_in_checks())
    for name in sorted(find_plugins()):
        try:
            checks[name] = find_check(name)
        except ValidationError:
            continue
    return checks


def find_check(name: str) -> type[Check]:
    """Return the class of a check. Raises a ValidationError if the name is unknown, or its plugin cannot be used."""
    built_in = _find_built_in(name)
    if built_in:
        return built_in
    if name not in find_plugins():
        similar = find_closest_word(name, [*built_in_checks(), *find_plugins()])
        remedy = f"Did you mean `{similar}`?" if similar else "Install its plugin, or see `evalgate checks`."
        raise build_validation_error([((), f"unknown check. {remedy}")])
    targets = _list_plugin_targets(name)
    if len(targets) > 1:
        raise build_validation_error(
            [((), f"more than one plugin has this name: {', '.join(targets)}. Uninstall all but one.")]
        )
    try:
        loaded = find_plugins()[name].load()
        if not (isinstance(loaded, type) and issubclass(loaded, Check)) or loaded.__abstractmethods__:
            raise TypeError("it is not a subclass of evalgate.Check with an `inspect` method")
    except (Exception, SystemExit) as error:
        raise build_validation_error(
            [((), f"its plugin does not load: {excerpt(str(error))}. Fix or reinstall it.")]
        ) from None
    return loaded


def build_check(name: str, options: dict[str, Any]) -> Check:
    """Return the named check with these options. Raises a ValidationError that names each invalid option."""
    return find_check(name).model_validate(options)


def build_or_stand_in(name: str, options: dict[str, Any]) -> Check:
    """Return the named check or, if it cannot be built, a stand-in that gives an ERROR on every answer.

    This is for the rules in a stored run, which a user cannot fix.
    """
    try:
        return build_check(name, options)
    except ValidationError as error:
        _, message = list_validation_problems(error)[0]
        return _UnbuildableCheck(reason=message.removesuffix("."))


def validate_options(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """Validate a check's options, and return them in the form that a run stores.

    Pass this function as pydantic's validation context when you parse a ruleset or a case.
    """
    return build_check(name, options).dump_written_keys()


def find_revision(name: str) -> str:
    """Return the revision of a check's installed code. For a plugin, that is its distribution's name and version."""
    built_in = _find_built_in(name)
    if built_in:
        return str(built_in.revision)
    distribution = find_plugins()[name].dist if name in find_plugins() else None
    return f"{distribution.name} {distribution.version}" if distribution else "missing"


def find_revisions(names: Iterable[str]) -> dict[str, str]:
    """Return the revision of each named check, and that of the code that parses answers."""
    by_name = {name: find_revision(name) for name in sorted(set(names) - {READER})}
    return by_name | {READER: str(READER_REVISION)}
