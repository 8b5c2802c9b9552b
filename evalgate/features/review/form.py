"""Holds the state of the `review start` screen, and decides what each key does to it.

It draws nothing and reads no terminal, so it can be tested without one. `screen.py` draws it and passes it the keys.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import lru_cache
from time import monotonic

from evalgate.features.review.recording import pass_needs_reason
from evalgate.features.review.session import ReviewSession
from evalgate.features.review.views.packet import Packet
from evalgate.model.labels import Confidence, DisagreementCause, split_marks
from evalgate.model.plain_text import to_comparable_text
from evalgate.model.roster import Label

VERDICTS_BY_KEY = {"p": Label.PASS, "f": Label.FAIL, "u": Label.UNKNOWN}
CAUSES_BY_KEY = {str(number): cause for number, cause in enumerate(DisagreementCause, 1)}
"""The digit that an adjudicator presses for each cause of disagreement."""
TEXT_FIELDS = ("reason", "evidence", "revision", "marks")
"""The fields of a draft that are typed as text."""

_CONFIDENCE_CYCLE = (None, *Confidence)
_MAX_IDLE_SECONDS = 600
"""A longer pause between two keys counts as this long, because the reviewer has probably left."""
_MIN_MINUTES = 0.01
_CACHED_PACKETS = 4


@dataclass
class Draft:
    """What the reviewer has entered for one task. The fields are those of `Opinion`."""

    verdict: Label | None = None
    reason: str = ""
    evidence: str = ""
    revision: str = ""
    marks: str = ""
    """The marked words, with `|` between phrases."""
    confidence: Confidence | None = None
    outside: bool = False
    cause: DisagreementCause | None = None
    conflict: bool = False


class Form:
    """The reviewer's position in a session, their drafts, and the time that they have spent on each task."""

    def __init__(self, session: ReviewSession, clock: Callable[[], float] = monotonic) -> None:
        self.session = session
        self.index = 0
        """The task on the screen. One past the last task is the closing page."""
        self.asking: str | None = None
        """The field that is being asked for, if any: one of `TEXT_FIELDS`, or `cause`."""
        self.message = ""
        """Shown in the status bar until the next key."""
        self.packet_at: Callable[[int], Packet] = lru_cache(maxsize=_CACHED_PACKETS)(session.packet)
        """Returns what the reviewer reads for the task with an index."""
        self._drafts: dict[int, Draft] = {}
        self._seconds_spent: dict[int, float] = {}
        self._clock = clock
        self._last_key_time = clock()

    @property
    def draft(self) -> Draft:
        """Return the draft for the task on the screen."""
        return self._drafts.setdefault(self.index, Draft())

    @property
    def on_closing_page(self) -> bool:
        """Return whether the reviewer has gone past the last task."""
        return self.index == self.session.size

    @property
    def has_unsaved_changes(self) -> bool:
        """Return whether the task has a stored verdict, and its draft has been changed since."""
        stored = self.session.opinions.get(self.index)
        if not stored:
            return False
        drafted = asdict(self.draft) | {"marks": split_marks(self.draft.marks)}
        del drafted["verdict"]  # It is cleared from the draft once it is stored.
        return any((getattr(stored, name) or None) != (value or None) for name, value in drafted.items())

    def tick(self) -> None:
        """Add the time since the last key to the current task, and clear the message. Call it before every key."""
        now = self._clock()
        elapsed = min(now - self._last_key_time, _MAX_IDLE_SECONDS)
        self._seconds_spent[self.index] = self._seconds_spent.get(self.index, 0) + elapsed
        self._last_key_time = now
        self.message = ""

    def press(self, key: str) -> None:
        """Handle a key that is pressed while no text is being typed."""
        if self.asking == "cause":
            if key in CAUSES_BY_KEY:
                self.draft.cause = CAUSES_BY_KEY[key]
                self._store()
        elif key == "b":
            self._go_back()
        elif key == "s":
            self._go_to_next_unanswered()
        elif not self.on_closing_page:
            self._edit_draft(key)

    def enter(self, text: str) -> None:
        """Handle Enter in a text field: keep the text, then ask for what is still needed or store the verdict."""
        field = self._keep_text(text)
        stray_mark = self._find_stray_mark()
        if stray_mark:
            self.asking = "marks"
            self.message = f"The answer does not have the words “{stray_mark}”."
        elif field != "reason":
            self.asking = "reason" if self.draft.verdict else None
        elif self._lacks_reason():
            self.message = "This verdict needs a reason."
        elif self.session.ruling:
            self.asking = "cause"
        else:
            self._store()

    def next_field(self, text: str) -> None:
        """Handle Tab: keep the text, and move to the next text field. There is no `reason` before a verdict."""
        fields = [field for field in TEXT_FIELDS if field != "reason" or self.draft.verdict]
        position = fields.index(self._keep_text(text))
        self.asking = fields[(position + 1) % len(fields)]

    def cancel(self, text: str) -> None:
        """Handle Escape: withdraw the verdict that was being given, but keep what was typed."""
        if self.asking in TEXT_FIELDS:
            self._keep_text(text)
        self.asking = None
        self.draft.verdict = None

    def _lacks_reason(self) -> bool:
        if self.draft.reason:
            return False
        severity = self.packet_at(self.index).severity
        return self.draft.verdict is not Label.PASS or pass_needs_reason(severity, self.session.ruling)

    def _find_stray_mark(self) -> str | None:
        """Return the first marked phrase that is not in the answer, if there is one."""
        replies = self.packet_at(self.index).replies
        texts = [text for reply in replies for text in (reply.text, *(claim.text for claim in reply.claims))]
        answer = to_comparable_text("\n".join(texts))
        return next((mark for mark in split_marks(self.draft.marks) if to_comparable_text(mark) not in answer), None)

    def _confirm_earlier_verdict(self) -> None:
        """Give the verdict that the reviewer gave on this item before. What they have entered now takes precedence."""
        earlier = self.packet_at(self.index).earlier
        if not earlier:
            self.message = "You have no earlier verdict on this item."
            return
        self._choose_verdict(earlier.verdict)
        for name, value in earlier.confirmation.items():
            setattr(self.draft, name, getattr(self.draft, name) or value)
        if not self._lacks_reason():
            self._store()

    def _keep_text(self, text: str) -> str:
        """Put the text in the draft's field that is being asked for, and return that field's name."""
        field = str(self.asking)
        setattr(self.draft, field, text.strip())
        return field

    def _edit_draft(self, key: str) -> None:
        draft = self.draft
        if key in VERDICTS_BY_KEY:
            self._choose_verdict(VERDICTS_BY_KEY[key])
        elif key == "a":
            self._confirm_earlier_verdict()
        elif key == "m":
            self.asking = "marks"
        elif key == "e":
            self.asking = "evidence"
        elif key == "r":
            self.asking = "revision"
        elif key == "c":
            position = _CONFIDENCE_CYCLE.index(draft.confidence)
            draft.confidence = _CONFIDENCE_CYCLE[(position + 1) % len(_CONFIDENCE_CYCLE)]
        elif key == "o":
            draft.outside = not draft.outside
        elif key == "x" and self.session.ruling:
            draft.conflict = not draft.conflict

    def _choose_verdict(self, verdict: Label) -> None:
        stored = self.session.opinions.get(self.index)
        if stored and stored.verdict is not verdict:  # What was given for another verdict is dropped.
            for name in TEXT_FIELDS:
                text = getattr(self.draft, name)
                if getattr(stored, name) == (split_marks(text) if name == "marks" else text):
                    setattr(self.draft, name, "")
        self.draft.verdict = verdict
        self.asking = "reason"

    def _store(self) -> None:
        """Store the draft with the time that it took, and move on."""
        minutes = max(round(self._seconds_spent.get(self.index, 0) / 60, 2), _MIN_MINUTES)
        filled_fields = {name: value for name, value in asdict(self.draft).items() if value}
        self.session.submit(self.index, filled_fields | {"minutes": minutes})
        self.message = f"Stored {self.draft.verdict} for item {self.index + 1}."
        self.asking = None
        self.draft.verdict = None
        self._go_to_next_unanswered()

    def _go_back(self) -> None:
        if self.index == 0:
            self.message = "This is the first item."
        else:
            self.index -= 1
            self.message = ""

    def _go_to_next_unanswered(self) -> None:
        """Go to the next task without a verdict, or to the closing page. From there, go to the first one skipped."""
        start = 0 if self.on_closing_page else self.index + 1
        unanswered = (index for index in range(start, self.session.size) if index not in self.session.opinions)
        self.index = next(unanswered, self.session.size)
