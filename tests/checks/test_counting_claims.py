"""Claims that no check reads are counted without being built, which must give the same measurements."""

from datetime import date
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.claims import are_plainly_cited
from evalgate.checks.lookup import SourceLookup
from evalgate.checks.measures import ClaimSupport, measure_claims
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import AnswerShape
from evalgate.model.source import Registry

ODD_VALUES = [None, "", " ", "opinion", 7, True, [], {}, [None], ["KB-1"]]


def random_output(random):
    def usually(value):
        return value if random.random() < 0.93 else random.choice(ODD_VALUES)

    def citation():
        return usually({"source": usually("KB-1"), "quote": usually("Three days")})

    def claim():
        fields = {"text": usually("It takes three days."), "citations": usually([citation(), citation()])}
        return usually(fields if random.random() < 0.9 else fields | {"type": random.choice(ODD_VALUES)})

    return usually({"claims": usually([claim() for _ in range(random.randrange(3))])})


def read(output):
    case = Case(id="a", input="?")
    sources = SourceLookup(Registry([]), case, None, date(2026, 1, 1))
    return Answer(case, Output(case="a", output=output), AnswerShape(format="json"), sources)


def test_counting_claims_agrees_with_building_them(monkeypatch):
    random = Random(0)
    outputs = [random_output(random) for _ in range(2000)]
    assert sum(are_plainly_cited(output.get("claims")) for output in outputs if isinstance(output, dict)) > 200
    counted = [measure_claims(read(output), ClaimSupport()) for output in outputs]
    monkeypatch.setattr("evalgate.checks.measures.are_plainly_cited", lambda _: False)
    assert counted == [measure_claims(read(output), ClaimSupport()) for output in outputs]


def test_claims_that_were_set_aside_are_not_counted():
    answer = read({"claims": [{"text": "Hello.", "citations": [{"source": "KB-1"}]}]})
    answer.claims = []
    assert measure_claims(answer, ClaimSupport())["claims"] == 0
