"""The one serialisation that evidence is written and hashed in. `docs/evidence.md` makes it a public contract."""

import hashlib
import json
from contextlib import suppress

import orjson

# The standard library's encoder, because its spelling of floats and large integers does not move between versions.
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))
_SPELT_ALIKE = frozenset({str, int})
"""Without floats, orjson gives the same bytes several times faster."""


def text(value: object) -> str:
    """Compact JSON with sorted keys and literal non-ASCII characters."""
    return _ENCODER.encode(value)


def line(value: object, floats: bool = True) -> bytes:
    """The canonical text in UTF-8, ended by LF. Say that it has no `floats` only where its type rules them out."""
    if not floats or (type(value) is dict and _SPELT_ALIKE.issuperset(map(type, value.values()))):
        with suppress(orjson.JSONEncodeError):
            # Adding the LF here also copies the line out of a buffer of some kilobytes, which would stay with it.
            return orjson.dumps(value, option=orjson.OPT_SORT_KEYS) + b"\n"
    return (text(value) + "\n").encode()


def digest(content: bytes) -> str:
    """A SHA-256 that names its algorithm."""
    return "sha256:" + hashlib.sha256(content).hexdigest()
