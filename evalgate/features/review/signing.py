"""Signatures on records. Of a reviewer who has keys, only signed records count."""

from collections.abc import Iterator, Sequence
from functools import partial

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.model.errors import InputError
from evalgate.model.labels import EvidenceRecord, Signature, Statement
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
        try:
            signature = ssh.sign(_message(covers), keys)
        except ssh.NoKeyError as why:
            raise InputError(
                f"only signed records of {signer} count, and none of their `keys` can sign here. {why} They must run "
                f"this themselves, with the key in ssh-agent, in ~/.ssh, or named by {ssh.KEY_VARIABLE}."
            ) from None
        heading = own[0].model_dump(include=set(EvidenceRecord.model_fields))
        yield Signature(**heading, kind="signature", signer=signer, covers=covers, signature=signature)


def proven(ledger: EvidenceLog, authority: Authority) -> EvidenceLog:
    """A record that should be signed and is not stays, under a name that no roster holds.

    So it closes and corrects nothing, while a rejection among them still reopens its item.
    """
    keys = {name: listed.keys for name, listed in authority.people.items() if listed.keys}
    return ledger.through(partial(_proven, keys), ["proven", keys]) if keys else ledger


def _proven(keys: dict[str, tuple[str, ...]], ledger: EvidenceLog) -> Iterator[EvidenceRecord]:
    from concurrent.futures import ThreadPoolExecutor

    def holds(note: Signature) -> bool:
        return ssh.verifies(_message(note.covers), note.signature, keys[note.signer])

    owed = {name: statement for name, statement in ledger.by_id(Statement).items() if statement.reviewer in keys}
    notes = [note for note in ledger.all(Signature) if note.signer in keys and not owed.keys().isdisjoint(note.covers)]
    with ThreadPoolExecutor() as pool:
        valid = [note for note, held in zip(notes, pool.map(holds, notes), strict=True) if held]
    for note in valid:
        for covered in note.covers:
            if (statement := owed.get(covered)) and statement.reviewer == note.signer:
                del owed[covered]
    yield from (note for name, note in ledger.by_id(EvidenceRecord).items() if name not in owed)
    yield from (type(s).model_validate(s.written() | {"reviewer": s.reviewer + UNSIGNED}) for s in owed.values())


def _message(covers: Sequence[str]) -> bytes:
    return "".join(f"{covered}\n" for covered in covers).encode()
