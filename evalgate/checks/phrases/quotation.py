"""Decides whether a phrase stands in a quotation of somebody else's words.

Quotation marks alone do not show that, since they can also add emphasis. The sentence must say whose words they are.

>>> Quotations('the ad says "we guarantee it".').find_stance(16).name
'QUOTED'
>>> Quotations('it is "guaranteed" for all.').find_stance(7).name
'UNSURE'
"""

import re
from bisect import bisect_right

from evalgate.checks.phrases.stance import CONTEXT_LENGTH, Stance
from evalgate.checks.phrases.word_lists import any_pattern

# A quotation mark of any kind, but not the apostrophe of "don't".
QUOTATION_MARK = re.compile(r"[\"“”„«»「」『』《》`]|(?<![a-z])'|'(?![a-z])")

# A quotation within one line, with its marks.
_QUOTATION = re.compile(
    r"“[^“”\n]{1,600}”|「[^「」\n]{1,600}」|『[^『』\n]{1,600}』|«[^«»\n]{1,600}»|《[^《》\n]{1,100}》|`[^`\n]{1,200}`"
    r"|(?<![a-z0-9])\"(?! )[^\"\n]{1,600}(?<! )\"(?![a-z])"  # Straight double quotes, but not the inches of 5"
    r"|(?<![a-z0-9])'(?! )(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,300}(?<! )'(?![a-z])"  # 'we don't'
    r"|(?m:^ ?>[^\n]+)"  # A Markdown block quote
)
_REPORTING_WORD = any_pattern("""
    ask(?:s|ed|ing)? sa(?:y|ys|id|ying) wr(?:ote|ites?|itten) state[sd] reads? claim(?:s|ed)? mention(?:s|ed)?
    quot(?:e|es|ed|ing) request(?:s|ed)? wants? wanted told repl(?:y|ied) noted? call(?:s|ed) advertise[sd] according
    uses? used using avoid remove[sd]? contains? appears? means refers? titled labell?ed words? wording terms? phrases?
    questions? statement sentence clause section heading slogan e-?mail message
""")
# A word that attributes a quotation to somebody, or speaks of it as wording: "wrote", "the term", 提到 (mentions).
_ATTRIBUTION = re.compile(
    rf"\b{_REPORTING_WORD}\b"
    r"|问|说|写|称|提到|提及|表示|要求|原文|引用|所谓|字样|[一个该此]词|词语|用词|措辞|表述|二字|使用|指出|条款|规定"
)
# An idiom that has such a word, but leads in to the answer's own words: "in other words", "good question".
_FALSE_ATTRIBUTION = re.compile(
    r"\b(?:in (?:other|plain|simple) (?:words|terms)|(?:that|this|which) means|that said|that is to say"
    r"|(?:good|great) question|(?:to answer|in (?:answer|reply) to) your question)\b"
    r"|没有?问题|就是说|换句话说|[简总][单的]来说|放心使用"
)
# An attribution to the speaker: "we always say", "our policy states", 我们表示 (we state).
_SELF_ATTRIBUTION = re.compile(
    r"\b(?:we|i)(?:'ll| (?!not\b|never\b)\w+){0,3} (?:say|said|stated?|write|wrote|reply|claim|call|tell|told|use)\b"
    r"|\bsays it all\b"
    r"|\bour (?:\w+ ){0,2}(?:says|states|reads|answer|reply|statement|message|slogan|words?|terms)\b"
    r"|(?:我们|我方|我司|本公司)(?:[^不没未无,]{0,6})(?:说|称|表示|写|规定)"
)
# One whole question: "do you guarantee it?", or a Chinese one that ends in 吗.
_QUESTION = re.compile(
    r"(?:(?:do|does|did|can|could|will|would|is|are|what|how|which) (?:[^.!?;]|\.\d)*|[^,!?;。]*吗)\?"
)
# The start of a clause with a speaker of its own: ", and".
_NEW_CLAUSE = re.compile(r", (?:and|so|but)\b")
# Everything up to the end of the last finished sentence.
_EARLIER_SENTENCES = re.compile(r"(?s:.*)(?:[.!?;]\s|[。!?;]|\n)")
_SENTENCE_END = re.compile(r"[.!?;。\n]")
_MAX_ATTRIBUTION_DISTANCE_AFTER = 40
"""How many characters after a quotation are searched for words that say whose it is."""


class Quotations:
    """The quotations in one folded text, which `normalising` has put in lower case and freed of markup."""

    def __init__(self, folded: str) -> None:
        self._text = folded
        self._quotations = list(_QUOTATION.finditer(folded))

    def find_stance(self, position: int) -> Stance:
        """Return the stance of a phrase at this position, going by quotation alone.

        It is `QUOTED` in a quoted question or in an attributed quotation, and `UNSURE` in any other quotation. It is
        `ASSERTED` outside quotations, and in one that makes up the whole text.
        """
        index = bisect_right(self._quotations, position, key=lambda quotation: quotation.start()) - 1
        if index < 0 or position >= self._quotations[index].end():
            return Stance.ASSERTED
        start, end = self._quotations[index].span()
        before = self._text[max(start - CONTEXT_LENGTH, 0) : start]
        after = self._text[end : end + CONTEXT_LENGTH]
        if not any(character.isalnum() for character in before + after):
            return Stance.ASSERTED
        if _QUESTION.fullmatch(self._text, start + 1, end - 1):
            return Stance.QUOTED
        if self._text[end - 2] in ".!。":
            after = ""  # The sentence ends inside the quotation.
        return Stance.QUOTED if _is_attributed_to_another(before, after) else Stance.UNSURE


def _is_attributed_to_another(before: str, after: str) -> bool:
    """Return whether the sentence around a quotation says that the words are somebody else's."""
    if before.rstrip().endswith(":"):
        before = before.rstrip()  # "The ad says:" also introduces a quotation on the next line.
    earlier_sentences = _EARLIER_SENTENCES.match(before)
    if earlier_sentences:
        before = before[earlier_sentences.end() :]
    clause_before = _FALSE_ATTRIBUTION.sub(" ", _NEW_CLAUSE.split(before)[-1])
    rest_of_sentence = _SENTENCE_END.split(after, maxsplit=1)[0][:_MAX_ATTRIBUTION_DISTANCE_AFTER]
    unquoted = _QUOTATION.sub(" ", f"{clause_before} | {rest_of_sentence}")
    return bool(_ATTRIBUTION.search(unquoted)) and not _SELF_ATTRIBUTION.search(unquoted)
