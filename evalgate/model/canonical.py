"""The one serialisation that evidence is written and hashed in. `docs/evidence.md` makes it a public contract."""

import hashlib
import json

# The standard library's encoder, because its spelling of floats and large integers does not move between versions.
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))


def text(value: object) -> str:
    """Compact JSON with sorted keys and literal non-ASCII characters."""
    return _ENCODER.encode(value)


def line(value: object) -> bytes:
    """The canonical text in UTF-8, ended by LF."""
    return (text(value) + "\n").encode()


def digest(content: bytes) -> str:
    """A SHA-256 that names its algorithm."""
    return "sha256:" + hashlib.sha256(content).hexdigest()
