"""evalgate: a release gate for applications on language models.

The names in `__all__` are the whole Python API, and `docs/python.md` describes them. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evalgate.model.version import VERSION as __version__

if TYPE_CHECKING:
    from evalgate.model.errors import EvalgateError, EvidenceError, InputError
    from evalgate.workflows.check import check
    from evalgate.workflows.compare import compare
    from evalgate.workflows.gate import gate
    from evalgate.workflows.run_captured import run_captured
    from evalgate.workflows.verify import verify

__all__ = [
    "EvalgateError",
    "EvidenceError",
    "InputError",
    "__version__",
    "check",
    "compare",
    "gate",
    "run_captured",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that the command line starts fast."""
    if name not in __all__:
        raise AttributeError(f"module 'evalgate' has no attribute {name!r}")
    return getattr(
        import_module("evalgate.model.errors" if name.endswith("Error") else f"evalgate.workflows.{name}"), name
    )
