"""evalgate: a release gate for applications on language models.

The names in `__all__` are the whole Python API, and `docs/python.md` describes them. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evalgate.model.errors import EvalgateError, EvidenceError, InputError
from evalgate.model.version import VERSION as __version__

if TYPE_CHECKING:
    from evalgate.checks.base import PASSED, Check, failed, unsure
    from evalgate.workflows.check import check
    from evalgate.workflows.compare import compare
    from evalgate.workflows.gate import gate
    from evalgate.workflows.run_captured import run_captured
    from evalgate.workflows.verify import verify

__all__ = [
    "PASSED",
    "Check",
    "EvalgateError",
    "EvidenceError",
    "InputError",
    "__version__",
    "check",
    "compare",
    "failed",
    "gate",
    "run_captured",
    "unsure",
    "verify",
]
_FOR_PLUGINS = ("PASSED", "Check", "failed", "unsure")


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that the command line starts fast."""
    if name not in __all__:
        raise AttributeError(f"module 'evalgate' has no attribute {name!r}")
    return getattr(
        import_module("evalgate.checks.base" if name in _FOR_PLUGINS else f"evalgate.workflows.{name}"), name
    )
