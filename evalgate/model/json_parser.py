"""Parses JSON text."""

import json
import re
from typing import Any

import jiter
import orjson

from evalgate.model import limits

_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise KeyError(key)
            seen.add(key)
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, strict=False)


def parse_lenient_json(text: str) -> Any:
    """Raises a ValueError that says what to mend. Half an emoji, as a cut-off stream leaves, becomes U+FFFD."""
    try:
        return jiter.from_json(text.encode(), catch_duplicate_keys=True)
    except ValueError:  # The standard library is five times slower, but takes a raw tab, and words its errors better.
        text = _ESCAPES.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    try:
        return _DECODER.decode(text)
    except KeyError as error:
        raise ValueError(f"the key `{error.args[0]}` is written twice. Remove one") from None
    except RecursionError:
        raise ValueError(f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it") from None


def parse_json(text: str | bytes) -> Any:
    """Parse JSON that evalgate wrote itself."""
    return jiter.from_json(text.encode() if isinstance(text, str) else text)


def parse_strict_json(text: str | bytes) -> Any:
    """Parse JSON exactly as the standard defines it, or raise `json.JSONDecodeError`."""
    return orjson.loads(text)
