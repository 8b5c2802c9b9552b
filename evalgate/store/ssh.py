"""Signs records by running `ssh-keygen`, and verifies their signatures. evalgate never reads a private key itself.

`keys` always means one reviewer's public keys, each written as in a `.pub` file.
"""

import os
import stat
import subprocess
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.model.errors import EvalgateError

KEY_VARIABLE = "EVALGATE_SIGNING_KEY"
"""The environment variable that may hold the path of the key to sign with."""
_NAMESPACE = "evalgate"
"""Keeps a signature that was made for a commit or a login from counting here."""


class NoKeyError(Exception):
    """No private key that matches the public keys can be used. The text says what was tried."""


def sign(message: bytes, keys: tuple[str, ...]) -> str:
    """Return a signature of the message that one of the public keys verifies, or raise NoKeyError."""
    reason = "None is in ssh-agent or in ~/.ssh."
    with TemporaryDirectory() as scratch:
        for key_file in _candidate_key_files(keys, Path(scratch)):
            process = _run_ssh_keygen("sign", "-f", key_file, message=message)
            if process.returncode == 0:
                signature = process.stdout.decode()
                if is_valid_signature(message, signature, keys):
                    return signature
            if not key_file.is_relative_to(scratch):
                reason = _explain_unusable_key(key_file, did_sign=process.returncode == 0)
    raise NoKeyError(reason)


@lru_cache(maxsize=100_000)
def is_valid_signature(message: bytes, signature: str, keys: tuple[str, ...]) -> bool:
    """Return whether the signature was made for this message by the holder of one of the public keys."""
    from evalgate.store.ssh_ed25519 import is_signed_by  # Imported late, since most workspaces have no keys.

    if any(is_signed_by(message, signature, key, _NAMESPACE) for key in keys):
        return True
    with TemporaryDirectory() as scratch:
        signers_file = Path(scratch, "signers")
        signers_file.write_text("".join(f"reviewer {_strip_comment(key)}\n" for key in keys))
        signature_file = Path(scratch, "signature")
        signature_file.write_bytes(signature.encode())
        process = _run_ssh_keygen("verify", "-I", "reviewer", "-f", signers_file, "-s", signature_file, message=message)
        return process.returncode == 0


def _candidate_key_files(keys: tuple[str, ...], scratch: Path) -> Iterator[Path]:
    """Yield the key files to try: only the one that the user named, or else ssh-agent's keys and then `~/.ssh`."""
    named_file = os.environ.get(KEY_VARIABLE)
    if named_file:
        yield Path(named_file).expanduser()
        return
    bare_keys = [_strip_comment(key) for key in keys]
    if os.environ.get("SSH_AUTH_SOCK"):
        for key in bare_keys:  # Given a public key's file, ssh-keygen asks the agent to sign.
            (scratch / "agent.pub").write_text(f"{key}\n")
            yield scratch / "agent.pub"
    for public_file in sorted(Path.home().glob(".ssh/*.pub")):
        if _strip_comment(public_file.read_text(errors="replace")) in bare_keys:
            yield public_file.with_suffix("")


def _explain_unusable_key(key_file: Path, *, did_sign: bool) -> str:
    """Return why a key file gave no valid signature.

    This never quotes ssh-keygen, or a name that is not a file: the variable may hold the private key itself.
    """
    if not os.path.isfile(key_file):  # noqa: PTH113, since Path raises on a name that is too long.
        return f"The private key's file is missing, or {KEY_VARIABLE} is not its path."
    if did_sign:
        return f"{key_file} is another key."
    is_open_to_others = os.name == "posix" and key_file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    if is_open_to_others and key_file.suffix != ".pub":
        return f"{key_file} can be read by others, so ssh-keygen refuses it. Run `chmod 600` on it."
    return f"{key_file} cannot be loaded. If it has a passphrase, give it to `ssh-add`."


def _strip_comment(public_key: str) -> str:
    """Return a public key's type and data, without the comment after them."""
    return " ".join(public_key.split()[:2])


def _run_ssh_keygen(action: str, *arguments: str | Path, message: bytes) -> subprocess.CompletedProcess[bytes]:
    command = ["ssh-keygen", "-Y", action, "-n", _NAMESPACE, *arguments]
    try:
        return subprocess.run(command, input=message, capture_output=True)
    except FileNotFoundError:
        raise EvalgateError("signed records need `ssh-keygen`. Install OpenSSH 8.2 or later.") from None
