"""The journal gives checks what a stored run will give them, and loses nothing with its process."""

import pytest

from evalgate.model.output import Output
from evalgate.store.journal import Journal, open_temporary_journal
from evalgate.store.runs import read_output


@pytest.mark.parametrize(
    "written",
    [
        {"output": "Three days.", "latency_ms": 200, "cost": "0.5"},
        {"output": {"b": 1, "a": 2}},
        {"output": "Three days.", "meta": {"b": 1, "a": 2}},
        {"error": "down"},
    ],
)
def test_an_output_reads_the_same_as_its_stored_line(written):
    with open_temporary_journal() as journal:
        journal.append(Output.from_written({"case": "a", "output": "An earlier answer."}))
        journal.append(Output.from_written({"case": "a"} | written))
        assert repr(journal.read_outputs("a")) == repr([read_output(line) for line in journal.read_lines("a")])


def test_every_saved_output_is_in_the_file_although_few_wait_for_the_disk(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr("os.fsync", synced.append)
    monkeypatch.setattr("evalgate.store.journal._SECONDS_BETWEEN_SYNCS", 3600)
    path = tmp_path / "journal.jsonl"
    with path.open("a+b") as file:
        journal = Journal(file)
        for count, case in enumerate("abc", 1):
            journal.append(Output.from_written({"case": case, "output": "Three days."}))
            journal.save()
            assert len(path.read_bytes().splitlines()) == count
    assert len(synced) == 1
