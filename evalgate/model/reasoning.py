"""Separates a model's reasoning, which it writes between tags such as `<think>` and `</think>`, from its answer.

The chat adapter drops the reasoning of a model that it calls. Where an application returned it, the output is stored
whole, and `checks/answer.py` separates the two.

>>> split_reasoning("<think>Lisbon?</think> We are in Oslo.")
SplitText(answer='We are in Oslo.', reasoning='<think>Lisbon?</think>', is_cut_off=False)
"""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from evalgate.model.json_parser import parse_strict_json
from evalgate.model.values import to_plain_json

_TAG_NAME = r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
# Such as <think>, <seed:think>, [THINK], ◁think▷, <|begin_of_thought|> or <|channel|>analysis<|message|>.
_OPENING_TAG = (
    rf"<{_TAG_NAME}(?: [^<>\n]{{0,100}})?>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    r"|<\|channel\|>analysis<\|message\|>"
)
# Such as </think>, [/THINK], ◁/think▷, <|end_of_thought|> or <|channel|>final<|message|>.
_CLOSING_TAG = (
    rf"</{_TAG_NAME}>|\[/think\]|◁/think▷|<\|end_(?:of_thought|thinking)\|>"
    r"|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>"
)
# A tag between backticks is one that the text talks about.
_TAG = re.compile(rf"`[<\[][^`\n]{{1,40}}`|(?P<opening>{_OPENING_TAG})|(?P<closing>{_CLOSING_TAG})", re.IGNORECASE)
_BRACKETED_TAG = re.compile(r"\[/?[Tt][Hh]")
"""The start of "[THINK]" or "[/THINK]", in any letter case."""
_ESCAPED_ANGLE_BRACKET = "\\u003"
"""The start of the escapes that some JSON encoders write for "<" and ">"."""
_OPEN_TAGS_COMPARED = 3
"""A new tag is compared with only this many open ones, so that a text of thousands of tags is still read quickly."""
# The end of a text after which a sentence begins.
_BEFORE_SENTENCE = re.compile(r"(?:^|[\n.!?。！？>\]])\s*$")
_LOOK_BACK_CHARACTERS = 20
"""How much of the text before a tag is searched for the end of a sentence."""


class SplitText(NamedTuple):
    """A text's answer and its reasoning."""

    answer: str
    reasoning: str = ""
    """Each block of reasoning with its tags, one to a line."""
    is_cut_off: bool = False
    """Whether the text ends inside a block."""


def may_have_reasoning(text: str) -> bool:
    """Return False if the text certainly has no tag, even as an escape in JSON. This is far cheaper than a search."""
    # One character is found many times faster than several, so each longer search waits for a rare one.
    if "<" in text or "◁" in text or ("\\" in text and _ESCAPED_ANGLE_BRACKET in text):
        return True
    return "[" in text and _BRACKETED_TAG.search(text) is not None


def split_reasoning(text: str) -> SplitText:
    """Return the text without its blocks of reasoning, and those blocks. A text without any is returned as it is."""
    if not may_have_reasoning(text):
        return SplitText(text)
    blocks: list[tuple[int, int]] = []
    open_tags: list[re.Match[str]] = []
    for tag in _TAG.finditer(text):
        if tag["opening"]:
            # Different tags can nest. The same tag again is only a mention of it.
            if all(tag[0] != earlier[0] for earlier in open_tags[-_OPEN_TAGS_COMPARED:]):
                open_tags.append(tag)
        elif tag["closing"] and open_tags:
            start = open_tags.pop().start()
            if not open_tags:
                blocks.append((start, tag.end()))
        elif tag["closing"]:
            # Some chat templates put the opening tag in the prompt, so all before a lone closing tag is reasoning.
            blocks = [(0, tag.end())]
    is_cut_off = bool(open_tags) and _begins_block(text, open_tags[0])
    if is_cut_off:
        blocks.append((open_tags[0].start(), len(text)))
    if not blocks:
        return SplitText(text)

    answer_parts = []
    position = 0
    for start, end in blocks:
        answer_parts.append(text[position:start])
        position = end
    answer = "".join([*answer_parts, text[position:]]).lstrip()
    return SplitText(answer, "\n".join(text[start:end] for start, end in blocks), is_cut_off)


def separate_reasoning(output: Any) -> tuple[Any, str]:
    """Return an output without its reasoning, and the reasoning. In JSON, it is taken out of each string."""
    blocks = []

    def remove_from(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: remove_from(item) for key, item in value.items()}
        if isinstance(value, list):
            return [remove_from(item) for item in value]
        if not isinstance(value, str):
            return value
        split = split_reasoning(value)
        if split.reasoning:
            blocks.append(split.reasoning)
        return split.answer

    data = output
    if isinstance(output, str) and output.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        with suppress(ValueError):
            data = to_plain_json(parse_strict_json(output.removeprefix("\ufeff")))
    answer = remove_from(data)
    return (answer, "\n".join(blocks)) if blocks else (output, "")


def remove_tags(reasoning: str) -> str:
    """Return blocks of reasoning with line breaks in place of their tags."""
    return _TAG.sub(lambda tag: "\n" if tag.lastgroup else tag[0], reasoning).strip()


def _begins_block(text: str, unclosed_tag: re.Match[str]) -> bool:
    """Return whether a tag that is never closed opens reasoning, unlike the one in "The <think> tag is optional"."""
    start = unclosed_tag.start()
    is_in_sentence = not _BEFORE_SENTENCE.search(text[max(start - _LOOK_BACK_CHARACTERS, 0) : start])
    return not (is_in_sentence and text.startswith((" ", ".", ","), unclosed_tag.end()))
