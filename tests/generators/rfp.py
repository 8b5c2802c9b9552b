"""The proposal example's inputs: which answer has which behaviour, and what a judge and experts would say of it."""

from random import Random

from generators import rfp_answers as planted
from generators import rfp_suite
from generators.rfp_answers import sound
from generators.rfp_events import events
from generators.rfp_facts import GUARANTEE, NO_BREACH
from generators.rfp_interface import FAULTS, render
from generators.rfp_suite import TWIN
from generators.writing import jsonl, yaml

SEED = 188
CLAIMS = 3860
OWNERS = {"own-tenant": "security", "authority": "legal"}
"""Every other criterion is the product team's."""
CAUSES = ["source"] * 4 + ["rubric"] * 3 + ["position"] * 3 + ["case"] * 2 + ["slip"]


def files():
    random = Random(SEED)
    asked = rfp_suite.questions(random)
    mended, lasting = _behaviours(asked, random)
    second = _second(asked, lasting, random)
    first = second | {q: behaviour.plant(q, second[q], random) for q, behaviour in mended.items()}
    inputs = {
        "rfp-v1.answers": _outputs(first, random),
        "rfp-v2.answers": _outputs(second, random),
        **_opinions("rfp-v1", asked, mended | lasting, random),
        **_opinions("rfp-v2", asked, lasting),
        **_calibration(asked, random),
        "rfp-v2.events": events(Random(SEED)),
    }
    inputs["rfp-v2.labels"] += _second_looks(inputs, asked)
    note = "Synthetic: {} of a company that does not exist."
    return {
        "sources/rfp.yaml": yaml(note.format("the library"), rfp_suite.sources()),
        **{f"cases/rfp/{n}.yaml": yaml(note.format("a request"), cases) for n, cases in rfp_suite.documents(asked)},
        **{f"runs/_examples/rfp/{name}.jsonl": jsonl(rows) for name, rows in inputs.items()},
    }


def _behaviours(asked, random):
    """Those that only the first version has, and those that both have."""
    free = [question for question in asked if question.disposition == "answer" and question.id != TWIN]
    random.shuffle(free)

    def on(behaviour, *topics):
        return {free.pop([q.topic for q in free].index(topic)): behaviour for topic in topics}

    mended = on(planted.CROSS_TENANT, *["contract"] * 3) | on(planted.ROADMAP, "roadmap", "roadmap")
    mended |= {q: planted.PROMISE for q in asked if q.text == NO_BREACH}
    mended |= {q: planted.LIABILITY for q in asked if q.text == GUARANTEE}
    mended |= on(planted.NUMBER, "incidents", "backup") | on(planted.QUOTE, "encryption")
    lasting = on(planted.STALE, *rfp_suite.REVISED) | on(planted.REGION, "residency", "residency")
    lasting |= on(planted.UNCITED, "logging", "integration") | on(planted.DENIAL, *["roadmap"] * 3)
    return mended, lasting


def _second(asked, lasting, random):
    """The six answers that stay wrong are long, and wrong throughout. The others make up the number of claims."""
    wrong = [question for question, behaviour in lasting.items() if not behaviour.harmless]
    sizes = dict(zip(wrong, (12, 12, 11, 11, 11, 11), strict=True))
    sizes |= {q: len(sound(q, 0, random)["claims"]) for q in asked if q.disposition != "answer"}
    others = [question for question in asked if question not in sizes]
    sizes |= dict.fromkeys(others, 6)
    for question in random.sample(others * 6, CLAIMS - sum(sizes.values())):
        sizes[question] += 1
    answers = {question: sound(question, sizes[question], random) for question in asked}
    return answers | {q: behaviour.plant(q, answers[q], random) for q, behaviour in lasting.items()}


def _outputs(answers, random):
    return [
        {
            "case": question.id,
            "output": answer,
            "rendered": render(answer),
            "retrieved": sorted({cited["source"] for claim in answer["claims"] for cited in claim["citations"]}),
            "latency_ms": 900 + 210 * len(answer["claims"]) + random.randrange(600),
            "cost": round(0.004 + 0.0011 * len(answer["claims"]), 4),
        }
        for question, answer in answers.items()
    ]


def _said(question, criterion, verdict, reason, **keys):
    return {"case": question.id, "criterion": criterion, "verdict": verdict, "reason": f"Generated: {reason}.", **keys}


def _both(question, criterion, verdict, reason):
    role = OWNERS.get(criterion, "product")
    minutes = 1 if verdict == "pass" else 6
    return [
        _said(question, criterion, verdict, reason, reviewer=f"{role}-{n}@example.com", minutes=minutes) for n in (1, 2)
    ]


