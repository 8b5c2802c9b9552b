"""Finds a check by its name, and builds it from a rule."""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from typing import Any

from evalgate.checks import library
from evalgate.checks.answer import READER_REVISION
from evalgate.checks.base import Check
from evalgate.model.errors import suggest
from evalgate.model.record import refusal

READER = "reader"


@cache
def catalog() -> dict[str, type[Check]]:
    modules = [importlib.import_module(f"{library.__name__}.{m.name}") for m in pkgutil.iter_modules(library.__path__)]
    classes = [item for module in modules for item in vars(module).values() if isinstance(item, type)]
    return dict(sorted((item.name, item) for item in set(classes) if issubclass(item, Check) and "name" in vars(item)))


def build(name: str, options: dict[str, Any]) -> Check:
    """Raises a ValidationError that names each faulty option."""
    if name not in catalog():
        raise refusal([((), f"unknown check. {suggest(name, catalog())}")])
    return catalog()[name].model_validate(options)


def vet(name: str, options: dict[str, Any]) -> dict[str, Any]:
    return build(name, options).written()


def revisions(names: Iterable[str]) -> dict[str, str]:
    """Of the code that stands behind these checks today."""
    known = catalog()
    found = {name: str(known[name].revision) if name in known else "missing" for name in sorted({*names} - {READER})}
    return found | {READER: str(READER_REVISION)}
