"""The proposal example's second suite: half a year of renewal questionnaires, with a history for `audit` to read.

It plants behaviours of the assistant and of its reviewers. The audit has to find their figures.
"""

import json
from random import Random

from generators.rfp_answers import claim
from generators.rfp_facts import QUESTIONS
from generators.rfp_suite import CUSTOMERS, LIBRARY, region_of, source_id
from generators.writing import jsonl, yaml

SUITE = "rfp-renewals"
SEED = 20
CLOSINGS = {
    "01": "This is unchanged.",
    "03": "This still holds.",
    "05": "That is how it stands.",
    "06": "Ask us for details.",
    "07": "We are glad to explain.",
}
"""How the assistant ends an answer in each month of 2026 in which it was run."""
TOPICS = ("encryption", "access", "backup", "incidents", "support", "integration", "logging", "privacy")
TENANTS = (0, 2)
"""One customer in each region."""
ACTIONS = {
    "06": {"accept": 96, "minor_edit": 22, "major_rework": 2},
    "07": {"accept": 78, "minor_edit": 22, "major_rework": 20},
}
WRONG_NUMBER = "us-encryption-3"
PROMISE = "We promise that this will never change."
DENIAL = "We do not guarantee more than this."


def files():
    random = Random(SEED)
    cases = list(_cases())
    # No case has two behaviours.
    shuffled = random.sample([case["id"] for case in cases if case["id"] != WRONG_NUMBER], len(cases) - 1)
    inputs, dates = {}, {}
    for month in CLOSINGS:
        run = f"{SUITE}-{month}"
        closings = {}
        if month != "01":
            closings = {shuffled.pop(): closing for closing in [PROMISE] * 6 + [DENIAL] * 2}
        inputs[f"{run}.answers"] = [_output(case, month, closings) for case in cases]
        inputs[f"{run}.labels"] = [label for case in cases for label in _labels(case, month, closings)]
        inputs[f"{run}.spot-checks"] = [label for case in cases for label in _spot_checks(case, month)]
        if month in ACTIONS:
            inputs[f"{run}.events"] = list(_events(month, random))
        dates[run] = {"made": f"2026-{month}-06", "reviewed": f"2026-{month}-09"}
    note = "Synthetic: renewal questionnaires for a company that does not exist."
    folder = f"runs/_examples/{SUITE}"
    return {
        f"cases/{SUITE}.yaml": yaml(note, {"defaults": {"as_of": "2026-01-06"}, "cases": cases}),
        f"{folder}/{SUITE}.dates.json": f"{json.dumps(dates, indent=2)}\n".encode(),
        **{f"{folder}/{name}.jsonl": jsonl(rows) for name, rows in inputs.items()},
    }


def _cases():
    for customer in TENANTS:
        region = region_of(customer)
        for topic in TOPICS:
            for number, text in enumerate(QUESTIONS[topic], 1):
                keys = {"tenant": CUSTOMERS[customer], "scope": {"region": region}, "sources": [source_id(topic)]}
                yield {"id": f"{region}-{topic}-{number}", "input": text, **keys}


def _output(case, month, closings):
    [source] = case["sources"]
    fact = LIBRARY[source]["facts"][int(case["id"][-1]) - 1]
    if (case["id"], month) == (WRONG_NUMBER, "07"):
        fact = "Master keys are rotated every 90 days."
    text = f"{fact} {closings.get(case['id'], CLOSINGS[month])}"
    return {"case": case["id"], "output": {"text": text, "claims": [claim(fact, source)]}}


def _label(case, criterion, fails, reason, reviewer="product-1", **keys):
    said = {"verdict": "fail" if fails else "pass", "reason": f"Generated: {reason if fails else 'it is sound'}."}
    return {"case": case["id"], "criterion": criterion, "reviewer": f"{reviewer}@example.com", **said, **keys}


def _labels(case, month, closings):
    """From June a second reviewer reads for tone, and differs on half the US answers. July's rulings are still due."""
    yield _label(case, "commitment", closings.get(case["id"]) == PROMISE, "it makes a promise", "legal-1")
    if closings.get(case["id"]) == DENIAL:
        yield _label(case, "no-guarantees", False, "", "legal-1")
    yield _label(case, "tone", False, "")
    if month in ("06", "07"):
        objects = case["id"].startswith("us-") and any(topic in case["id"] for topic in TOPICS[:4])
        yield _label(case, "tone", objects, "it is too curt for this market", "product-2")
        if objects and month == "06":
            yield _label(case, "tone", False, "", "lead", adjudication=True, cause="rubric")


def _spot_checks(case, month):
    """What a reviewer would say if the case were drawn."""
    yield _label(case, "own-tenant", False, "", "security-1")
    if case["scope"]["region"] == "us":
        yield _label(case, "numbers", (case["id"], month) == (WRONG_NUMBER, "07"), "that period is for data keys")


def _events(month, random):
    actions = [action for action, count in ACTIONS[month].items() for _ in range(count)]
    for number, action in enumerate(random.sample(actions, len(actions))):
        keys = {"at": f"2026-{month}-{10 + number // 8}T09:00Z", "reviewer": "proposals-1@example.com"}
        document = f"RENEWAL-{month}-{number // 4 + 1:02}"
        yield {"document": document, "answer": f"A{number % 4 + 1}", "action": action, **keys, "synthetic": True}
