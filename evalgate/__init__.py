"""evalgate: a release gate for applications on language models.

The names in `__all__` are the whole Python API, and `docs/python.md` describes them. Every submodule is private.

PYTEST_DONT_REWRITE: pytest would otherwise recompile any package that ships with a plugin, or warn that it is too late.
"""

from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

from evalgate.model.errors import EvalgateError, EvidenceError, InputError
from evalgate.model.version import VERSION as __version__

if TYPE_CHECKING:
    from evalgate.api.answers import run_captured
    from evalgate.api.testing import test
    from evalgate.checks.answer import Answer
    from evalgate.checks.base import PASSED, Check, Observation, failed, unsure
    from evalgate.features.gate.gate import gate
    from evalgate.features.gate.verify import verify
    from evalgate.features.queries.check import check
    from evalgate.features.queries.compare import compare

__all__ = [
    "PASSED",
    "Answer",
    "Check",
    "EvalgateError",
    "EvidenceError",
    "InputError",
    "Observation",
    "__version__",
    "check",
    "compare",
    "failed",
    "gate",
    "run_captured",
    "test",
    "unsure",
    "verify",
]

# The module that defines each public name that is imported only when it is first used.
_MODULES = {
    "PASSED": "checks.base",
    "Answer": "checks.answer",
    "Check": "checks.base",
    "Observation": "checks.base",
    "check": "features.queries.check",
    "compare": "features.queries.compare",
    "failed": "checks.base",
    "gate": "features.gate.gate",
    "run_captured": "api.answers",
    "test": "api.testing",
    "unsure": "checks.base",
    "verify": "features.gate.verify",
}


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that the command line starts quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'evalgate' has no attribute {name!r}")
    value = getattr(import_module(f"evalgate.{_MODULES[name]}"), name)
    if isinstance(value, FunctionType):
        from evalgate.api.arguments import with_checked_arguments

        value = with_checked_arguments(value, f"evalgate.{name}")
        value.__module__ = __name__  # Pickle finds a function by its module and name.
    return globals().setdefault(name, value)


def __dir__() -> list[str]:
    """List the public names, so that a notebook completes those that are not imported yet."""
    return sorted({*globals(), *__all__})
