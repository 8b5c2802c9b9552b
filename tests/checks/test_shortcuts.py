"""The quick tests that spare plain text the slow parsers must never change what is found."""

import random
import re

import pytest

from evalgate.checks.phrases import vocabulary
from evalgate.checks.quantities import amounts, cleaning, qualifiers, scanner

PIECES = """
    1 2 5 9 24 30 555 2026 123456 1234567 05 .5 2.5 1,200 1. (1) [1] a an half third hour minutes days week May march am
    pm a.m. o'clock of to and or in out million millions k m bn x q3 fy v aes usd $ % - . , 第 年 多 one twenty first
    hundred few up greater than at most almost estimated maximum is www.example.com/1 we I promise ensure our word 保证
"""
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
    monkeypatch.setattr(cleaning, "_is_clean_line", lambda text: False)
    for text, found in zip(texts, with_shortcuts, strict=True):
        assert scanner.extract_quantities(text) == found, text


def test_the_quick_test_for_a_promise_misses_none(texts):
    folded = [text.lower() for text in texts]
    promises = [text for text in folded if vocabulary.PROMISE.search(text) or vocabulary.POSSIBLE_PROMISE.search(text)]
    assert len(promises) > 100
    assert all(map(vocabulary.may_have_promise, promises))
