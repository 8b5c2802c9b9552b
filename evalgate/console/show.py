"""Finds the function that draws a view in the terminal, and calls it."""

import importlib

import evalgate.console.files  # noqa: F401
from evalgate.console.drawing import draw
from evalgate.console.screen import Screen


def show(view: object, screen: Screen) -> None:
    """Draw a view on the screen.

    A view that is defined in a feature's `views` is drawn by the module of the same name in that feature's `terminal`.
    Only that module is imported, so that a command starts quickly.
    """
    if type(view) not in draw.registry:
        importlib.import_module(type(view).__module__.replace(".views", ".terminal"))
    draw(view, screen)
