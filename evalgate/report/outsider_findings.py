"""Says what a finding is about, for a tenant or a vendor who may not read its message.

A message may quote a source, a reviewer or the expected answer. These sentences depend only on the check and its
result.
"""

from functools import cache

from evalgate.checks.catalog import built_in_checks
from evalgate.model.result import JUDGE, REVIEW, Finding, Status


def describe_without_details(finding: Finding) -> str:
    """Return a sentence to stand in for the finding's message."""
    if finding.check == REVIEW:
        return "A reviewer rejected the answer."
    if finding.check == JUDGE:
        return "The model judge did not clear the answer, so a person decides."
    if finding.status is Status.ERROR:
        return "The system gave no usable answer, or the check could not be run on it."
    if finding.status is Status.SKIPPED:
        return "This check was skipped."
    if finding.status is Status.UNKNOWN:
        return "This check could not decide, so a person must."
    return _describe_failure(finding.check)


@cache
def _describe_failure(check_name: str) -> str:
    """Return the first sentence of a built-in check's documentation, which says when it fails."""
    check = built_in_checks().get(check_name)
    if not check or not check.__doc__:
        return "The answer failed this check."
    first_sentence, _, _ = " ".join(check.__doc__.split()).partition(". ")
    return f"{first_sentence.removesuffix('.')}."
