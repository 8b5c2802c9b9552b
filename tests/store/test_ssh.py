"""Signatures that are verified in process get the same answer as from ssh-keygen."""

import subprocess
from base64 import b64decode, encodebytes
from random import Random

import pytest

from evalgate.store import ssh
from evalgate.store.ssh_ed25519 import is_signed_by

MESSAGE = b"sha256:abc\n"


def sign(folder, name, key_type="ed25519", namespace="evalgate"):
    """Returns a new public key, and its signature of the message."""
    key = folder / name
    subprocess.run(["ssh-keygen", "-q", "-t", key_type, "-N", "", "-f", key], check=True)
    command = ["ssh-keygen", "-Y", "sign", "-n", namespace, "-f", key]
    signed = subprocess.run(command, input=MESSAGE, capture_output=True, check=True)
    return key.with_suffix(".pub").read_text(), signed.stdout.decode()


@pytest.mark.lowest
def test_only_the_right_key_message_and_namespace_verify(tmp_path):
    key, signature = sign(tmp_path, "own")
    other_key, for_git = sign(tmp_path, "other", namespace="git")
    assert is_signed_by(MESSAGE, signature, key, "evalgate")
    assert ssh.is_valid_signature(MESSAGE, signature, (other_key, key))
    assert not ssh.is_valid_signature(MESSAGE + b"more\n", signature, (key,))
    assert not ssh.is_valid_signature(MESSAGE, signature, (other_key,))
    assert not ssh.is_valid_signature(MESSAGE, for_git, (other_key,))
    assert not ssh.is_valid_signature(MESSAGE, "no signature", (key,))
    assert not is_signed_by(MESSAGE, signature, "ssh-ed25519 ***", "evalgate")


def test_other_types_of_key_verify_through_ssh_keygen(tmp_path):
    key, signature = sign(tmp_path, "own", "ecdsa")
    assert not is_signed_by(MESSAGE, signature, key, "evalgate")
    assert ssh.is_valid_signature(MESSAGE, signature, (key,))


def test_a_change_to_any_byte_voids_a_signature(tmp_path):
    key, signature = sign(tmp_path, "own")
    first, *body, last = signature.splitlines()
    blob = b64decode("".join(body))

    def verifies(content):
        return is_signed_by(MESSAGE, f"{first}\n{encodebytes(content).decode()}{last}\n", key, "evalgate")

    assert verifies(blob)
    random = Random(0)
    for position in range(len(blob)):
        changed = bytearray(blob)
        changed[position] ^= random.randrange(1, 256)
        assert not verifies(changed), position
        assert not verifies(blob[:position]), position
