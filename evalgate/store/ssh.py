"""Signs and verifies with `ssh-keygen`. evalgate never reads a private key itself."""

import os
import subprocess
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.model.errors import EvalgateError

KEY_VARIABLE = "EVALGATE_SIGNING_KEY"
_NAMESPACE = ("-n", "evalgate")
"""Keeps a signature that was made for a commit or a login from counting here."""


class NoKeyError(Exception):
    """No private half of the keys is at hand. Its text says what was tried."""


def sign(message: bytes, keys: tuple[str, ...]) -> str:
    """A signature by one of these public keys."""
    why = "None is in ssh-agent or in ~/.ssh."
    with TemporaryDirectory() as folder:
        for file in _key_files(keys, Path(folder)):
            done = _keygen("sign", *_NAMESPACE, "-f", file, message=message)
            if not done.returncode and verifies(message, signature := done.stdout.decode(), keys):
                return signature
            if not file.is_relative_to(folder):
                why = _unfit(file, done)
    raise NoKeyError(why)


@lru_cache(maxsize=100_000)
def verifies(message: bytes, signature: str, keys: tuple[str, ...]) -> bool:
    with TemporaryDirectory() as folder:
        signers, signed = Path(folder, "signers"), Path(folder, "signature")
        signers.write_text("".join(f"reviewer {_bare(key)}\n" for key in keys))
        signed.write_bytes(signature.encode())
        return not _keygen(
            "verify", *_NAMESPACE, "-I", "reviewer", "-f", signers, "-s", signed, message=message
        ).returncode


def _key_files(keys: tuple[str, ...], scratch: Path) -> Iterator[Path]:
    """The file that the user named. Or else the agent, which a public key stands for, and then ~/.ssh."""
    if named := os.environ.get(KEY_VARIABLE):
        yield Path(named).expanduser()
        return
    for key in keys if os.environ.get("SSH_AUTH_SOCK") else ():
        (scratch / "agent.pub").write_text(f"{_bare(key)}\n")
        yield scratch / "agent.pub"
    for public in sorted(Path.home().glob(".ssh/*.pub")):
        if _bare(public.read_text(errors="replace")) in map(_bare, keys):
            yield public.with_suffix("")


def _unfit(file: Path, done: subprocess.CompletedProcess[bytes]) -> str:
    """Never quotes ssh-keygen, nor a name that is no file: the variable may hold the key itself."""
    if not os.path.isfile(file):  # noqa: PTH113, since Path raises on a name that is too long.
        return f"The private key's file is missing, or {KEY_VARIABLE} is not its path."
    if not done.returncode:
        return f"{file} is another key."
    if os.name == "posix" and file.stat().st_mode & 0o077 and file.suffix != ".pub":
        return f"{file} can be read by others, so ssh-keygen refuses it. Run `chmod 600` on it."
    return f"{file} cannot be loaded. If it has a passphrase, give it to `ssh-add`."


def _bare(key: str) -> str:
    return " ".join(key.split()[:2])


def _keygen(action: str, *arguments: str | Path, message: bytes) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", "-Y", action, *arguments], input=message, capture_output=True)
    except FileNotFoundError:
        raise EvalgateError("signed records need `ssh-keygen`. Install OpenSSH 8.2 or later.") from None
