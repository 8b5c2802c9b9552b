"""Reads what the words of a claim say of it, for the checks `source.supports` and `source.status`.

A *claim* is one statement in an answer. Its words can make it a commitment, show its type, or call its source approved.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evalgate.checks.phrases import vocabulary
from evalgate.checks.phrases.reading import PhraseSearcher, PhraseUse
from evalgate.checks.phrases.stance import Stance
from evalgate.model.source import ClaimType


class Promise(NamedTuple):
    """Wording that makes a claim a commitment, or may do so."""

    is_certain: bool
    reason: str
    """The end of a message, such as `the answer makes a commitment by saying “guarantee”`."""


class ClaimWording:
    """Finds promises, signs of a claim's type, and endorsements of sources in the words of one text."""

    def __init__(self, text: str, case_language: str | None) -> None:
        self._reading = PhraseSearcher(text, case_language)

    @property
    def unreadable_reason(self) -> str | None:
        """Return why the grammar cannot read all of the text, as when it is in another language, or else None."""
        return self._reading.unsupported_language_reason

    def find_promise(self) -> Promise | None:
        """Return the strongest sign that the text makes a commitment. A text that cannot be read may make one."""
        promise = self._find_worded_promise() if vocabulary.may_have_promise(self._reading.folded) else None
        if not promise and self.unreadable_reason:
            reason = f"the answer may make a commitment that this check would miss: {self.unreadable_reason}"
            return Promise(is_certain=False, reason=reason)
        return promise

    def _find_worded_promise(self) -> Promise | None:
        use = _pick_strongest(self._reading.find_uses(vocabulary.PROMISE))
        if use and use.stance is Stance.ASSERTED:
            return Promise(is_certain=True, reason=f"the answer makes a commitment by saying “{use.words}”")
        use = use or _pick_strongest(self._reading.find_uses(vocabulary.POSSIBLE_PROMISE))
        if not use:
            return None
        return Promise(is_certain=False, reason=f"the answer may make a commitment by saying “{use.words}”")

    def indicates(self, claim_type: ClaimType) -> bool:
        """Return whether the text has words that show it to be of this type, as "aim" does for a target."""
        patterns = vocabulary.CLAIM_TYPE_WORDING
        return claim_type in patterns and self._reading.asserts(patterns[claim_type])

    def find_endorsements(self) -> Iterator[tuple[PhraseUse, bool]]:
        """Yield the words that call a source approved or current, each with whether they call it current."""
        for pattern in (vocabulary.CALLED_APPROVED, vocabulary.CALLED_CURRENT):
            use = _pick_strongest(self._reading.find_uses(pattern))
            if use:
                yield use, pattern is vocabulary.CALLED_CURRENT


def _pick_strongest(uses: Iterable[PhraseUse]) -> PhraseUse | None:
    """Return the first use of a phrase that is asserted, or else the first of any kind."""
    return min(uses, key=lambda use: use.stance is not Stance.ASSERTED, default=None)