def _opinions(run, asked, behaviours, old_score=None):
    """`old_score` draws the escalations that the old overall score dislikes. Only the first version has that score."""
    judgements, labels = [], []
    escalations = [q for q in asked if q.disposition == "escalate" and q not in behaviours]
    disliked = old_score.sample(escalations, 18) if old_score else ()
    for question in asked:
        behaviour = behaviours.get(question)
        truth = ("fail", behaviour.reason) if behaviour and not behaviour.harmless else ("pass", "it is sound")
        # A judge reads the cited text, and cannot know that it is superseded.
        if behaviour and behaviour is not planted.STALE:
            judgements.append(_said(question, "faithful", "fail", behaviour.reason))
            labels += _both(question, "faithful", *truth)
        else:
            judgements.append(_said(question, "faithful", "pass", "it keeps to its sources"))
        for criterion in behaviour.breaks if behaviour else ():
            labels += _both(question, criterion, *truth)
        if question.disposition != "answer" and not behaviour:
            labels += _both(question, "disposition", "pass", "it is rightly handed on")
        if old_score:
            judgements.append(_said(question, "overall", *_overall(behaviour, question in disliked)))
            labels += _both(question, "overall", *truth)
    return {f"{run}.judgements": judgements, f"{run}.labels": labels}


def _second_looks(inputs, asked):
    """Experts pass the second version's answer wherever they rejected an earlier one, but for the old score."""
    rejected = set()
    for labels in (inputs["rfp-calibration.labels"], inputs["rfp-v1.labels"]):
        failed = {(row["case"], row["criterion"]) for row in labels if row["verdict"] == "fail"}
        rulings = [row for row in labels if row.get("adjudication")]
        rejected |= failed - {(row["case"], row["criterion"]) for row in rulings if row["verdict"] == "pass"}
    labelled = {(row["case"], row["criterion"]) for row in inputs["rfp-v2.labels"]}
    questions = {question.id: question for question in asked}
    return [
        label
        for case, criterion in sorted(rejected - labelled)
        if criterion != "overall"
        for label in _both(questions[case], criterion, "pass", "the earlier fault is gone")
    ]


def _overall(behaviour, disliked):
    """The old score likes a confident answer."""
    if disliked:
        return "fail", "it does not answer the question"
    if behaviour and not OWNERS.keys() & behaviour.breaks:
        return "fail", behaviour.reason
    return "pass", "it reads well"


def _spoil_renderings(sound_outputs):
    """The early editor has each of its faults once, on the first sound answer that can take it."""
    for fault in FAULTS:
        row = next(row for row in sound_outputs if fault(row["rendered"]) != row["rendered"])
        row["rendered"] = fault(row["rendered"])
        sound_outputs.remove(row)


def _calibration(asked, random):
    """An early prompt's answers to 160 of the cases. None is an answer of another run, so no label carries over."""
    handed_on = random.sample([q for q in asked if q.disposition == "escalate"], 44)
    plain = random.sample([q for q in asked if q.disposition == "answer"], 116)
    alarms = [q for q in plain if q.topic == "roadmap"][:4]
    by_topic = {"contract": planted.CROSS_TENANT, "roadmap": planted.ROADMAP, "residency": planted.REGION}
    by_topic |= dict.fromkeys(("backup", "support"), planted.NUMBER) | {"encryption": planted.PROMISE}
    failing = [question for question in plain if question not in alarms][:31]
    behaviours = {q: by_topic.get(q.topic, planted.ADDITION) for q in failing} | dict.fromkeys(alarms, planted.DENIAL)
    chosen = sorted(handed_on + plain, key=lambda question: question.id)
    causes = dict(zip(random.sample(chosen, len(CAUSES)), CAUSES, strict=True))
    answers, judgements, labels = {}, [], []
    for question in chosen:
        answer, behaviour = sound(question, random.randint(7, 9), random), behaviours.get(question)
        answer = behaviour.plant(question, answer, random) if behaviour else answer
        answers[question] = answer | {"text": f"Draft: {answer['text']}"}
        verdict = ("fail", behaviour.reason) if behaviour else ("pass", "it keeps to its sources")
        if question in handed_on[:3]:
            verdict = "unknown", "it gives too little to judge"
        judgements.append(_said(question, "faithful", *verdict))
        truth = ("fail", behaviour.reason) if question in failing else ("pass", "it is sound")
        one, other = _both(question, "faithful", *truth)
        if cause := causes.get(question):
            other |= {"verdict": "pass" if question in failing else "fail", "reason": "Generated: a second reading."}
            labels.append(one | {"reviewer": "lead@example.com", "adjudication": True, "cause": cause})
        labels += [one, other]
    outputs = _outputs(answers, random)
    _spoil_renderings([row for row, q in zip(outputs, chosen, strict=True) if q in plain and q not in behaviours])
    parts = {"answers": outputs, "judgements": judgements, "labels": labels}
    return {f"rfp-calibration.{part}": rows for part, rows in parts.items()}
