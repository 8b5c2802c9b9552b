"""Signatures on records. Of a reviewer who has keys, only signed records count."""

from collections.abc import Iterator, Sequence

from evalgate.decision.ledger import Ledger
from evalgate.decision.reviewing.authority import Authority
from evalgate.model.errors import InputError
from evalgate.model.labels import Note, Signature, Statement
from evalgate.store import ssh

UNSIGNED = " (unsigned)"


def signatures(records: Sequence[object], authority: Authority) -> Iterator[Signature]:
    """One for each reviewer with keys. Raises if one cannot be made: the records would not count."""
    statements = [record for record in records if isinstance(record, Statement)]
    for signer in sorted({statement.reviewer for statement in statements}):
        if not (keys := authority.keys(signer)):
            continue
        own = [statement for statement in statements if statement.reviewer == signer]
        covers = tuple(sorted(statement.id for statement in own))
        if not (signature := ssh.sign(_message(covers), keys)):
            raise InputError(
                f"only signed records of {signer} count, and none of their `keys` can sign here. They must run this "
                f"themselves, with the key in ssh-agent, in ~/.ssh, or named by {ssh.KEY_VARIABLE}."
            )
        heading = own[0].model_dump(include=set(Note.model_fields))
        yield Signature(**heading, kind="signature", signer=signer, covers=covers, signature=signature)


def proven(ledger: Ledger, authority: Authority) -> Ledger:
    """A record that should be signed and is not stays, under a name that no roster holds.

    So it closes and corrects nothing, while a rejection among them still reopens its item.
    """
    if not any(map(authority.keys, authority.people)):
        return ledger
    from concurrent.futures import ThreadPoolExecutor

    def holds(note: Signature) -> bool:
        keys = authority.keys(note.signer)
        return bool(keys) and ssh.verifies(_message(note.covers), note.signature, keys)

    notes = ledger.all(Signature)
    with ThreadPoolExecutor() as pool:
        valid = [note for note, held in zip(notes, pool.map(holds, notes), strict=True) if held]
    signed = {(note.signer, covered) for note in valid for covered in note.covers}

    def checked(note: Note) -> Note:
        if not isinstance(note, Statement) or not authority.keys(note.reviewer) or (note.reviewer, note.id) in signed:
            return note
        return type(note).model_validate(note.written() | {"reviewer": note.reviewer + UNSIGNED})

    return Ledger(map(checked, ledger.all(Note)))


def _message(covers: Sequence[str]) -> bytes:
    return "".join(f"{covered}\n" for covered in covers).encode()
