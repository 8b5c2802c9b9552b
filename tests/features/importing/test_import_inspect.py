"""Inspect's logs, through the command line."""

import io
import json
import struct
import sys
import zipfile
import zlib

import pytest

from evalgate.model import limits
from evalgate.store.formats import other_tools
from harness import ROOT

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PEER = ROOT / "tests" / "peers" / "inspect"
OK, WRONG, OPEN, EXCLUDED = "ACCEPTABLE", "MAJOR_WRONG", "INCOMPLETE", "EXCLUDED"


def command(file, name="r"):
    return "import", "inspect", file, "--suite", "s", "--name", name


def sample(case, answer, epoch=1, **keys):
    return {"id": case, "epoch": epoch, "input": "Where?", "target": "Paris", "output": {"completion": answer}} | keys


def log(*samples, status="success", scorer="includes", options=None, **task):
    scorers = [{"name": scorer, "options": options or {}}]
    return {"status": status, "eval": {"model": "m", "scorers": scorers} | task, "samples": list(samples)}


def deflated(*members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members:
            archive.writestr(name, json.dumps(value))
    return content.getvalue()


def in_two_frames(value, size=None):
    """An archive of one zstd member, which may state a wrong size."""
    text = json.dumps(value).encode()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("header.json", zstd.compress(text[:9]) + zstd.compress(text[9:]))
    data = bytearray(content.getvalue())
    directory = data.rindex(b"PK\x01\x02")
    struct.pack_into("<H4xI", data, directory + 10, 93, zlib.crc32(text))
    struct.pack_into("<I", data, directory + 24, size or len(text))
    return bytes(data)


@pytest.mark.lowest
def test_both_formats_give_the_same_suite_and_answers(project):
    view = project.json(*command(PEER / "sample.eval", "a"))
    assert [omission["assertion"] for omission in view["not_imported"]] == ["rules"]
    assert project.json(*command(PEER / "sample.json", "b"))["files"] == []
    assert project.terminals("a") == {"c3": OPEN, "c4": OPEN, "c5": WRONG, "c6": OPEN}
    assert project.files()["runs/a/outputs.jsonl"] == project.files()["runs/b/outputs.jsonl"]
    project.cli("verify")


def test_epochs_errors_limits_and_attachments(project):
    both = [
        ("right", "in PARIS", {}),
        ("attached", "attachment://k", {"attachments": {"k": "Paris"}}),
        ("error", "Paris", {"error": {"message": "timed out"}}),
        ("limit", "Paris", {"limit": {"type": "token"}}),
    ]
    samples = [sample(case, answer, epoch, **keys) for case, answer, keys in both for epoch in (1, 2)]
    samples += [sample(7, "Paris"), sample(7, "Rome", 2), sample("once", "Paris", metadata={"x": float("nan")})]
    project.cli(*command(project.write("log.json", log(*samples, config={"epochs": 2}))), status=1)
    excluded = dict.fromkeys(["error", "limit", "once"], EXCLUDED)
    assert project.terminals("r") == {"right": OK, "attached": OK, "7": WRONG} | excluded


@pytest.mark.parametrize(
    ("scorer", "options", "ends"),
    [
        ("includes", {"ignore_case": False}, {"Paris": OK, "paris": WRONG}),
        ("match", {}, {"It is paris. ": OK, "Paris, I think": WRONG}),
        ("match", {"location": "exact"}, {'"Paris"': OK, "In Paris": WRONG}),
        ("match", {"numeric": True}, {"Paris": OPEN}),
        ("own_grader", {"scorer": "includes"}, {"Paris": OPEN}),
    ],
)
def test_a_scorer_keeps_its_meaning_or_cannot_pass(project, scorer, options, ends):
    samples = [sample(n, answer) for n, answer in enumerate(ends)]
    project.cli(*command(project.write("log.json", log(*samples, scorer=scorer, options=options))))
    assert list(project.terminals("r").values()) == list(ends.values())


def test_a_recorded_score_is_never_a_pass(project):
    values = ["C", 1, True, "P", 0, float("nan"), "I", {"a": "C", "b": "I"}]
    samples = [sample(n, "Paris", scores={"own": {"value": value}}) for n, value in enumerate(values)]
    project.cli(*command(project.write("log.json", log(*samples))))
    assert list(project.terminals("r").values()) == [OPEN] * 6 + [WRONG] * 2


@pytest.mark.parametrize("keys", [{"status": "cancelled"}, {"status": "error"}, {"dataset": {"sample_ids": [1, 2]}}])
def test_an_unfinished_log_cannot_pass(project, keys):
    project.cli(*command(project.write("part.json", log(sample(1, "Paris"), **keys)), "a"), status=1)
    project.cli(*command(project.write("whole.json", log(sample(1, "Paris"))), "b"))
    assert (project.gate("a")[0], project.gate("b")[0]) == ("REVIEW_REQUIRED", "PASS")
    project.cli("verify")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_archive_in_progress_takes_the_last_of_two_members(project):
    members = [("samples/1_epoch_1.json", sample(1, answer)) for answer in ("Rome", "Paris")]
    file = project.write("log.eval", deflated(("_journal/start.json", {"eval": log()["eval"]}), *members))
    assert "`started`" in project.cli(*command(file), status=1).text
    assert (project.terminals("r"), project.gate("r")[0]) == ({"1": OK}, "REVIEW_REQUIRED")


def test_a_member_is_read_across_frames(project):
    path = project.write("log.eval", in_two_frames(log()))
    with other_tools.open_archive(path) as archive:
        assert archive.read("header.json").value == log()


BAD = [
    ("log.eval", (PEER / "sample.eval").read_bytes()[:5000], "not a whole ZIP"),
    ("log.eval", in_two_frames(log(), size=20), "header.json: is damaged"),
    ("log.eval", in_two_frames(log(), size=limits.JSON_SIZE + 1), "unpacks past the limit"),
    ("log.eval", deflated(("other.json", {})), "has no header.json"),
    ("log.json", "[]", "has no `eval`"),
    ("log.json", log(), "holds no samples"),
    ("log.json", log(sample(1, "a"), sample("1", "b")), "samples[1]: `1` has a sample for epoch 1"),
    ("log.json", log(sample(1, "attachment://k")), "samples[0].attachments.k: is missing"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[message for _, _, message in BAD])
def test_a_bad_log_is_refused_whole(project, name, content, message):
    assert message in project.refused(*command(project.write(name, content)))
