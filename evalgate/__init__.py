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
    from evalgate.workflows.gating.gate import gate
    from evalgate.workflows.gating.verify import verify
    from evalgate.workflows.looking.check import check
    from evalgate.workflows.looking.compare import compare
    from evalgate.workflows.running.captured import run_captured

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
    "check": "workflows.looking.check",
    "compare": "workflows.looking.compare",
    "gate": "workflows.gating.gate",
    "run_captured": "workflows.running.captured",
    "verify": "workflows.gating.verify",
} | dict.fromkeys(("PASSED", "Check", "Observation", "failed", "unsure"), "checks.base")


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that the command line starts fast."""
    if name not in _HOMES:
        raise AttributeError(f"module 'evalgate' has no attribute {name!r}")
    return getattr(import_module(f"evalgate.{_HOMES[name]}"), name)
