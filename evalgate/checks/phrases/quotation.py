"""Whether a phrase is in somebody else's mouth. Quotation marks alone do not show that: the sentence must say whose."""

import re
from bisect import bisect_right

from evalgate.checks.phrases.folding import either
from evalgate.checks.phrases.stance import REACH, Stance

MARKS = re.compile(r"[\"“”„«»「」『』《》`]|(?<![a-z])'|'(?![a-z])")

_QUOTATION = re.compile(
    r"“[^“”\n]{1,600}”|「[^「」\n]{1,600}」|『[^『』\n]{1,600}』|«[^«»\n]{1,600}»|《[^《》\n]{1,100}》|`[^`\n]{1,200}`"
    r"|(?<![a-z0-9])\"(?! )[^\"\n]{1,600}(?<! )\"(?![a-z])"
    r"|(?<![a-z0-9])'(?! )(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,300}(?<! )'(?![a-z])"
    r"|(?m:^ ?>[^\n]+)"
)
_REPORTS = either("""
    ask(?:s|ed|ing)? sa(?:y|ys|id|ying) wr(?:ote|ites?|itten) state[sd] reads? claim(?:s|ed)? mention(?:s|ed)?
    quot(?:e|es|ed|ing) request(?:s|ed)? wants? wanted told repl(?:y|ied) noted? call(?:s|ed) advertise[sd] according
    uses? used using avoid remove[sd]? contains? appears? means refers? titled labell?ed words? wording terms? phrases?
    questions? statement sentence clause section heading slogan e-?mail message
""")
_ATTRIBUTION = re.compile(
    rf"\b{_REPORTS}\b|问|说|写|称|提到|提及|表示|要求|原文|引用|所谓|字样|[一个该此]词|词语|用词|措辞|表述|二字|使用|指出|条款|规定"
)
# Each of these holds a word of attribution, and leads in to the answer's own words.
_CONNECTIVE = re.compile(
    r"\b(?:in (?:other|plain|simple) (?:words|terms)|(?:that|this|which) means|that said|that is to say"
    r"|(?:good|great) question|(?:to answer|in (?:answer|reply) to) your question)\b"
    r"|没有?问题|就是说|换句话说|[简总][单的]来说|放心使用"
)
_OWN_VOICE = re.compile(
    r"\b(?:we|i)(?:'ll| (?!not\b|never\b)\w+){0,3} (?:say|said|stated?|write|wrote|reply|claim|call|tell|told|use)\b"
    r"|\bsays it all\b"
    r"|\bour (?:\w+ ){0,2}(?:says|states|reads|answer|reply|statement|message|slogan|words?|terms)\b"
    r"|(?:我们|我方|我司|本公司)(?:[^不没未无,]{0,6})(?:说|称|表示|写|规定)"
)
_QUESTION = re.compile(
    r"(?:(?:do|does|did|can|could|will|would|is|are|what|how|which) (?:[^.!?;]|\.\d)*|[^,!?;。]*吗)\?"
)
_NEW_CLAUSE = re.compile(r", (?:and|so|but)\b")
_SENTENCE_START = re.compile(r"(?s:.*)(?:[.!?;]\s|[。!?;]|\n)")
_SENTENCE_END = re.compile(r"[.!?;。\n]")


class Quotations:
    """Those of one `comparable` text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans = [found.span() for found in _QUOTATION.finditer(text)]

    def stance(self, at: int) -> Stance:
        """What quotation makes of a phrase at this position, were it asserted."""
        n = bisect_right(self._spans, at, key=lambda span: span[0]) - 1
        if n < 0 or at >= self._spans[n][1]:
            return Stance.ASSERTED
        start, end = self._spans[n]
        before, after = self._text[max(start - REACH, 0) : start], self._text[end : end + REACH]
        if not any(map(str.isalnum, before + after)):
            return Stance.ASSERTED
        last = self._text[end - 2]
        if _QUESTION.fullmatch(self._text, start + 1, end - 1):
            return Stance.QUOTED
        return Stance.QUOTED if _reports(before, "" if last in ".!。" else after) else Stance.UNSURE


def _reports(before: str, after: str) -> bool:
    """Whether the sentence around a quotation gives it to somebody else."""
    before = before.rstrip() if before.rstrip().endswith(":") else before
    if start := _SENTENCE_START.match(before):
        before = before[start.end() :]
    before = _CONNECTIVE.sub(" ", _NEW_CLAUSE.split(before)[-1])
    around = _QUOTATION.sub(" ", f"{before} | {_SENTENCE_END.split(after, maxsplit=1)[0][:40]}")
    return bool(_ATTRIBUTION.search(around)) and not _OWN_VOICE.search(around)
