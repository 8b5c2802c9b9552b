"""Each view as a person reads it in a terminal: the answer first, then its reasons, then what to run next.

Each module here registers its views with `draw` as it is imported.
"""

import importlib
import pkgutil

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw


def show(view: object, screen: Screen) -> None:
    """Loads modules only until one can draw the view, and first the one that is named like the view's own."""
    modules = [module.name for module in pkgutil.iter_modules(__path__)]
    for module in sorted(modules, key=lambda module: not type(view).__module__.endswith(f".{module}")):
        if type(view) not in draw.registry:
            importlib.import_module(f"{__name__}.{module}")
    draw(view, screen)
