"""The trees in which pages get an answer's Markdown."""

import json
import random
import re

import pytest

from evalgate.shared.pages.markdown_trees import build_trees, parse_markdown


def words(tree):
    return tree if isinstance(tree, str) else "".join(map(words, tree[1:]))


def tags(tree):
    return set() if isinstance(tree, str) else {tree[0].partition(".")[0]}.union(*map(tags, tree[1:]))


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("[terms](https://example.com/条款 'Read me')", 'terms (https://example.com/条款 "Read me")'),
        ("[go](javascript:alert(1))", "go (javascript:alert(1))"),
        ("![a chart](//example.com/a.png)", "a chart (//example.com/a.png)"),
        ("**重要**的事", "重要的事"),
        ("3. first\n7. second", "3.first7.second"),
        ("```sh no warranty\nls *\n```", "sh no warrantyls *"),
        ("    indented\n\n---\n> ~~old~~ `new`", "indentedold new"),
    ],
)
def test_markup_is_laid_out_with_all_that_it_says(source, shown):
    assert words(parse_markdown(source)) == shown


@pytest.mark.parametrize(
    "kept",
    [
        "<!-- no refunds --><b hidden>x</b> &#8203; <https://example.com>",
        "[1]: https://example.com 'unused'",
        "2*3*4 and 2**3**4 and (a+b)*c* and *un*likely",
        r"__init__ in \\server\_share at https://example.com/_a_/b",
    ],
)
def test_what_markdown_would_swallow_stays_as_written(kept):
    assert words(parse_markdown(f"# Title\n\n{kept}")) == f"Title{kept}"


@pytest.mark.parametrize("source", ["| a |\n|---|\n| free | for a week |", "> " * 30 + "deep", "5 * 3\n\nis 15"])
def test_there_is_no_tree_that_would_lose_words_or_add_nothing(source):
    assert parse_markdown(source) is None


def test_any_tree_has_only_inert_tags_and_every_word():
    pieces = [
        "*",
        "**",
        "_",
        "`",
        "```",
        "\n",
        "\n\n",
        "# ",
        "> ",
        "- ",
        "1. ",
        "|",
        "|-|-:|",
        "[",
        "![",
        "](",
        ")",
        " ",
    ]
    pieces += ["<script>", "&lt;", "\\", "word", "42", "]: ", "~~", ")", " "]
    inert = set("div p span ul ol li blockquote table thead tbody tr th td em strong s code pre hr".split())  # noqa: SIM905
    draw = random.Random(1)
    trees = build_trees("".join(draw.choices(pieces, k=25)) for _ in range(400))
    assert len(trees) > 100
    for source, tree in trees.items():
        assert tags(tree) <= inert
        assert re.findall("[a-z0-9]", words(tree)) == re.findall("[a-z0-9]", source)


def test_the_strings_of_json_are_parsed_and_cut_or_huge_texts_are_not():
    whole = json.dumps({"steps": [{"text": "**Stop**"}], "count": 1})
    assert list(build_trees([whole, whole[:-1], "**Go** " * 10_000, None])) == ["**Stop**"]
