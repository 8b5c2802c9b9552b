"""Where a reviewer is in a sitting, and what each key does there. It knows nothing of the terminal."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from evalgate.features.review.session import ReviewSession
from evalgate.model.labels import Cause, Confidence
from evalgate.model.roster import Label

VERDICTS = {"p": Label.PASS, "f": Label.FAIL, "u": Label.UNKNOWN}
CAUSES = {str(n): cause for n, cause in enumerate(Cause, 1)}
TYPED = ("reason", "evidence", "revision")
_AWAY = 600
"""Seconds without a key, past which the reviewer is taken to have left the desk."""


@dataclass
class Draft:
    verdict: Label | None = None
    reason: str = ""
    evidence: str = ""
    revision: str = ""
    confidence: Confidence | None = None
    outside: bool = False
    cause: Cause | None = None
    conflict: bool = False


class Form:
    def __init__(self, sitting: ReviewSession, clock: Callable[[], float] = monotonic) -> None:
        self.sitting, self._clock = sitting, clock
        self.place = 0
        """The task on the screen. One past the last is the closing page."""
        self.asking: str | None = None
        """One of TYPED, or `cause`."""
        self.note = ""
        self._drafts: dict[int, Draft] = {}
        self._seconds, self._since = dict[int, float](), clock()

    @property
    def draft(self) -> Draft:
        return self._drafts.setdefault(self.place, Draft())

    @property
    def ended(self) -> bool:
        return self.place == self.sitting.size

    @property
    def unsaved(self) -> bool:
        """The task has a stored verdict, and the draft has changed since."""
        given = self.sitting.given.get(self.place)
        changed = (key for key, value in vars(self.draft).items() if key != "verdict")
        return bool(given) and any((getattr(given, k) or None) != (getattr(self.draft, k) or None) for k in changed)

    def tick(self) -> None:
        """Called at every key."""
        now = self._clock()
        self._seconds[self.place] = self._seconds.get(self.place, 0) + min(now - self._since, _AWAY)
        self._since, self.note = now, ""

    def press(self, key: str) -> None:
        if self.asking == "cause":
            if key in CAUSES:
                self.draft.cause = CAUSES[key]
                self._store()
        elif key == "b":
            self.place, self.note = (self.place - 1, "") if self.place else (self.place, "This is the first item.")
        elif key == "s":
            self._move_on()
        elif not self.ended:
            self._mark(key)

    def enter(self, text: str) -> None:
        field = self._keep(text)
        if field != "reason":
            self.asking = "reason" if self.draft.verdict else None
        elif not self.draft.reason:
            self.note = "A verdict needs a reason."
        elif self.sitting.ruling:
            self.asking = "cause"
        else:
            self._store()

    def next_field(self, text: str) -> None:
        fields = TYPED if self.draft.verdict else TYPED[1:]
        self.asking = fields[(fields.index(self._keep(text)) + 1) % len(fields)]

    def cancel(self, text: str) -> None:
        """Withdraws the verdict that was being given, and keeps what was typed."""
        if self.asking in TYPED:
            self._keep(text)
        self.asking = self.draft.verdict = None

    def _keep(self, text: str) -> str:
        field = str(self.asking)
        setattr(self.draft, field, text.strip())
        return field

    def _mark(self, key: str) -> None:
        draft = self.draft
        if key in VERDICTS:
            given = self.sitting.given.get(self.place)
            if given and given.verdict is not VERDICTS[key] and given.reason == draft.reason:
                draft.reason = ""  # It was the reason for another verdict.
            draft.verdict, self.asking = VERDICTS[key], "reason"
        elif key in ("e", "r"):
            self.asking = "evidence" if key == "e" else "revision"
        elif key == "c":
            levels = [None, *Confidence, None]
            draft.confidence = levels[levels.index(draft.confidence) + 1]
        elif key == "o":
            draft.outside = not draft.outside
        elif key == "x" and self.sitting.ruling:
            draft.conflict = not draft.conflict

    def _store(self) -> None:
        minutes = max(round(self._seconds.get(self.place, 0) / 60, 2), 0.01)
        self.sitting.give(self.place, {k: v for k, v in vars(self.draft).items() if v} | {"minutes": minutes})
        self.note = f"Stored {self.draft.verdict} for item {self.place + 1}."
        self.asking = self.draft.verdict = None
        self._move_on()

    def _move_on(self) -> None:
        """To the next task that has no verdict. From the closing page, that is the first one skipped."""
        size, start = self.sitting.size, 0 if self.ended else self.place + 1
        self.place = next((n for n in range(start, size) if n not in self.sitting.given), size)
