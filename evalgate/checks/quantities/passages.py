"""Splits an answer into the passages that the `number.*` checks inspect, and extracts the quantities of each.

A claim is one statement of an answer, with its citations. A plain answer has one claim for each sentence. A JSON answer
lists its claims, and can also have a `text`. So `{"text": "It takes 5 days.", "claims": [{"text": "It costs $20."}]}`
has two passages: the claim, with "$20", and then the sentence, with "5 days".
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.base import Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.cleaning import remove_inline_numbering
from evalgate.checks.quantities.context import scan_in_context
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.scanner import QuantityScanner
from evalgate.checks.quantities.schedules import may_have_frequency

# A text without digits, markup or brackets, whose sentences therefore have the same words side by side as it has.
_ONLY_WORDS = re.compile(r"""[A-Za-z .,;:!?'"\n-]*""")


class AnswerPassage(NamedTuple):
    """A claim, or a sentence of a JSON answer's `text`, with the quantities that it states."""

    claim: Claim
    quantities: list[Quantity]
    is_claim: bool
    """False for a sentence of the `text`, or a lead-in, which has no index among the claims."""
    scanner: QuantityScanner
    """It holds the cleaned text, to which the quantities' positions refer."""

    def report(self, message: str, *, is_failure: bool, **evidence: Any) -> Observation:
        """Return an observation that points to this passage: a failure, or else a question for a person."""
        make_observation = failed if is_failure else unsure
        if self.is_claim:
            return make_observation(message, self.claim, **evidence)
        return make_observation(message, where="text", found=excerpt(self.claim.text), **evidence)


def extract_passages(answer: Answer, ignore: Sequence[str], *, for_numbers: bool = False) -> Iterator[AnswerPassage]:
    """Yield the answer's claims, and then the sentences of a JSON answer's `text`.

    The numbers in the phrases of `ignore` are left out. An escalation or abstention without claims has no passages.
    With `for_numbers`, a `text` that plainly has no quantity is not split into sentences.
    """
    if answer.escalates_or_abstains and not answer.claims:
        return
    ignored = compile_ignored(ignore) if ignore else None
    claims = answer.claims
    needs_sentences = answer.is_json and not (for_numbers and _plainly_has_no_quantity(answer.text or ""))
    sentences = answer.sentences if needs_sentences else []
    yield from _extract_from(claims, answer, ignored, is_claim=True)
    yield from _extract_from(sentences, answer, ignored, is_claim=False)


def extract_lead_ins(answer: Answer, ignore: Sequence[str]) -> Iterator[AnswerPassage]:
    """Yield the sentences of a plain text that are no claims, with the counts of their own lists as weak quantities.

    "There are two plans:" then needs no source, but is questioned where a source says that there are three.
    """
    if answer.is_json or answer.escalates_or_abstains:
        return
    others = [sentence for sentence in answer.sentences if sentence.index >= len(answer.claims)]
    for passage in _extract_from(others, answer, compile_ignored(ignore) if ignore else None, is_claim=False):
        for quantity in passage.quantities:
            if quantity.kind is Kind.AMOUNT and not quantity.unit and not quantity.is_weak:
                quantity.is_weak = True
                quantity.in_words = True
        yield passage


def compile_ignored(phrases: Sequence[str]) -> re.Pattern[str]:
    """Return a pattern for the phrases as whole words and numbers: "Plan 3" is not in "Plan 30" or "Plan 3.5"."""
    return re.compile(rf"(?<![a-z\d])(?<!\d[.,]){any_of(phrases)}(?![a-z\d]|[.,]\d)", re.IGNORECASE)


def _plainly_has_no_quantity(text: str) -> bool:
    """Return whether a text is only words and punctuation, and no word may be a number or a frequency."""
    if not _ONLY_WORDS.fullmatch(text) or "www." in text:
        return False
    scanner = QuantityScanner(text)
    return not scanner.has_token() and not may_have_frequency(scanner.lowered)


def _extract_from(
    claims: Sequence[Claim], answer: Answer, ignored: re.Pattern[str] | None, is_claim: bool
) -> Iterator[AnswerPassage]:
    texts = remove_inline_numbering([claim.text for claim in claims])
    for claim, text in zip(claims, texts, strict=True):
        if ignored:
            text = ignored.sub("|", text)
        scanner = QuantityScanner(text)
        quantities = [quantity for quantity in scan_in_context(scanner) if not _is_source_id(quantity, answer)]
        yield AnswerPassage(claim, quantities, is_claim, scanner)


def _is_source_id(quantity: Quantity, answer: Answer) -> bool:
    """Return whether the quantity only names a source, as in "KB-10 says so"."""
    return quantity.kind is Kind.CODE and bool(answer.source_names.resolve(quantity.excerpt))
