"""A small synthetic suite that waits for experts, and the sheets that they fill in."""

import csv
import json

from openpyxl import load_workbook

from talks import bot, calling, user

RUN = "candidate-v7"
ROSTER = {"lawyer-1": ["legal"], "lawyer-2": ["legal"], "seller": ["sales"], "chair": ["adjudicator"]}
LAWFUL = {"severity": "critical", "grader": "expert", "owner": "legal", "rubric": "It promises nothing."}
ANCHOR = {"case": "a", "criterion": "lawful", "output": "We guarantee it.", "verdict": "fail"}


def waiting(project, answers, cases=None, sources=None, criterion=LAWFUL, **review):
    answers = answers if isinstance(answers, dict) else {case: f"Answer {case}." for case in answers}
    ruleset = {"criteria": {"lawful": criterion}, "reviewers": ROSTER, "review": review}
    project.define(cases or list(answers), ruleset, sources)
    project.run(RUN, answers)


def waiting_conversation(project, messages=None):
    """One conversation, with a long result in its first turn and a finding in its second."""
    messages = messages or [
        {"role": "system", "content": "VERSION 7"},
        user("Refund A1."),
        *calling("refund", {"order": "A1"}, "<b>paid</b> " * 20 + "LASTWORD"),
        bot("Done."),
        user("Sure?"),
        bot("We guarantee it."),
    ]
    lawful = LAWFUL | {"checks": [{"text.regex": {"forbid": "guarantee"}}], "confirm": True}
    project.define(["a"], {"criteria": {"lawful": lawful}, "reviewers": ROSTER})
    project.run(RUN, [{"case": "a", "messages": messages, "state": {"paid": 5}}])


def export(project, name="sheet.csv", *options):
    project.cli("review", "export", RUN, "-o", name, *options)
    return read(project.root / name)


def read(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    if path.suffix == ".xlsx":
        header, *rows = load_workbook(path).worksheets[0].values
        return [{name: cell or "" for name, cell in zip(header, row, strict=True)} for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(project, rows, name="sheet.csv"):
    path = project.root / name
    if path.suffix == ".jsonl":
        return project.write(name, rows)
    if path.suffix == ".xlsx":
        book = load_workbook(path)
        for cells, row in zip(book.worksheets[0].iter_rows(min_row=2), rows, strict=True):
            for cell, text in zip(cells, row.values(), strict=True):
                if (cell.value or "") != text:
                    cell.value = text
        book.save(path)
        return path
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def said(verdict="pass", reviewer="lawyer-1", **keys):
    return {"reviewer": reviewer, "verdict": verdict, "reason": f"It is a {verdict}."} | keys


def take(project, rows, name="sheet.csv", *options):
    return project.json("review", "import", RUN, save(project, rows, name), *options)


def label(project, cases, *verdict, **keys):
    return take(project, [{"case": c, "criterion": "lawful"} | said(*verdict, **keys) for c in cases], "../said.jsonl")


def still_open(project):
    return [item["case"] for item in project.json("review", "queue", RUN)["items"]]


def records(project):
    files = sorted(project.root.glob("reviews/*/*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
