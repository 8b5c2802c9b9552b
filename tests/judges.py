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


CORRECT = {"severity": "major", "checks": ["expect.reference"], "undecided": "judge", "rubric": "correct"}
PARAPHRASE = "Your money is back on the card that you paid with in a business week."
"""An answer to every refund case that no rule can decide."""


def refund_policy(days):
    return f"Refunds take {days} working days and go to the original card."


def define_refunds(project, server, count, criterion=CORRECT, **judge):
    """The cases are `plan-2`, `plan-3` and so on. Returns each one's reference."""
    references = {f"plan-{days}": refund_policy(days) for days in range(2, 2 + count)}
    cases = [
        {"id": case, "input": f"How do refunds work? ({case})", "expect": {"reference": reference}}
        for case, reference in references.items()
    ]
    define(project, server, cases, criterion, **judge)
    return references
