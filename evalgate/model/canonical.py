"""Serialises values as canonical JSON, the one form in which evidence is written and hashed.

Evidence is what evalgate stores about runs and reviews. Equal values must always give equal bytes, because anyone may
recompute their hashes. `docs/evidence.md` makes the form a public contract.
"""

import hashlib
import json

# The standard library's encoder, because its spelling of floats and large integers does not move between versions.
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))


def to_text(value: object) -> str:
    """Return the value as compact JSON, with sorted keys and literal non-ASCII characters."""
    return _ENCODER.encode(value)


def to_line(value: object) -> bytes:
    """Return the value's canonical JSON as one line of UTF-8, ended by LF."""
    return (_ENCODER.encode(value) + "\n").encode()


def digest(content: bytes) -> str:
    """Return the SHA-256 of the content, as `sha256:` and 64 hexadecimal digits."""
    return "sha256:" + hashlib.sha256(content).hexdigest()
