"""Verifies the usual kind of SSH signature, Ed25519, in this process. Starting `ssh-keygen` takes far longer.

The format is in OpenSSH's PROTOCOL.sshsig. Nothing is parsed: a signature is recognised only if everything but its last
64 bytes is exactly what `ssh-keygen` writes for the key, and libsodium checks those.
"""

import hashlib
from base64 import b64decode

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

_MAGIC = b"SSHSIG"
_VERSION = (1).to_bytes(4)
_KEY_TYPE = b"ssh-ed25519"
_HASH_NAME = b"sha512"
_KEY_BYTES = 32
_SIGNATURE_BYTES = 64
_FIRST_LINE = "-----BEGIN SSH SIGNATURE-----\n"
_LAST_LINE = "\n-----END SSH SIGNATURE-----\n"


def is_signed_by(message: bytes, signature: str, public_key: str, namespace: str) -> bool:
    """Return whether this is an Ed25519 key's signature of the message. It is False for any other type of key."""
    if not signature.startswith(_FIRST_LINE) or not signature.endswith(_LAST_LINE):
        return False
    try:
        key_type, key_text = public_key.split()[:2]
        key_blob = b64decode(key_text, validate=True)
        blob = b64decode(signature[len(_FIRST_LINE) : -len(_LAST_LINE)].replace("\n", ""), validate=True)
    except ValueError:
        return False
    raw_key = key_blob[-_KEY_BYTES:]
    raw_signature = blob[-_SIGNATURE_BYTES:]
    reserved = b""
    scope = _encode(namespace.encode(), reserved, _HASH_NAME)
    is_ed25519 = key_type.encode() == _KEY_TYPE and key_blob == _encode(_KEY_TYPE, raw_key)
    expected_blob = _MAGIC + _VERSION + _encode(key_blob) + scope + _encode(_encode(_KEY_TYPE, raw_signature))
    if not is_ed25519 or blob != expected_blob:
        return False
    try:
        VerifyKey(raw_key).verify(_MAGIC + scope + _encode(hashlib.sha512(message).digest()), raw_signature)
    except BadSignatureError:
        return False
    return True


def _encode(*fields: bytes) -> bytes:
    """Return the fields as SSH writes them, each after its length."""
    return b"".join(len(field).to_bytes(4) + field for field in fields)
