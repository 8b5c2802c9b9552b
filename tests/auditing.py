"""A synthetic suite with a history: each command runs on the day that a test names."""

from contextlib import contextmanager
from datetime import datetime
from unittest import mock


class Past:
    def __init__(self, project):
        self.project = project

    @contextmanager
    def on(self, day):
        """Stamps the runs and the records that are made inside it with noon of that day."""
        noon = datetime.fromisoformat(f"{day}T12:00Z")
        clock = mock.Mock(wraps=datetime, now=lambda zone: noon)
        with (
            mock.patch("evalgate.features.run.sealing.datetime", clock),
            mock.patch("evalgate.features.review.open_run.datetime", clock),
        ):
            yield self.project

    def run(self, day, name, answers, *options):
        with self.on(day):
            self.project.run(name, answers, *options)

    def label(self, day, run, criterion, verdicts, reviewer="first", **keys):
        said = {"criterion": criterion, "reviewer": reviewer, "reason": "Synthetic."} | keys
        rows = [said | {"case": case, "verdict": verdict} for case, verdict in verdicts.items()]
        with self.on(day):
            self.project.cli("review", "import", run, self.project.write("../labels.jsonl", rows))

    def override(self, day, run, case, criterion):
        with self.on(day):
            owner = ("--reviewer", "first", "--reason", "Synthetic.", "--until", day)
            self.project.cli("review", "override", run, case, criterion, *owner)

    def events(self, run, rows):
        self.project.cli("outcomes", "import", run, self.project.write("../events.jsonl", rows))

    def audit(self, at, period="month"):
        return self.project.json("audit", "--at", at, "--period", period)["suites"]["s"]


def names(count):
    return [f"c{number:03}" for number in range(count)]


def event(answer, action, day, document="d", **keys):
    return {"document": document, "answer": answer, "action": action, "at": f"{day}T09:00Z", "reviewer": "r"} | keys


def errors(audit, kind):
    """Who found which cases, for each layer and criterion that has `misses` or `false_alarms`."""
    rows = [row for row in audit["layers"] if row[kind]]
    return {(row["layer"], row["criterion"]): [(one["case"], one["by"]) for one in row[kind]] for row in rows}


def proposed(audit, kind):
    return [proposal for proposal in audit["proposals"] if proposal["kind"] == kind]


def withheld(audit, kind):
    return {one["criterion"]: one["reason"] for one in audit["withheld"] if one["kind"] == kind}
