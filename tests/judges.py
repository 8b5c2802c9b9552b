"""A chat model on loopback that judges as a test says, and a suite for it to judge."""

import json

from bots import serving

KEPT = "Backups are kept for 30 days."
FAITHFUL = {"severity": "major", "grader": "judge", "rubric": "Every claim is in a source."}
SUPPORT = FAITHFUL | {"rubric": "support"}


def completion(content, finish="stop", **message):
    choice = {"message": {"content": content} | message, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 50}}


def says(verdict, passage="", **keys):
    return completion(json.dumps({"passage": passage, "reason": "Because.", "verdict": verdict} | keys))


def shown(request):
    return json.loads(request.body["messages"][1]["content"])


def judging(decide):
    """`decide` makes a reply of what the judge is shown."""
    return serving(lambda request: decide(shown(request)))


def define(project, server, cases, criterion=FAITHFUL, sources=None, **judge):
    endpoint = {"model": "m", "base_url": server.url} if server else {}
    cases = [{"id": case, "sources": [{"id": "1", "text": KEPT}]} if isinstance(case, str) else case for case in cases]
    project.define(cases, {"criteria": {"c": criterion}, "judge": {"name": "j"} | endpoint | judge}, sources)


def prepare(project, server, answers, criterion=FAITHFUL, **judge):
    define(project, server, answers, criterion, **judge)
    project.run("shiny", answers)


def tally(project, *options):
    view = project.json("judge", "shiny", *options)
    return {verdict: n for verdict, n in view["criteria"]["c"]["verdicts"].items() if n}


def records(project, kind="judgement"):
    files = [content for name, content in project.files("reviews").items()]
    found = [json.loads(line) for content in files for line in content.splitlines()]
    return sorted((record for record in found if record["kind"] == kind), key=lambda record: record.get("case", ""))
