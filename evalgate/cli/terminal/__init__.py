"""Each view as a person reads it in a terminal: the answer first, then its reasons, then what to run next.

Each module here registers its views with `draw` as it is imported.
"""

import importlib
import pkgutil

from evalgate.cli.terminal.drawing import draw

__all__ = ["draw"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
