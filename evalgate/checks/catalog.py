"""Finds a check by its name, among those that ship and those that plugins offer, and builds it from a rule."""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pydantic import ValidationError

from evalgate.checks.answer import READER_REVISION, Answer
from evalgate.checks.base import Check, Observation, excerpt
from evalgate.model.errors import closest
from evalgate.model.record import problems, refusal
from evalgate.model.result import Status

READER = "reader"
PLUGIN_GROUP = "evalgate.checks"
_LIBRARY = "evalgate.checks.library"
"""The package of shipped checks. They are discovered like plugins, so a check may build other checks by name."""


class _Broken(Check):
    name = "broken"

    reason: str

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        return [Observation(Status.ERROR, self.reason)]


@cache
def shipped() -> dict[str, type[Check]]:
    return dict(sorted({item for module in _modules() for item in _checks_in(module).items()}))


@cache
def _shipped(name: str) -> type[Check] | None:
    """Loads no more of the library than it must: most checks are in a module that is named for their family."""
    modules = sorted(_modules(), key=lambda module: not module.startswith(name.partition(".")[0]))
    return next((found for module in modules if (found := _checks_in(module).get(name))), None)


def _modules() -> list[str]:
    library = importlib.import_module(_LIBRARY)
    return [module.name for module in pkgutil.iter_modules(library.__path__)]


def _checks_in(module: str) -> dict[str, type[Check]]:
    items = vars(importlib.import_module(f"{_LIBRARY}.{module}")).values()
    return {c.name: c for c in items if isinstance(c, type) and issubclass(c, Check) and "name" in vars(c)}


@cache
def plugins() -> dict[str, EntryPoint]:
    """Looked for only when a name is not one of ours, so a plugin can never replace a check that ships."""
    return {point.name: point for point in entry_points(group=PLUGIN_GROUP) if point.name not in shipped()}


@cache
def _offering(name: str) -> list[str]:
    return sorted({point.value for point in entry_points(group=PLUGIN_GROUP, name=name)})


def catalog() -> dict[str, type[Check]]:
    """Every check that can be used."""
    found = dict(shipped())
    for name in sorted(plugins()):
        try:
            found[name] = find(name)
        except ValidationError:
            continue
    return found


def find(name: str) -> type[Check]:
    if ours := _shipped(name):
        return ours
    if name not in plugins():
        near = closest(name, [*shipped(), *plugins()])
        remedy = f"Did you mean `{near}`?" if near else "Install its plugin, or see `evalgate checks`."
        raise refusal([((), f"unknown check. {remedy}")])
    if len(rivals := _offering(name)) > 1:
        raise refusal([((), f"more than one plugin has this name: {', '.join(rivals)}. Uninstall all but one.")])
    try:
        found = plugins()[name].load()
        if not (isinstance(found, type) and issubclass(found, Check)) or found.__abstractmethods__:
            raise TypeError("it is not a subclass of evalgate.Check with an `inspect` method")
    except (Exception, SystemExit) as error:
        raise refusal([((), f"its plugin does not load: {excerpt(str(error))}. Mend or reinstall it.")]) from None
    return found


def build(name: str, options: dict[str, Any]) -> Check:
    """Raises a ValidationError that names each faulty option."""
    return find(name).model_validate(options)


def build_pinned(name: str, options: dict[str, Any]) -> Check:
    """A rule in old evidence cannot be mended, so one that cannot be built is an ERROR on each of its cases."""
    try:
        return build(name, options)
    except ValidationError as error:
        return _Broken(reason=problems(error)[0][1].removesuffix("."))


def vet(name: str, options: dict[str, Any]) -> dict[str, Any]:
    return build(name, options).written()


def revision(name: str) -> str:
    """Of the code that stands behind a check today. For a plugin, that is its distribution's version."""
    if ours := _shipped(name):
        return str(ours.revision)
    source = plugins()[name].dist if name in plugins() else None
    return f"{source.name} {source.version}" if source else "missing"


def revisions(names: Iterable[str]) -> dict[str, str]:
    return {name: revision(name) for name in sorted({*names} - {READER})} | {READER: str(READER_REVISION)}
