"""Checks the arguments of the public functions, so that a wrong one is an InputError before anything is written.

A parameter means the same in every function, so one table says what each may be. The command line has Typer for this.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import partial, wraps
from numbers import Integral, Real
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.shared.progress import no_progress


class _Expected(Exception):
    """An argument is wrong. The message says what it must be."""


def with_checked_arguments(function: Callable[..., Any], label: str) -> Callable[..., Any]:
    """Return a function for which a wrong, missing or unknown argument raises InputError, which calls it `label`."""
    signature = inspect.signature(function)
    parameters = signature.parameters
    rules = {name: _RULES[name] for name in parameters}
    takes_any_keyword = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for name in keywords:
            if name not in parameters and not takes_any_keyword:
                raise InputError(f"{label} has no argument `{name}`. {suggest_known_word(name, parameters)}")
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise InputError(f"{label}: {error}. Call it as {label}({_describe_parameters(signature)}).") from None
        problems = []
        for name, value in bound.arguments.items():
            if value is None and parameters[name].default is None:
                continue
            try:
                bound.arguments[name] = rules[name](value)
            except _Expected as expected:
                problems.append(f"{label}: `{name}` must be {expected}, and is {_describe_value(value)}.")
        if problems:
            raise InputError(*problems)
        return function(*bound.args, **bound.kwargs)

    return checked


def _describe_parameters(signature: inspect.Signature) -> str:
    """Return the parameters that come by position or must be given, such as `suite, name=…, outputs=…`."""
    words = []
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            words.append(name)
        elif parameter.kind is parameter.KEYWORD_ONLY and parameter.default is parameter.empty:
            words.append(f"{name}=…")
    return ", ".join([*words, "KEYWORD=…"])


def _describe_value(value: object) -> str:
    """Return a small number or None as it is, and of anything else only the type, since it may hold a secret."""
    if value is None or isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64):
        return repr(value)
    return f"of the type {type(value).__name__}"


def _text(expected: str, value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise _Expected(expected)
    return value


def _path(expected: str, value: Any) -> str:
    return _text(expected, os.fspath(value) if isinstance(value, os.PathLike) else value)


def _flag(value: Any) -> bool:
    if value is not None and not (isinstance(value, int) and value in (0, 1)):
        raise _Expected("True or False")
    return bool(value)


def _whole_number(lowest: int, highest: int, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise _Expected(f"a whole number from {lowest} to {highest}")
    return int(value)


def _amount(unit: str, highest: int, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not (value <= highest and not value < 0.01):
        raise _Expected(f"from 0.01 to {highest:,} {unit}")
    return float(value)


def _texts(expected: str, value: Any) -> list[str]:
    """Return the texts of any collection. One text stands for a list of one, and not for its letters."""
    if isinstance(value, str):
        return [value] if value else []
    if value is not None and not isinstance(value, Iterable):
        raise _Expected(expected)
    return [_text(expected, item) for item in (() if value is None else value)]


def _day(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, date | str | int):
        raise _Expected('a date, or a text such as "2026-07-01"')
    return value


def _can_be_called_with(function: Any, count: int) -> bool:
    """Return whether this is a callable that takes so many arguments by position."""
    if not callable(function):
        return False
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # A compiled function may not show its signature.
        pass
    return True


def _progress(value: Any) -> Any:
    """Return the user's progress function as one that takes `is_error`, whether or not theirs does."""
    if value is None:
        return no_progress
    expected = "a function of (items, label, total, is_error=None) that returns the items"
    needs_is_error = not _can_be_called_with(value, 3)
    takes_is_error = _can_be_called_with(value, 4)
    if needs_is_error and not takes_is_error:
        raise _Expected(expected)

    def progress(items: Iterable[Any], label: str, total: int | None, is_error: object = None) -> Iterable[Any]:
        if needs_is_error or (takes_is_error and is_error):
            counted = value(items, label, total, is_error)
        else:
            counted = value(items, label, total)
        if not isinstance(counted, Iterable):
            raise InputError(f"`progress` must be {expected}, and what it returned is {_describe_value(counted)}.")
        return counted

    return progress


def _system(value: Any) -> Any:
    if _can_be_called_with(value, 1) and not isinstance(value, type):
        return value
    return _path("a function of one argument, the case, or a system file's path (answers go in `outputs`)", value)


def _outputs(value: Any) -> Any:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | os.PathLike):
        return value
    return _path("a mapping from case ids to answers, a list of outputs, or a JSONL file's path", value)


def _message(value: Any) -> str:
    if not isinstance(value, str):
        raise _Expected("a text")
    return value


def _claim(value: Any) -> Any:
    if not all(hasattr(value, attribute) for attribute in ("index", "where", "text")):
        raise _Expected("one of the answer's claims")
    return value


def _any_keywords(value: Mapping[str, Any]) -> Mapping[str, Any]:
    return value


_run_name = partial(_text, "a run's name, such as `result.run.name`")
_RULES: dict[str, Callable[[Any], Any]] = {
    "at": _day,
    "base": partial(_text, "the name of a git branch or commit"),
    "baseline": _run_name,
    "candidate": _run_name,
    "cases": partial(_texts, "a list of case ids, each a text"),
    "claim": _claim,
    "cluster": partial(_text, "a Dask scheduler's address"),
    "envelope": _flag,
    "evidence": _any_keywords,
    "jobs": partial(_whole_number, 1, limits.JOBS),
    "message": _message,
    "name": partial(_text, "a name for the run"),
    "outputs": _outputs,
    "progress": _progress,
    "rate_limit": partial(_amount, "calls a minute", 1_000_000),
    "record": _flag,
    "retries": partial(_whole_number, 0, 100),
    "run": _run_name,
    "slices": partial(_texts, 'a list of texts such as "language=de"'),
    "stage": partial(_text, '"merge", "shadow" or "release"'),
    "suite": partial(_text, "a suite's name"),
    "synthetic": _flag,
    "system": _system,
    "timeout": partial(_amount, "seconds", 86_400),
    "trials": partial(_whole_number, 1, limits.TRIALS),
    "workspace": partial(_path, "a folder's path"),
}
"""By parameter, a function that returns the argument as the features take it, or raises _Expected."""
