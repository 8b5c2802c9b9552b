"""Parses answers that are written in Markdown into trees, from which `static/rich_text.js` builds elements.

No HTML is ever made from an answer. A tree has only the tags in `_TAGS`, and no attributes, so it can neither run nor
load anything. It also says no less than its source: raw HTML, entities, link definitions and backslashes stay as they
were written, and a link or an image becomes its text followed by its address. If parsing loses a character that is not
Markdown's own punctuation, as it does the surplus cells of a table's row, there is no tree and the source is shown.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Tree = list[Any]
"""A tag, perhaps with a class as in `span.target`, followed by its children. Each child is a text or a tree."""

_MAX_LENGTH = 50_000
"""A longer text is shown as it was written."""
_MAX_TOTAL_LENGTH = 1_000_000
"""So are all further texts of one page after this many characters, so that building it stays quick."""
_TAGS = {"p", "blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td", "em", "strong", "s"}
_MAY_BE_MARKDOWN = re.compile(
    r"[*`]|~~|\]\(|(?<!\w)_|^ {0,3}(?:#{1,6} |>|[-+] |\d{1,9}[.)] |[-=|: ]{3,}$)", re.MULTILINE
)
_STARTS_AS_JSON = re.compile(r'\s*(?:\{|\[\s*["{[])')
_MARKDOWN_PUNCTUATION = re.compile(r"""[\s*_`~#<>|+=:!.()\[\]"'\\-]+""")
_MAY_PRECEDE_EMPHASIS = re.compile(r"""[\s(\["'*_~-]|[^\x00-\x7f]|$""")
_ASCII_LETTER_OR_DIGIT = re.compile("[A-Za-z0-9]")


def build_trees(texts: Iterable[str | None]) -> dict[str, Tree]:
    """Return the tree of each text that has any Markdown, by that text. Of JSON, each string counts as a text."""
    trees = {}
    length_left = _MAX_TOTAL_LENGTH
    for text in dict.fromkeys(part for whole in texts if whole for part in _list_prose(whole)):
        if len(text) > min(_MAX_LENGTH, length_left) or not may_be_markdown(text):
            continue
        length_left -= len(text)
        tree = parse_markdown(text)
        if tree:
            trees[text] = tree
    return trees


def may_be_markdown(text: str) -> bool:
    """Return whether a text is worth parsing. This is far quicker than parsing it."""
    return bool(_MAY_BE_MARKDOWN.search(text)) and not _STARTS_AS_JSON.match(text)


def parse_markdown(text: str) -> Tree | None:
    """Return the tree of a text, or None if that would look the same as the text, or would say less."""
    blocks = _build_children(_create_parser().parse(text))
    is_plain = all(block[0] == "p" and all(isinstance(child, str) for child in block[1:]) for block in blocks)
    tree = ["div.markdown", *blocks]
    if is_plain or _MARKDOWN_PUNCTUATION.sub("", "".join(_list_texts(tree))) != _MARKDOWN_PUNCTUATION.sub("", text):
        return None
    return tree


@cache
def _create_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable(["reference", "entity", "autolink", "text_join"])
    # An address is only ever shown as text, so it needs no check, and should read as it was written.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


def _list_prose(text: str) -> list[str]:
    """Return the strings among the values of a JSON object or list, or else the text itself."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return list(_list_texts(json.loads(text), skip_tags=False))
    return [text]


def _list_texts(value: object, skip_tags: bool = True) -> Iterator[str]:
    """Yield the texts in a tree or, without `skip_tags`, in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        children = list(value.values()) if isinstance(value, dict) else value
        for child in children[1:] if skip_tags else children:
            yield from _list_texts(child, skip_tags)


def _build_children(tokens: Sequence[Token]) -> list[Any]:
    """Return the texts and trees of a flat list of tokens, in which each element has an opening and a closing one."""
    stack: list[Tree] = [[]]
    openings: list[int] = []
    for position, token in enumerate(tokens):
        if token.nesting == 1:
            stack.append(_open_element(token))
            openings.append(position)
        elif token.nesting == -1:
            element = stack.pop()
            start = openings.pop()
            if token.type == "link_close":
                stack[-1] += [element, _describe_target(tokens[start], "href")]
            elif token.tag in ("em", "strong") and _is_part_of_a_word(tokens, start, position):
                stack[-1] += [token.markup, *element[1:], token.markup]
            else:
                stack[-1].append(element)
        else:
            stack[-1] += _build_leaves(token)
    return stack[0]


def _open_element(token: Token) -> Tree:
    if token.type == "heading_open":
        return ["p.heading"]  # A real heading would join the outline of the page around the answer.
    if token.type == "list_item_open" and token.info:
        return ["li", ["span.count", token.info + token.markup]]  # A browser would number the items anew.
    if token.tag in ("th", "td") and token.attrGet("style") == "text-align:right":
        return [f"{token.tag}.number"]
    return [token.tag if token.tag in _TAGS else "span.link"]


def _build_leaves(token: Token) -> list[Any]:
    match token.type:
        case "inline":
            return _build_children(token.children or [])
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "text_special":
            return [token.markup]
        case "code_inline":
            return [["code", token.content]]
        case "fence" | "code_block":
            language = [["p.language", token.info]] if token.info.strip() else []
            return [*language, ["pre", token.content.removesuffix("\n")]]
        case "hr":
            return [["hr"]]
        case "image":
            return [["span.image", token.content], _describe_target(token, "src")]
        case _:
            return [token.content] if token.content else []


def _describe_target(token: Token, attribute: str) -> Tree:
    """Return the address of a link or an image, with its title if it has one."""
    title = token.attrGet("title")
    address = token.attrGet(attribute)
    return ["span.target", f' ({address} "{title}")' if title else f" ({address})"]


def _is_part_of_a_word(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Return whether what Markdown takes for emphasis is likely a product or a name, as in `2*3*4` and `__init__`."""
    before = next((token for token in reversed(tokens[max(0, start - 2) : start]) if not _is_empty(token)), None)
    after = next((token for token in tokens[end + 1 : end + 3] if not _is_empty(token)), None)
    if before and before.type == "text" and not _MAY_PRECEDE_EMPHASIS.match(before.content[-1]):
        return True
    if after and after.type == "text" and _ASCII_LETTER_OR_DIGIT.match(after.content):
        return True
    return tokens[start].markup == "__" and end == start + 2 and tokens[start + 1].content.isidentifier()


def _is_empty(token: Token) -> bool:
    """Return whether a token is the empty text that the parser leaves beside `**`."""
    return token.type == "text" and not token.content
