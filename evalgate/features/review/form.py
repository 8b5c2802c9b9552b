"""Holds the state of the `review start` screen, and decides what each key does to it.

It draws nothing and reads no terminal, so it can be tested without one. `screen.py` draws it and passes it the keys.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from time import monotonic

from evalgate.features.review.recording import pass_needs_reason
from evalgate.features.review.session import ReviewSession, StaleReviewError
from evalgate.model.labels import Confidence, DisagreementCause, Opinion, split_marks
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
        self.item = session.open_item(0)
        """The item on the screen, or on the closing page the one that was shown last."""
        self.notices: list[str] = []
        """Shown above the item, for as long as it is on the screen."""
        self._seen_version = self.item.version
        """The version of the item that the reviewer knows of. No verdict is stored on another."""
        self._drafts = {index: _to_draft(opinion) for index, opinion in session.opinions.items()}
        self._dropped_texts: dict[str, str] = {}
        """What the verdict that is being given has taken out of the draft."""
        self._seconds_spent: dict[int, float] = {}
        self._clock = clock
        self._last_key_time = clock()
        self._go_to(0)

    @property
    def draft(self) -> Draft:
        """Return the draft for the task on the screen."""
        return self._drafts.setdefault(self.index, Draft())

    @property
    def on_closing_page(self) -> bool:
        """Return whether the reviewer has gone past the last task."""
        return self.index >= self.session.size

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
            self._go_forward()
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
        for name, dropped in self._dropped_texts.items():
            setattr(self.draft, name, getattr(self.draft, name) or dropped)
        self._dropped_texts = {}

    def _lacks_reason(self) -> bool:
        if self.draft.reason:
            return False
        severity = self.item.packet.severity
        return self.draft.verdict is not Label.PASS or pass_needs_reason(severity, self.session.ruling)

    def _find_stray_mark(self) -> str | None:
        """Return the first marked phrase that is not in the answer, if there is one."""
        replies = self.item.packet.replies
        texts = [text for reply in replies for text in (reply.text, *(claim.text for claim in reply.claims))]
        answer = to_comparable_text("\n".join(texts))
        return next((mark for mark in split_marks(self.draft.marks) if to_comparable_text(mark) not in answer), None)

    def _confirm_earlier_verdict(self) -> None:
        """Give the verdict that the reviewer gave on this item before. What they have entered now takes precedence."""
        earlier = self.item.packet.earlier
        if not earlier or self.item.given:
            self.message = "There is no earlier verdict to confirm on this item."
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
        """Begin a verdict. The texts of a stored one do not carry over to another, and return if that was a slip."""
        self.draft.verdict = verdict
        stored = self.session.opinions.get(self.index)
        if stored and stored.verdict is not verdict:
            stored_draft = _to_draft(stored)
            for name in TEXT_FIELDS:
                if getattr(self.draft, name) == getattr(stored_draft, name):
                    self._dropped_texts[name] = getattr(self.draft, name)
                    setattr(self.draft, name, "")
        self.asking = "reason"
        self._read_item()  # A changed rubric is shown before the reason is typed.

    def _store(self) -> None:
        """Store the draft with the time that it took, and move on. If the item has changed, show it again instead."""
        minutes = max(round(self._seconds_spent.get(self.index, 0) / 60, 2), _MIN_MINUTES)
        filled_fields = {name: value for name, value in asdict(self.draft).items() if value}
        try:
            is_new = self.session.submit(self.index, filled_fields | {"minutes": minutes}, self._seen_version)
        except StaleReviewError as error:
            self._read_item()
            self._seen_version = self.item.version
            self.notices = [f"{error} Your draft is kept."]
            self.message = "Not stored. Enter tries again, and Esc cancels."
            self.asking = "reason"
            return
        place = f"item {self.index + 1}"
        message = f"Stored {self.draft.verdict} for {place}." if is_new else f"Nothing changed for {place}."
        note = self.session.list_entries()[self.index].note
        self.asking = None
        self.draft.verdict = None
        self._dropped_texts = {}
        self._go_forward()
        self.message = message
        if note:
            self.notices.insert(0, f"{message} {note}")

    def _go_back(self) -> None:
        entries = self.session.list_entries()
        before = [index for index in range(self.index) if not entries[index].withdrawn]
        if before:
            self._go_to(before[-1])
        else:
            self.message = "This is the first item."

    def _go_forward(self) -> None:
        """Go to the next item that has no verdict from this session, or to the closing page. From there, start over."""
        start = 0 if self.on_closing_page else self.index + 1
        entries = self.session.list_entries()
        wanted = (
            index
            for index, entry in enumerate(entries)
            if index >= start and not entry.withdrawn and (entry.earlier or not entry.verdict)
        )
        self._go_to(next(wanted, len(entries)))

    def _go_to(self, index: int) -> None:
        """Show an item as it is now. If it cannot be shown, stay and say why."""
        self.notices = []
        if index < self.session.size:
            try:
                self.item = self.session.open_item(index)
            except StaleReviewError as error:
                self.notices = [str(error)]
                return
            self._seen_version = self.item.version
            note = self.session.list_entries()[index].note
            self.notices = [*self.item.notices, *([note] if note else [])]
        self.index = index

    def _read_item(self) -> None:
        """Show the item on the screen anew, if it has changed. Storing reports whatever keeps it from being read."""
        with suppress(StaleReviewError):
            latest = self.session.open_item(self.index)
            if latest.version != self.item.version:
                self.item = latest
                self.notices = latest.notices or ["Another verdict on this item came in meanwhile."]


def _to_draft(opinion: Opinion) -> Draft:
    """Return the draft from which a stored opinion is corrected. It has no verdict yet."""
    return Draft(
        reason=opinion.reason,
        evidence=opinion.evidence or "",
        revision=opinion.revision or "",
        marks=" | ".join(opinion.marks),
        confidence=opinion.confidence,
        outside=opinion.outside,
        cause=opinion.cause,
        conflict=opinion.conflict,
    )
