"""The user's regexes and JMESPaths, applied to a model's output."""

from functools import lru_cache
from typing import Any

import regex

from evalgate.checks.claims import Unreadable
from evalgate.model import limits


@lru_cache(maxsize=4096)
def _compiled(pattern: str, ignore_case: bool) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)


def search(pattern: str, text: str, ignore_case: bool = False) -> regex.Match[str] | None:
    """Raises TimeoutError past the limit on a regex's time."""
    compiled = _compiled(pattern, ignore_case)
    # Letting other threads run meanwhile costs a third of a short search, and counts their time against the limit.
    return compiled.search(text, concurrent=False, timeout=limits.REGEX_SECONDS)


def select(path: str, data: Any) -> Any:
    """None where the path leads nowhere. Raises Unreadable where it meets a value of a type that it cannot take."""
    import jmespath

    try:
        return jmespath.search(path, data)
    except jmespath.exceptions.JMESPathTypeError as error:
        if error.current_value is None:
            return None
    except jmespath.exceptions.JMESPathError:
        raise
    except (TypeError, ValueError, ArithmeticError):
        pass  # The library lets these through, as when `score > 1` meets text.
    raise Unreadable(f"the output holds a value that `{path}` cannot take")
