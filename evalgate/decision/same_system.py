"""Tells whether two runs called the same system, going by what each recorded about the origin of its answers.

A system stays the same while its code, its prompt and its model change, since that is what a release is for. It is
another one if it is reached in another way: through another function, command, address or system file. The answers of
a stub then say nothing about the system that the earlier run spoke for.
"""

import re
import shlex
from pathlib import PurePosixPath

from evalgate.model.run import Origin

_IMPORTED = "outputs"
_PYTHON_INTERPRETER = re.compile(r"python[\d.]*(\.exe)?")


def is_same_system(old: Origin, new: Origin) -> bool:
    """Return whether two runs reached the system in the same way. Files of imported outputs may have any name."""
    if old.adapter != new.adapter or (new.kind == "synthetic" and old.kind != "synthetic"):
        return False
    if new.adapter == _IMPORTED:
        return True
    if new.adapter == "python":
        return _normalise_function(old.command) == _normalise_function(new.command)
    if new.adapter == "command":
        return _normalise_command(old.command) == _normalise_command(new.command)
    if old.file and new.file and old.file != new.file:
        return False
    # Another vendor's model has another address.
    return old.model != new.model or old.written_address == new.written_address


def describe_system(origin: Origin) -> str:
    """Return a short name for the system behind a run, such as "`bot.py:answer`" or "imported outputs"."""
    if origin.adapter == _IMPORTED:
        return "synthetic outputs" if origin.kind == "synthetic" else "imported outputs"
    name = f"`{origin.command}`"
    if origin.file:
        name += f" of {origin.file}"
    return f"{name} (synthetic)" if origin.kind == "synthetic" else name


def find_borrowed_system(earlier: Origin, new: Origin) -> str | None:
    """Return the other system, if any, whose answers a run would hold if it kept those of an earlier run."""
    return earlier.kept_system if is_same_system(earlier, new) else describe_system(earlier)


def _normalise_function(target: str) -> str:
    """Return `app.bot:answer` for each way to write it, such as `./app/bot.py:answer`."""
    module, _, function = target.rpartition(":")
    parts = PurePosixPath(module.replace("\\", "/").removesuffix(".py")).parts
    return f"{'.'.join(parts)}:{function}"


def _normalise_command(command: str) -> list[str]:
    """Return a command's words, without what differs between two people's machines: `./`, and which Python runs it."""
    try:
        words = [word.removeprefix("./") for word in shlex.split(command)]
    except ValueError:  # The removal of a secret may have taken a quote with it.
        return [command]
    if words and _PYTHON_INTERPRETER.fullmatch(PurePosixPath(words[0]).name):
        words[0] = "python"
    return words
