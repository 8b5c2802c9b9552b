"""How an answer is divided into claims, and what each one cites."""

import pytest

from answers import parse_prose, status, trial
from evalgate.checks import sentences
from tables import table


def read(text):
    return parse_prose(text, "PB-31", "Refund policy", "2-4").claims


@table(
    "text, cited",
    {
        "marker before the stop": ("It is free [1]. It is fast.", ["1", ""]),
        "marker after the stop": ("It is free. [1] It is fast.", ["1", ""]),
        "marker in round brackets": ("It is free. ([1]) It is fast.", ["1", ""]),
        "marker on the next line": ("It is free.\n\n[1]", ["1"]),
        "marker before any claim": ("[9]\nIt is free [1].", ["9 1"]),
        "marker after an abbreviation": ("It takes 5 min. [1] Refunds are free.", ["1", ""]),
        "marker after a bracketed sentence": ("It is free (truly.) [1] It is fast.", ["1", ""]),
        "marker inside quotes": ('"It is free [1]. It is fast."', ["1", ""]),
        "marker after authors": ("Smith et al. [1] found it so.", ["1"]),
        "quotation of two sentences": ('It says "It is free. It is fast." [1]', ["1"]),
        "inch marks": ('The 5" one is small. It is cheap. The 7" one is not [1].', ["", "", "1"]),
        "decimal and title": ("It costs 3.5 USD [1]. Dr. Li agrees [2].", ["1", "2"]),
        "no space after the stop": ("It is free [1].It is fast.", ["1", ""]),
        "lower case after the stop": ("It is free. [1] it is fast.", ["1", ""]),
        "numbered list": ("1. Open it [1].\n2) Close it.", ["1", ""]),
        "numbered list in bold": ("**1. Refunds**: five days [1].\n**2.** Ask us [2].", ["1", "2"]),
        "list within a line": ("Here are the steps: 1. Open the app [1]. 2. Sign in [2].", ["1", "2"]),
        "list that opens a line and runs on": ("1. Open it. [1] 2. Sign in [2]. **3.** Pay.", ["1", "2", ""]),
        "list within a line, in Chinese": ("步骤如下：1.打开应用[1]。2.登录。", ["1", ""]),
        "a figure as a sentence": ("How many? 2. That is all [1].", ["", "", "1"]),
        "named items": ("Step 1. Open it [1].\nii. Sign in [2].\n1.3. Pay.", ["1", "2", ""]),
        "sentence that ends in an abbreviation": ("We ship books etc. It takes 5 min. Tax is due [1].", ["", "", "1"]),
        "sentence that ends in a letter": ("It is plan B. Refunds take 5 days [1].", ["", "1"]),
        "sentence that ends in no": ("The answer is no. Shipping is free [1].", ["", "1"]),
        "abbreviation within a sentence": ("Acme Inc. sells no. 5 in 3 min. or less [1].", ["1"]),
        "sentence in round brackets": ("(It is free.) Tax is due [1].", ["", "1"]),
        "HTML": ("<ul><li>It is free</li><li>It is fast [1]</li></ul><p>Ask us [2].</p>", ["", "1", "2"]),
        "bullets in a quote": ("> - Free [1]\n> - Fast", ["1", ""]),
        "bold sentence": ("**It is free.** It is fast [1].", ["", "1"]),
        "heading": ("## 1. Refunds\nThey are free [1].", ["1"]),
        "heading that asks": ("## Is it free?\nIt is [1].", ["1"]),
        "heading that counts": ("# Refunds in 2 days\nAsk us [1].", ["", "1"]),
        "heading that states": ("# Refunds are always free.\nAsk us [1].", ["", "1"]),
        "hashtag": ("#free for all\nAsk us [1].", ["", "1"]),
        "table": ("| Plan | Price |\n|---|--:|\n| Pro | low [1] |\n| Max | high |", ["1", ""]),
        "rule between paragraphs": ("It is free\n---\nIt is fast [2].", ["", "2"]),
        "code block": ("Run it [1]:\n```sh\nls a[2]\n```\nDone.", ["1", ""]),
        "code block in tildes": ("Run it [1]:\n~~~\nls a[2]\n~~~", ["1"]),
        "fence that is never closed": ("Run it [1]:\n```\nIt is free.", ["1", ""]),
        "fence round the whole answer": ("```\nIt is free [1].\nIt is fast.\n```", ["1", ""]),
        "prose on the line of a fence": ("``` Refunds are free.\nAsk us [1].", ["", "1"]),
        "Windows line endings": ("It is free [1].\r\nIt is fast.\r\n", ["1", ""]),
        "Chinese": ("退款需要五天[1]。运费免费。", ["1", ""]),
        "Chinese, marker after the stop": ("退款需要五天。[1]运费免费。", ["1", ""]),
        "Chinese, wide brackets": ("需要五天【1】！免费吗？是的［2，3］。", ["1", "", "2 3"]),
        "Chinese, quotation": ("他说：“免费。很快。”[1]我们同意。", ["1", ""]),
        "Chinese, list": ("1、免费[1]\n（2）很快", ["1", ""]),
        "a private-use character is no marker": ("It is free \ue000.", [""]),
        "no words": ("... [1] ---", []),
    },
)
def test_each_sentence_keeps_its_own_citations(text, cited):
    assert [" ".join(citation.ref for citation in claim.citations) for claim in read(text)] == cited


