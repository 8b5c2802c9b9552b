"""Finds the Python interpreter in which a user's function runs. It needs no evalgate installed in it."""

import shutil
import sys
from pathlib import Path

from evalgate.model.errors import InputError

_PLACES_IN_AN_ENVIRONMENT = ("bin/python", "Scripts/python.exe", "python.exe")


def find_interpreter(written: str | None, folder: Path) -> str:
    """Return the program that `written` names, or without it the Python that runs evalgate.

    It may be a path from `folder` to a Python or to a virtual environment, or a command such as `python3.12`. Links
    are not followed, since a virtual environment's Python is a link to one that lacks its packages.
    """
    if written is None:
        return sys.executable
    path = folder / Path(written).expanduser()
    candidates = [str(path / place) for place in _PLACES_IN_AN_ENVIRONMENT] if path.is_dir() else [str(path)]
    if written.startswith("py"):  # A missing environment named `env` must not be taken for that command.
        candidates.append(written)
    for candidate in candidates:
        program = shutil.which(candidate)
        if program:
            return str(Path(program).absolute())
    raise InputError(
        f"there is no Python at `{written}`. Name the application's virtual environment, such as .venv, or its python."
    )
