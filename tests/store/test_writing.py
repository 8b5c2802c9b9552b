"""Atomic writes: what is in the folder meanwhile, and what an error names."""

import errno
import os
from tempfile import gettempdir

import pytest

from bots import script
from evalgate.store.writing import open_atomic, write_file

resource = pytest.importorskip("resource")


def refuse(*_arguments, **_options):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="Only Linux has files without a name.")
def test_a_file_that_is_being_written_has_no_name_for_a_kill_to_leave_behind(tmp_path):
    with open_atomic(tmp_path / "report.html") as file:
        file.write(b"half")
        file.flush()
        assert not list(tmp_path.iterdir())
    (tmp_path / "plain").touch()
    assert (tmp_path / "report.html").stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.parametrize("lacking", ["links", "unnamed files", "the flag"])
def test_a_file_is_replaced_on_any_system(tmp_path, monkeypatch, lacking):
    write_file(tmp_path / "a", [b"old"])
    if lacking == "links":
        monkeypatch.setattr(os, "link", refuse)
    elif lacking == "unnamed files":
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    else:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    write_file(tmp_path / "a", [b"new"])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"new"}


def test_a_file_that_is_too_large_is_named(project):
    project.define("abc")
    project.run("old", dict.fromkeys("abc", "x" * 5000))
    bot = script(project, "printf %5000s x")
    commands = {
        "report.html": ("report", "old", "-o", "report.html"),
        "journal.jsonl": ("run", "s", "--name", "live", *bot),
        gettempdir(): ("run", "s", "--name", "captured", "--outputs", "../outputs.jsonl"),
    }
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000, limits[1]))
    try:
        said = {
            name: project.cli(*command, status=4, env={"COLUMNS": "500"}).text for name, command in commands.items()
        }
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    for name, text in said.items():
        assert f"{name}: File too large" in text