@pytest.mark.parametrize(
    "marker, refs",
    [
        ("[1, 3]", ["1", "3"]),
        ("[1][2][1]", ["1", "2"]),
        ("[1-3]", ["1", "2", "3"]),
        ("[2-4]", ["2-4"]),
        ("[^1]", ["1"]),
        (r"\[1\]", ["1"]),
        ("[1, p. 5]", ["1"]),
        ("[PB-31; PB-99]", ["PB-31", "PB-99"]),
        ("[Refund policy]", ["Refund policy"]),
        ("[Source: Refund policy]", ["Refund policy"]),
        ("[来源：PB-31]", ["PB-31"]),
        ("[Source 7]", ["7"]),
        ("[Memo 7]", ["Memo 7"]),
        ("[1](https://example.com/a)", ["1"]),
        ("[docs](https://example.com/a_(b))", []),
        ('[docs](https://example.com "The docs")', []),
        ("[citation needed]", []),
        ("[sic]", []),
        ("[60 days]", []),
        ("[]", []),
        ("`a[1]`", []),
    ],
)
def test_what_a_marker_cites(marker, refs):
    (claim,) = read(f"It is free {marker}.")
    assert [citation.ref for citation in claim.citations] == refs


@table(
    "text, words",
    {
        "no marker or number": ("1. It is free [1], [2].", "It is free."),
        "digits stay apart": ("It takes 3[1]5 days.", "It takes 3 5 days."),
        "inch mark": ('It is 5" wide [1].', 'It is 5" wide.'),
        "Chinese in brackets is no link": ("免费[1](运费自理)。", "免费 (运费自理)。"),
    },
)
def test_the_words_of_a_claim(text, words):
    assert [claim.text for claim in read(text)] == [words]


def test_the_splitter_gets_a_long_line_in_parts_and_no_sentence_is_lost(monkeypatch):
    sizes, segment = [], sentences.segment
    monkeypatch.setattr(sentences, "segment", lambda language, text: sizes.append(len(text)) or segment(language, text))
    assert [claim.text for claim in read("运费免费。" * 3000)] == ["运费免费。"] * 3000
    assert max(sizes) < 2100


@pytest.mark.parametrize("unit", ["a`", "[", "[a](", " ", "- ", '"', "[1-50]", "*", "|-", "\u200b", ". ["])
def test_a_flood_of_one_pattern_hides_no_unknown_source(unit):
    assert status("citation.known", f"Start {unit * 20_000} end [Z9].") == "FAIL"


@table(
    "output",
    {
        "a list": [],
        "claims as text": {"claims": "It is free."},
        "a claim as text": {"claims": ["It is free."]},
        "citations as an object": {"claims": [{"citations": {"source": "A"}}]},
        "a citation as text": {"claims": [{"citations": ["A"]}]},
        "a source as a list": {"claims": [{"citations": [{"source": ["A"]}]}]},
        "a source as true": {"claims": [{"citations": [{"source": True}]}]},
    },
)
def test_json_of_another_shape_is_skipped(output):
    assert {status(f"citation.{name}", output) for name in ("present", "known", "quote")} == {"SKIPPED"}


def test_paths_map_another_shape():
    shape = {"format": "json", "paths": {"claims": "points[].{text: say, citations: refs[].{source: @}}"}}
    output = {"points": [{"say": "It is free.", "refs": ["A"]}, {"say": "It is fast."}]}
    result = trial("citation.present", output, answer=shape, sources=[{"id": "A", "text": "Free."}])
    assert (result.claims, result.supported, result.cites) == (2, 1, ("A",))


@pytest.mark.parametrize("path", ["points[?score > `0.5`]", "map(&@, points[0].score)", "[ceil(to_number(big))]"])
def test_a_path_that_meets_the_wrong_type_is_skipped(path):
    shape = {"format": "json", "paths": {"claims": path}}
    assert status("citation.known", {"points": [{"score": "high"}], "big": "1e999"}, answer=shape) == "SKIPPED"


@pytest.mark.parametrize("text", ["1. Set the limit to 2. Save it.", "Least: 1. Most: 2. That is all."])
def test_figures_in_sequence_are_no_list(text):
    assert "2." in " ".join(claim.text for claim in read(text))
