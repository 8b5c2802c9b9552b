"""Signs reviewers' records with SSH keys, and verifies those signatures when the records are read.

Signing is optional. Once the ruleset lists `keys` for a reviewer, only that reviewer's signed records count. A
statement is any record in a person's name, such as a review, an override or a sign-off.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.model.errors import InputError
from evalgate.model.labels import EvidenceRecord, Signature, Statement
from evalgate.store import ssh

UNSIGNED_SUFFIX = " (unsigned)"
"""Appended to the author of a statement that should be signed and is not."""

_KeysByReviewer = dict[str, tuple[str, ...]]


def sign_records(records: Sequence[object], authority: Authority) -> Iterator[Signature]:
    """Yield one signature for each author of these records who has keys, covering all of their statements.

    Raises InputError if a signature cannot be made, because the records would not count without it.
    """
    statements = [record for record in records if isinstance(record, Statement)]
    for signer in sorted({statement.reviewer for statement in statements}):
        keys = authority.public_keys(signer)
        if not keys:
            continue
        own_statements = [statement for statement in statements if statement.reviewer == signer]
        covered_ids = tuple(sorted(statement.id for statement in own_statements))
        try:
            signature = ssh.sign(_signed_message(covered_ids), keys)
        except ssh.NoKeyError as error:
            raise InputError(
                f"only signed records of {signer} count, and none of their `keys` can sign here. {error} They must run "
                f"this themselves, with the key in ssh-agent, in ~/.ssh, or named by {ssh.KEY_VARIABLE}."
            ) from None
        common_fields = own_statements[0].model_dump(include=set(EvidenceRecord.model_fields))
        yield Signature(**common_fields, kind="signature", signer=signer, covers=covered_ids, signature=signature)


def verify_signatures(log: EvidenceLog, authority: Authority) -> EvidenceLog:
    """Verify the log's signatures, and return it with every statement that lacks a required one marked as unsigned.

    Such a statement stays in the log, but under an author's name that no ruleset lists. So it closes and corrects
    nothing, while an unsigned rejection still reopens its item.
    """
    keys = {name: reviewer.keys for name, reviewer in authority.people.items() if reviewer.keys}
    if not keys:
        return log
    return log.apply_transform(partial(_mark_unsigned, keys), ["proven", keys])


def _mark_unsigned(keys: _KeysByReviewer, log: EvidenceLog) -> Iterator[EvidenceRecord]:
    """Yield every record of the log, with `UNSIGNED_SUFFIX` after the author of each that lacks its signature."""
    unsigned = _find_unsigned(keys, log)
    for record_id, record in log.by_id(EvidenceRecord).items():
        if record_id not in unsigned:
            yield record
    for statement in unsigned.values():
        yield type(statement).model_validate(
            statement.dump_written_keys() | {"reviewer": statement.reviewer + UNSIGNED_SUFFIX}
        )


def _find_unsigned(keys: _KeysByReviewer, log: EvidenceLog) -> dict[str, Statement]:
    """Return, by id, the statements whose author has keys and has not validly signed them."""
    unsigned = {record_id: record for record_id, record in log.by_id(Statement).items() if record.reviewer in keys}
    relevant_signatures = [
        signature
        for signature in log.all(Signature)
        if signature.signer in keys and not unsigned.keys().isdisjoint(signature.covers)
    ]
    for signature in _keep_valid(relevant_signatures, keys):
        for record_id in signature.covers:
            if record_id in unsigned and unsigned[record_id].reviewer == signature.signer:
                del unsigned[record_id]
    return unsigned


def _keep_valid(candidates: list[Signature], keys: _KeysByReviewer) -> list[Signature]:
    """Return the signatures that verify."""

    def verify(signature: Signature) -> bool:
        return ssh.is_valid_signature(_signed_message(signature.covers), signature.signature, keys[signature.signer])

    if all(key.startswith("ssh-ed25519 ") for own_keys in keys.values() for key in own_keys):
        return list(filter(verify, candidates))
    # Any other type of key takes a call to `ssh-keygen`, so those are made side by side.
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor() as pool:
        results = pool.map(verify, candidates)
        return [signature for signature, is_valid in zip(candidates, results, strict=True) if is_valid]


def _signed_message(record_ids: Sequence[str]) -> bytes:
    return "".join(f"{record_id}\n" for record_id in record_ids).encode()
