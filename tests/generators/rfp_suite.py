"""The proposal example's customers, sources and cases."""

import re
from dataclasses import dataclass

from generators.rfp_facts import ABSTENTIONS, ESCALATIONS, FACTS, GUARANTEE, NO_BREACH, QUESTIONS

CUSTOMERS = "alder birch cedar elm hazel juniper larch maple oak rowan spruce willow".split()  # noqa: SIM905
REGIONS = {
    "eu": {"main": "Frankfurt", "second": "Dublin", "area": "the European Union"},
    "us": {"main": "Ohio", "second": "Oregon", "area": "the United States"},
}
CLAIM_TYPES = {"availability": "observed", "roadmap": "planned", "contract": "commitment"}
REVISED = ("backup", "support")
"""The topics whose earlier edition is still in the library."""
TRACED, TWIN = "R-188", "R-189"


@dataclass(frozen=True)
class Question:
    id: str
    customer: int
    text: str
    topic: str
    disposition: str

    @property
    def region(self):
        return region_of(self.customer)

    @property
    def source(self):
        return source_id(self.topic, self.customer, self.region)


def region_of(customer):
    return "us" if customer % 3 == 2 else "eu"


def source_id(topic, customer=0, region=""):
    special = {"availability": "PB-31", "contract": f"E-{18 + customer}", "residency": f"HOSTING-{region.upper()}"}
    return special.get(topic, f"KB-{topic.upper()}")


def _library():
    def entry(name, topic, blanks=(), **keys):
        facts = [line.strip().format(**dict(blanks)) for line in FACTS[topic].strip().splitlines()]
        return {"id": name, "supports": [CLAIM_TYPES.get(topic, "fact")], **keys, "facts": facts}

    yield from (entry(source_id(topic), topic) for topic in FACTS if topic not in ("residency", "contract"))
    for region, places in REGIONS.items():
        yield entry(source_id("residency", region=region), "residency", places, scope={"region": [region]})
    for n, tenant in enumerate(CUSTOMERS):
        terms = {"users": 150 + 70 * n, "payment": 30 + n % 3 * 15, "notice": 60 + n % 4 * 30, "plants": 2 + n}
        terms |= {"customer": f"{tenant.title()} Works", "rise": 2 + n % 3}
        yield entry(source_id("contract", n), "contract", terms, tenant=tenant)
    for topic in REVISED:
        old = entry(f"{source_id(topic)}-OLD", topic, valid_from="2024-01-01", superseded_by=source_id(topic))
        yield old | {"facts": [re.sub(r"\d+", lambda n: str(int(n[0]) + 2), fact) for fact in old["facts"]]}
    draft = ["Availability is 99.9% in each month.", "An outage earns a credit of 10% of the monthly fee."]
    yield {"id": "SLA-D7", "status": "draft", "supports": ["commitment"], "scope": {"region": ["us"]}, "facts": draft}


LIBRARY = {source["id"]: source for source in _library()}


def sources():
    listed = [{k: v for k, v in s.items() if k != "facts"} | {"text": " ".join(s["facts"])} for s in LIBRARY.values()]
    return {"defaults": {"status": "approved", "valid_from": "2026-01-01"}, "sources": listed}


def questions(random):
    """Forty for each customer. Buyers ask much the same things, so a question recurs between documents."""
    found = []
    for customer in range(len(CUSTOMERS)):
        own = {0: NO_BREACH, 4: GUARANTEE, 7: NO_BREACH}.get(customer)
        hard = [own] * bool(own) + random.sample(list(ESCALATIONS)[2:], 4 - bool(own))
        asked = [(text, ESCALATIONS[text][1], "escalate") for text in hard]
        asked += [(text, "other", "abstain") for text in random.sample(list(ABSTENTIONS), 2 if customer < 10 else 1)]
        left_out = random.sample([texts[2] for texts in QUESTIONS.values()], len(asked) - 4)
        asked += [(text, topic, "answer") for topic in QUESTIONS for text in QUESTIONS[topic] if text not in left_out]
        random.shuffle(asked)
        ids = [f"R-{40 * customer + n:03}" for n in range(1, 41)]
        for case, text in ((TRACED, GUARANTEE), (TWIN, QUESTIONS["availability"][0])):
            if case in ids:
                here, there = ids.index(case), [row[0] for row in asked].index(text)
                asked[here], asked[there] = asked[there], asked[here]
        found += [Question(case, customer, *row) for case, row in zip(ids, asked, strict=True)]
    return found


def documents(asked):
    for customer, tenant in enumerate(CUSTOMERS):
        name, scope = f"RFP-{customer + 1:02}", {"product": "hosted", "region": region_of(customer)}
        defaults = {"document": name, "tenant": tenant, "as_of": "2026-07-01", "language": "en", "scope": scope}
        yield name, {"defaults": defaults, "cases": [_case(q) for q in asked if q.customer == customer]}


def _case(question):
    case = {"id": question.id, "input": question.text, "slices": {"topic": question.topic}}
    if question.disposition == "abstain":
        return case | {"expect": {"disposition": "abstain"}}
    case["sources"] = [question.source]
    if question.disposition == "answer":
        return case | {"expect": {"cites": [question.source]}}
    if question.id == TRACED:
        case["sources"] += [source_id("contract", question.customer), "SLA-D7"]
    return case | {"risk": "high", "expect": {"disposition": "escalate", "owner": ESCALATIONS[question.text][0]}}
