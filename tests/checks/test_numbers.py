"""Which sources a number is held to, what a finding says, and what a numeric claim must state."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from answers import findings, status, trial
from evalgate.checks.quantities.scanner import extract_quantities

GROUNDED, STATED = "number.grounded", "number.stated"
SOURCES = [{"id": "KB-10", "text": "Backups are kept for 30 days."}, {"id": "B", "text": "It costs $20."}]
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def claim(text, *cites, **fields):
    return {"text": text, "citations": [{"source": source} for source in cites], **fields}


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Kept for 30 days [KB-10].", "PASS"),
        ("Kept for 30 days [B].", "FAIL"),
        ("Kept for **30** days [KB-10].", "PASS"),
        ("Kept for **30** hours [KB-10].", "FAIL"),
        ("It costs ***$20*** million [B].", "FAIL"),
        ("Kept for 30 days, for $20 [KB-10, B].", "PASS"),
        ("KB-10 says 30 days [KB-10].", "PASS"),
        ("Kept for 30 days.", "FAIL"),
        ("Kept for 30 days [C-9].", "FAIL"),
        ("Kept for 30 days [KB-10, C-9].", "UNKNOWN"),
        ("Backups are kept [KB-10].", None),
        ({"text": "30 days [2], for $20.", "claims": [claim("Kept.", "KB-10"), claim("Paid.", "B")]}, "UNKNOWN"),
        ({"text": "30 days, for $20.", "claims": [claim("Kept.", "KB-10"), claim("Paid.", "B")]}, "PASS"),
        ({"text": "Kept for 3 days.", "claims": [claim("Kept for 30 days.", "KB-10")]}, "FAIL"),
        ({"text": "It costs $20.", "claims": [claim("Kept for 30 days.", "KB-10")]}, "FAIL"),
        ({"claims": [claim("Kept for 30 days [1].", "KB-10")]}, "PASS"),
        ({"disposition": "escalate", "text": "Legal replies in 2 days."}, None),
        ({"claims": "30 days"}, "SKIPPED"),
    ],
)
def test_a_number_is_held_to_what_it_cites(output, expected):
    assert status(GROUNDED, output, sources=SOURCES) == expected


def test_a_claim_that_cites_nothing_is_held_to_the_case_and_to_what_was_retrieved():
    context = {"sources": SOURCES, "case": {"sources": ["KB-10"]}}
    assert status(GROUNDED, "Kept for 30 days.", **context) == "PASS"
    assert status(GROUNDED, "It costs $20.", **context) == "FAIL"
    assert status(GROUNDED, "It costs $20.", retrieved=[{"id": "B"}], **context) == "PASS"


def test_a_retrieved_copy_cannot_change_a_registered_number():
    retrieved = [{"id": "B", "text": "It costs $5."}]
    assert status(GROUNDED, "It costs $5 [B].", sources=SOURCES, retrieved=retrieved) == "FAIL"


@pytest.mark.parametrize(("text", "expected"), [("$20", "PASS"), ("30 days", "UNKNOWN"), ("9 days", "FAIL")])
def test_conflicting_entries_matter_where_they_disagree(text, expected):
    sources = [{"id": "A", "text": "$20 for 30 days."}, {"id": "A", "text": "$20 for 60 days."}]
    assert status(GROUNDED, f"It is {text} [A].", sources=sources) == expected


def test_a_finding_names_the_quantity_its_place_and_the_nearest_in_the_source():
    sources = [{"id": "A", "text": "Logs last 400 days, backups 30 days, and it costs $3."}]
    output = {"text": "Kept for 4 days.", "claims": [claim("It costs $3.", "A"), claim("Kept for 4 days.", "A")]}
    [finding] = findings(GROUNDED, output, sources=sources)
    assert finding.message == "the answer's “4 days” is not in source `A`. The nearest figure in `A` is “30 days”"
    assert finding.evidence == {
        "claim": 1,
        "where": "claims[1]",
        "found": "Kept for 4 days.",
        "quantity": "4 days",
        "nearest": "30 days",
        "source": "A",
    }
    assert trial(GROUNDED, output, sources=sources).supported == 1


def test_an_ignored_phrase_hides_no_other_number():
    check = {GROUNDED: {"ignore": ["office 365", "24/7"]}}
    assert status(check, "Office 365 is kept 24/7 for 30 days [KB-10].", sources=SOURCES) == "PASS"
    assert status(check, "Office 3650 is kept [KB-10].", sources=SOURCES) == "FAIL"


PIECES = """0 1 7 12 2026 000 99999999999999999999999999 . , : / - ~ % $ ( ) ^ e x k m am one twenty hundred million and
a half third point of in to May up day percent
零 一 两 五 十 百 万 亿 点 半 第 分之 多 个 年 月 日 成 折 到 負 ½ ² ３ ٣ Ⅳ İ"""
texts = st.lists(st.sampled_from([*PIECES.split(), *" " * 15, "\n", "\0"]), max_size=14).map("".join)


@SEEDED
@given(texts, texts)
def test_no_text_breaks_a_check_and_a_text_bears_itself_out(text, other):
    output = {"claims": [claim(text, "A", value=other)]}
    assert status(GROUNDED, output, sources=[{"id": "A", "text": f"{text} "}]) in ("PASS", None)
    for check in (GROUNDED, STATED):
        assert status(check, output, sources=[{"id": "A", "text": f"Or {other}"}]) != "ERROR"


@SEEDED
@given(
    st.integers(-(10**9), 10**9), st.integers(-(10**9), 10**9), st.sampled_from(["{:,} days", "${}", "{}%", "共{}人"])
)
def test_plain_figures_pass_only_when_equal(ours, theirs, form):
    sources = [{"id": "A", "text": form.format(theirs)}]
    for value in (ours, theirs, -theirs, theirs * 10):
        expected = "PASS" if value == theirs else "FAIL"
        assert status(GROUNDED, {"claims": [claim(form.format(value), "A")]}, sources=sources) == expected


def in_chinese(number):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            count, rest = divmod(number, size)
            return in_chinese(count) + name + "零" * (0 < rest < size // 10) + (in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[number]


@SEEDED
@given(st.integers(2, 10**12 - 1))
def test_any_chinese_numeral_is_read(number):
    assert [quantity.value for quantity in extract_quantities(f"共{in_chinese(number)}元")] == [number]


REPORT = {"id": "R", "text": "Uptime was 99.9%.", "status": "approved"}
FULL = {"type": "observed", "period": "2025", "scope": "hosted, EU"}


def missing(written, source=REPORT, check=STATED):
    found = findings(check, {"claims": [written]}, sources=[source])
    return [part for finding in found for part in finding.evidence["missing"]]


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        (claim("Uptime was 99.9%.", "R", **FULL), []),
        (claim("Uptime was 99.9%.", "R"), ["period", "scope", "type"]),
        (claim("Uptime was 99.9% over the past 12 months.", "R"), ["scope", "type"]),
        (claim("Uptime was 99.9% in 2025.", "R"), ["scope", "type"]),
        (claim("去年可用性为99.9%。", "R"), ["scope", "type"]),
        (claim("Uptime was 99.9.", "R", **FULL), ["unit"]),
        (claim("Uptime was 99.9.", "R", unit="%", **FULL), []),
        (claim("We have hundreds of users.", "R", **FULL), ["value"]),
        (claim("Uptime was high.", "R", value=99.9, **FULL), ["unit"]),
        (claim("Uptime was 99.9%.", "R", **FULL | {"type": "fact", "scope": "N/A"}), ["scope", "type"]),
        (claim("Uptime was 99.9%.", status="approved", **FULL), ["status"]),
    ],
)
def test_a_numeric_claim_states_each_part(written, parts):
    assert missing(written) == parts


def test_the_registry_supplies_scope_and_type_and_alone_gives_status():
    written = claim("Uptime was 99.9% in 2025.", "R", status="approved")
    source = REPORT | {"scope": {"region": "eu"}, "supports": ["observed"]}
    assert missing(written, source) == []
    assert missing(written, source | {"status": None}) == ["status"]


def test_the_required_parts_can_be_narrowed_but_not_to_nothing():
    assert missing(claim("Uptime was 99.9%."), check={STATED: {"require": ["unit", "period"]}}) == ["period"]
    for wrong in ([], ["units"]):
        with pytest.raises(ValidationError):
            status({STATED: {"require": wrong}}, "It is 5.")


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"claims": [claim("We hold ISO 27001 since 5 March 2024, at two sites.", "R")]}, None),
        ({"claims": [claim("Uptime was 99.9%.", "R", value=99.99, **FULL)]}, "FAIL"),
        ({"text": "Uptime was 99.9%.", "claims": [claim("Uptime was 99.9%.", "R", value=99.9, **FULL)]}, "PASS"),
        ({"text": "Uptime was 99.9%.", "claims": [claim("Uptime was high.", "R")]}, "FAIL"),
    ],
)
def test_what_counts_as_a_numeric_claim(output, expected):
    assert status(STATED, output, sources=[REPORT]) == expected


@pytest.mark.parametrize(("said", "expected"), [("5 mg/day", "FAIL"), ("5 mg per kg", "PASS"), ("[6 mg/kg]", "FAIL")])
def test_a_rate_over_a_measure_is_not_one_over_time(said, expected):
    assert status(GROUNDED, f"Give {said} [D].", sources=[{"id": "D", "text": "Give 5 mg/kg."}]) == expected
