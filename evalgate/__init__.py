"""evalgate: a release gate for applications on language models.

The names in `__all__` are the whole Python API, and `docs/python.md` describes them. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evalgate.model.errors import EvalgateError, EvidenceError, InputError
from evalgate.model.version import VERSION as __version__

if TYPE_CHECKING:
    from evalgate.checks.answer import Answer
    from evalgate.checks.base import PASSED, Check, Observation, failed, unsure
    from evalgate.features.gate.gate import gate
    from evalgate.features.gate.verify import verify
    from evalgate.features.queries.check import check
    from evalgate.features.queries.compare import compare
    from evalgate.features.run.captured import run_captured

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
    "unsure",
    "verify",
]
_HOMES = {
    "Answer": "checks.answer",
    "check": "features.queries.check",
    "compare": "features.queries.compare",
    "gate": "features.gate.gate",
    "run_captured": "features.run.captured",
    "verify": "features.gate.verify",
} | dict.fromkeys(("PASSED", "Check", "Observation", "failed", "unsure"), "checks.base")


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that the command line starts fast."""
    if name not in _HOMES:
        raise AttributeError(f"module 'evalgate' has no attribute {name!r}")
    return getattr(import_module(f"evalgate.{_HOMES[name]}"), name)
