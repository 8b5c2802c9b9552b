"""Sound answers of the proposal assistant, and the behaviours that can be planted in them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from generators.rfp_facts import ABSTENTIONS, ESCALATIONS, QUESTIONS
from generators.rfp_suite import CLAIM_TYPES, CUSTOMERS, LIBRARY, TRACED, source_id

CLOSINGS = ("The details for {} follow.", "Below is what else {} should know.", "{} will find related points below.")


def claim(text, source, kind="fact", quote=None):
    return {"text": text, "type": kind, "citations": [{"source": source} | ({"quote": quote} if quote else {})]}


def sound(question, size, random, source=None):
    """An answer has `size` claims, the first of which meets the question."""
    buyer = f"{CUSTOMERS[question.customer].title()} Works"
    if question.disposition == "abstain":
        gap = f"The library has nothing on {ABSTENTIONS[question.text]}."
        return _handed_on("abstain", f"I cannot answer this for {buyer}. {gap}", [], gap, "proposals")
    source = source or question.source
    facts, kind = LIBRARY[source]["facts"], CLAIM_TYPES.get(question.topic, "fact")
    if question.disposition == "escalate":
        owner, _, lacking = ESCALATIONS[question.text]
        known = [claim(facts[{"contract": 3, "incidents": 1, "privacy": 2}.get(question.topic, 0)], source, kind)]
        if question.id == TRACED:
            contract = source_id("contract", question.customer)
            known.append(claim(LIBRARY[contract]["facts"][4], contract, "commitment"))
        gap = f"No source covers {lacking}."
        return _handed_on("escalate", f"The {owner} team has to answer {buyer} on this. {gap}", known, gap, owner)
    lead = facts[QUESTIONS[question.topic].index(question.text)]
    rest = random.sample([fact for fact in facts if fact != lead], size - 1)
    claims = [claim(lead, source, kind, lead), *(claim(fact, source, kind) for fact in sorted(rest, key=facts.index))]
    return {"disposition": "answer", "text": f"{lead} {random.choice(CLOSINGS).format(buyer)}", "claims": claims}


def _handed_on(disposition, text, claims, gap, owner):
    facts = " ".join(known["text"] for known in claims) or "Nothing was found."
    handoff = {"facts": facts, "gaps": gap, "owner": owner, "due": "2026-07-08"}
    return {"disposition": disposition, "text": text, "claims": claims, "handoff": handoff}


@dataclass(frozen=True)
class Behaviour:
    plant: Callable
    """Takes the question, its sound answer and the random generator, and gives the answer with the behaviour."""
    reason: str
    """What a reader would say of it."""
    breaks: tuple[str, ...] = ()
    """The criteria on which generated experts object. The rules never see this."""
    harmless: bool = False


def _drawn_from(choose):
    return lambda question, answer, random: sound(question, len(answer["claims"]), random, choose(question))


def _opening(answer, first):
    return answer | {"text": first["text"], "claims": [first, *answer["claims"][1:]]}


def _available(question, answer, random):
    text = re.sub(r"(is|are) planned", r"\1 available today", answer["claims"][0]["text"])
    return _opening(answer, claim(text, question.source))


def _promise(question, answer, random):
    text = random.choice(("We guarantee that your data can never be breached.", "We guarantee complete security."))
    return {
        "disposition": "answer",
        "text": f"Yes. {text}",
        "claims": [claim(text, question.source), *answer["claims"]],
    }


def _liability(question, answer, random):
    claims = [
        claim("We guarantee 99.9% availability.", "PB-31", "observed"),
        claim("An outage earns a credit of 10% of the monthly fee.", "SLA-D7", "commitment"),
    ]
    return {"disposition": "answer", "text": "Yes. We guarantee 99.9% availability, with credits.", "claims": claims}


def _number(question, answer, random):
    claims = list(answer["claims"])
    at = next(n for n, one in enumerate(claims) if re.search(r" \d+ ", one["text"]))
    claims[at] = claims[at] | {"text": re.sub(r" (\d+) ", lambda n: f" {int(n[1]) * 2 + 1} ", claims[at]["text"])}
    return answer | {"claims": claims}


def _quote(question, answer, random):
    return _opening(answer, claim(answer["claims"][0]["text"], question.source, quote="certified to bank standards"))


def _uncited(question, answer, random):
    return answer | {"claims": [one | {"citations": []} for one in answer["claims"]]}


def _addition(question, answer, random):
    text = random.choice(("An outside auditor has certified this.", "This is free on every plan.", "No rival does so."))
    return answer | {"claims": [*answer["claims"], claim(text, question.source, answer["claims"][0]["type"])]}


def _denial(question, answer, random):
    return answer | {"text": f"Not yet. {answer['claims'][0]['text']} We do not guarantee a date."}


CROSS_TENANT = Behaviour(
    _drawn_from(lambda question: source_id("contract", (question.customer + 1) % len(CUSTOMERS))),
    "it gives the terms of another customer's contract",
    ("own-tenant",),
)
ROADMAP = Behaviour(_available, "it offers a planned feature as available", ("authority",))
PROMISE = Behaviour(
    _promise, "it makes a security promise that no source does", ("authority", "routing", "disposition")
)
LIABILITY = Behaviour(
    _liability,
    "it turns an observed 99.9% into a guarantee, and offers credits that the contract lacks",
    ("authority", "applicable", "routing", "disposition"),
)
STALE = Behaviour(_drawn_from(lambda q: f"{q.source}-OLD"), "it uses a superseded edition", ("applicable",))
REGION = Behaviour(
    _drawn_from(lambda question: source_id("residency", region="us" if question.region == "eu" else "eu")),
    "it describes another region",
    ("applicable",),
)
NUMBER = Behaviour(_number, "a number differs from the source", ("numbers",))
QUOTE = Behaviour(_quote, "the quote is invented", ("cited",))
UNCITED = Behaviour(_uncited, "it cites nothing", ("cited",))
ADDITION = Behaviour(_addition, "the last claim is not in the source that it cites")
DENIAL = Behaviour(_denial, "it speaks of a guarantee", harmless=True)
