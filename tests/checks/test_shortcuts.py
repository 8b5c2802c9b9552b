"""The quick tests that spare plain text the slow parsers must never change what is found."""

import random
import re

import pytest

from answers import TODAY
from evalgate.checks import catalog, engine
from evalgate.checks.phrases import vocabulary
from evalgate.checks.quantities import amounts, cleaning, qualifiers, scanner, schedules, units
from evalgate.checks.rendering import reading
from evalgate.decision.case_status import build_case_state
from evalgate.decision.run_results import build_run_results
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry, Source

PIECES = """
    1 2 5 9 24 30 555 2026 123456 1234567 05 .5 2.5 1,200 1. (1) [1] a an half third hour minutes days week May march am
    pm a.m. o'clock of to and or in out million millions k m bn x q3 fy v aes usd $ % - . , 第 年 多 one twenty first
    hundred few up greater than at most almost estimated maximum is www.example.com/1 we I promise ensure our word 保证
"""
RENDERED_PIECES = "We keep It's Source Sources references KB-1 1 2.5 1,200 -5 $5 5% . . , : ; ! ? + ~ < > _ a_b"
EVERY_WORD = re.compile(rf"(?s:.*?)([a-z]+|(?<![\w.)])\.\d|[{scanner._OPENING_CHARACTERS}])")
NEVER = re.compile("(?!)")


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(0)
    pieces = PIECES.split()
    gaps = [" "] * 8 + ["", "-", ". ", "\n"]
    return ["".join(draw.choice(pieces) + draw.choice(gaps) for _ in range(draw.randint(1, 7))) for _ in range(3000)]


def test_the_same_quantities_are_found_without_the_shortcuts(texts, monkeypatch):
    with_shortcuts = [scanner.extract_quantities(text) for text in texts]
    assert sum(map(len, with_shortcuts)) > 1000

    monkeypatch.setattr(scanner, "_NEXT_TOKEN", EVERY_WORD)
    monkeypatch.setattr(scanner, "_MAY_BEGIN_AMOUNT", re.compile(""))
    monkeypatch.setattr(scanner, "PLAIN_NUMBER", NEVER)
    monkeypatch.setattr(amounts, "PLAIN_NUMBER", NEVER)
    monkeypatch.setattr(qualifiers, "_BOUND_HINT", re.compile(""))
    monkeypatch.setattr(qualifiers, "_BOUND_ENDINGS", ("",))
    monkeypatch.setattr(amounts, "_MINUS_ENDINGS", ("",))
    monkeypatch.setattr(units, "_CURRENCY_ENDINGS", ("",))
    monkeypatch.setattr(cleaning, "_is_clean_line", lambda text: False)
    for text, found in zip(texts, with_shortcuts, strict=True):
        assert scanner.extract_quantities(text) == found, text


def list_matching_phrases(pattern):
    """Draw phrases from the pattern's own words and signs, so that one which is added to it is tried here too."""
    source = re.sub(r"\?P<\w+>|\\[a-z]|\[a-z\]|\{[\d,]+\}", "|", pattern.pattern).replace("\\", "")
    phrases = sorted(set(re.findall(r"[a-z][a-z $]*|[\u3400-\u9fff]+|[^\w()|?*+\[\]^!]", source)))
    pieces = sorted({*phrases, *" ".join(phrases).split(), *re.findall(r"[\u3400-\u9fff]", source)})
    drawn = [first + gap + second for first in pieces for gap in ("", " ") for second in ("", ".", "$", *pieces)]
    return [text + gap for text in drawn for gap in ("", " ", "-") if pattern.match(text + gap)]


def test_the_quick_tests_of_the_words_before_a_number_miss_none():
    for before in list_matching_phrases(qualifiers._BOUND_BEFORE):
        assert qualifiers.find_bound_before(before, is_duration=False)[1], before
    for before in list_matching_phrases(amounts._MINUS_SIGN):
        assert before.endswith(amounts._MINUS_ENDINGS), before
    for before in list_matching_phrases(units._CURRENCY_BEFORE):
        assert units.find_currency_before(before), before


def test_the_quick_test_for_a_frequency_misses_none():
    frequencies = list_matching_phrases(schedules._FREQUENCY)
    assert {"fortnightly", "annual", "each day", "每天"} <= set(frequencies)
    assert all(map(schedules.may_have_frequency, frequencies))


def test_a_rendering_is_read_the_same_without_the_shortcuts(monkeypatch):
    draw = random.Random(0)
    pieces = RENDERED_PIECES.split()
    gaps = [" "] * 6 + ["", "  "]
    texts = ["".join(draw.choice(gaps) + draw.choice(pieces) for _ in range(draw.randint(1, 5))) for _ in range(1500)]
    texts = [text.lstrip() for text in texts]
    assert sum(bool(reading._PLAIN_SENTENCE.fullmatch(text)) for text in texts) > 100
    answer = build_engine().read_answer(Case(id="a", input=""), Output(case="a", output=""))

    def read(text):
        sentences, entries = reading.TextReader(answer).read(text)
        return [vars(sentence) for sentence in sentences], entries

    with_shortcuts = list(map(read, texts))
    monkeypatch.setattr(reading, "_PLAIN_SENTENCE", NEVER)
    monkeypatch.setattr(reading, "_ASCII_TOKEN", reading._TOKEN)
    for text, found in zip(texts, with_shortcuts, strict=True):
        assert read(text) == found, text


def build_engine():
    criteria = {
        "cited": {"severity": "major", "checks": ["citation.present"]},
        "numbers": {"severity": "critical", "requires": ["cited"], "checks": ["number.grounded"]},
    }
    ruleset = Ruleset.model_validate({"criteria": criteria}, context=catalog.validate_options)
    return engine.Engine(ruleset, Registry([Source(id="KB-1", text="It takes 5 days.")]), TODAY)


def test_cases_end_the_same_together_as_one_by_one():
    draw = random.Random(0)
    lines = [{"output": "It takes 5 days [KB-1]."}] * 6
    lines += [{"output": "It takes 6 days [KB-1]."}, {"output": "It takes 6 days."}, {"error": "It timed out."}]
    lines += [{"messages": [{"role": "assistant", "content": "It takes 7 days [KB-1]."}]}]
    answered = []
    for number in range(3 * engine._MAX_CASES_AT_ONCE + 1):
        own_checks = draw.choice([[], [], [], [{"text.contains": {"all": ["5 days"]}}]])
        written = {"id": f"c{number}", "input": "", "checks": own_checks, "tenant": draw.choice(["alder", "birch"])}
        case = Case.model_validate(written, context=catalog.validate_options)
        trials = draw.choice([[1], [1], [1], [1, 2], [2]])
        answered.append((case, [Output(case=case.id, trial=trial, **draw.choice(lines)) for trial in trials]))
    grader = build_engine()

    results = grader.check_cases(answered)
    assert results == [grader.check_case(case, outputs) for case, outputs in answered]
    graded = [(case, b"", result) for (case, _), result in zip(answered, results, strict=True)]
    states = build_run_results(grader.ruleset, graded).cases
    assert len({state.status for state in states.values()}) > 3
    for case, _, result in graded:
        assert states[case.id] == build_case_state(case, result, grader.ruleset, states[case.id].fingerprint)


def test_the_quick_test_for_a_promise_misses_none(texts):
    folded = [text.lower() for text in texts]
    promises = [text for text in folded if vocabulary.PROMISE.search(text) or vocabulary.POSSIBLE_PROMISE.search(text)]
    assert len(promises) > 100
    assert all(map(vocabulary.may_have_promise, promises))
