"""Applies the regexes and JMESPaths that users write to a system's output, which may be of any size or shape."""

from functools import lru_cache
from typing import Any

import regex

from evalgate.checks.claims import WrongShapeError
from evalgate.model import limits


@lru_cache(maxsize=4096)
def _compile(pattern: str, ignore_case: bool) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)


def search(pattern: str, text: str, ignore_case: bool = False) -> regex.Match[str] | None:
    """Return the first match of a regex in a text. Raises a TimeoutError if the search runs past the time limit."""
    # Letting other threads run meanwhile costs a third of a short search, and counts their time against the limit.
    return _compile(pattern, ignore_case).search(text, concurrent=False, timeout=limits.REGEX_SECONDS)


def search_words(pattern: str, text: str, ignore_case: bool = False) -> regex.Match[str] | None:
    """Return the first match that has a letter or a digit. In a normalised text, any other is about typography."""
    matches = _compile(pattern, ignore_case).finditer(text, concurrent=False, timeout=limits.REGEX_SECONDS)
    return next((match for match in matches if any(character.isalnum() for character in match[0])), None)


def select(path: str, data: Any) -> Any:
    """Return what a JMESPath selects from some JSON, or None where the path leads nowhere.

    If the path meets a value of a type that it cannot take, this raises the exception that makes a check SKIPPED.
    """
    import jmespath

    try:
        return jmespath.search(path, data)
    except jmespath.exceptions.JMESPathTypeError as error:
        if error.current_value is None:  # A function was given something that is absent.
            return None
    except jmespath.exceptions.JMESPathError:
        raise  # The path itself is wrong. This is also a ValueError, which must not be caught below.
    except (TypeError, ValueError, ArithmeticError):
        pass  # The library lets these through, as when `score > 1` meets text.
    raise WrongShapeError(f"the output has a value of the wrong type for the expression `{path}`")
