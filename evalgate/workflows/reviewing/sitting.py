"""One reviewer's sitting: their tasks one by one, with each verdict stored as it is given."""

from datetime import UTC, datetime

from evalgate.model.labels import Opinion, Statement
from evalgate.report.views.packet import Packet
from evalgate.report.views.reviewing import SittingView
from evalgate.workflows.reviewing.desk import Desk
from evalgate.workflows.reviewing.importing import record
from evalgate.workflows.reviewing.packets import Packets
from evalgate.workflows.reviewing.tasks import hand_out
from evalgate.workflows.signing import signatures


class Sitting:
    def __init__(self, desk: Desk, reviewer: str, role: str | None = None, adjudicate: bool = False) -> None:
        self._desk, self._handout = desk, hand_out(desk, reviewer, role, adjudicate)
        if self._handout.tasks:  # A missing key should be found before the first verdict is typed.
            list(signatures([Statement(**desk.heading(reviewer, "A trial of the key."))], desk.hearing.authority))
        self._packets = Packets(desk, self._handout)
        self.size, self.ruling = len(self._handout.tasks), self._handout.ruling
        self.given: dict[int, Opinion] = {}
        """The latest opinion on each task, by its place."""

    def packet(self, place: int) -> Packet:
        return self._packets.of(self._handout.tasks[place])

    def give(self, place: int, said: dict[str, object]) -> None:
        """A second opinion on one place is a correction, even if it goes back to what an earlier one said."""
        task = self._handout.tasks[place]
        about = {"case": task.case, "criterion": task.criterion, "reviewer": self._handout.reviewer}
        opinion = Opinion.model_validate(said | about | {"adjudication": self.ruling})
        review = record(self._desk, opinion, task, datetime.now(UTC).replace(microsecond=0))
        self._desk.store([review])
        self.given[place] = opinion
        self._desk = self._desk.after([review])

    def view(self) -> SittingView:
        minutes = round(sum(opinion.minutes or 0 for opinion in self.given.values()), 2)
        return SittingView(len(self.given), self.size - len(self.given), minutes, self._handout.disputed)
