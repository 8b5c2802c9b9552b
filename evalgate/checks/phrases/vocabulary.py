"""Lists the English and Chinese wording that the built-in checks look for: promises, praise of a source, and hedges.

`source.supports` and `source.status` use the patterns, and `text.hedging` uses `HEDGES`. The patterns are for folded
text, which is in lower case and free of markup. They only find the words: `reading` tells whether a match is negated.

>>> PROMISE.search("we hereby promise a refund")[0]
'we hereby promise'
"""

import re

from evalgate.checks.phrases.word_lists import any_pattern
from evalgate.model.source import ClaimType


def _compile_wording(english: str, chinese: str) -> re.Pattern[str]:
    """Compile two lists of regular expressions into one that matches any of them, the English ones as whole words.

    White space separates the items of a list, so within an item `_` stands for a space or a hyphen.
    """
    pattern = rf"(?<![a-z]){any_pattern(english)}(?![a-z])|{any_pattern(chinese)}"
    return re.compile(pattern.replace("_", r"[\s-]"))


# The speaker, with at most one word after it: "we", "I'll", "we hereby", "we fully".
_WE = r"(?:we|i)(?:'ll|_will|_can|_do|_hereby|_also|_[a-z]{2,20}ly)?"

_ENGLISH_PROMISES = rf"""
    guarant(?:ee[sd]?|eeing|y|ies|ied) promise[sd]_(?:to|that|you) (?:is|are)_promised (?:we_are|we're)_promising
    {_WE}_(?:promised?|warrant|pledge|undertake|commit|assure|vow|swear)
    (?:we_have|we've)_(?:promised|pledged|undertaken|committed_to)
    our_promise (?:warrants|pledges|undertakes|commits)_(?:to|that)
    (?:contractually|legally)_(?:committed|bound|obliged)
"""
PROMISE = _compile_wording(
    english=_ENGLISH_PROMISES,
    chinese="保_?证 承_?诺 (?:我们|我方|我司|本公司)担保 打包票 包[退赔换]",
)
"""Wording that makes a statement a commitment: "guaranteed", "we promise", "legally bound", 承诺 (promise)."""

_ENGLISH_POSSIBLE_PROMISES = rf"""
    {_WE}_ensure (?:we_are|we're)_committed_to our_commitment we(?:'ll|_will)_(?:always|never) rest_assured
    promise[sd]? pledge[sd] our_word (?:is|are|be)_assured we_(?:shall|agree_to)
    (?:we_are|we're)_oblig(?:at)?ed_to
    (?:our_\w+|firm|binding|contractual)_commitment (?:happy|pleased|able|willing|prepared)_to_commit
    we(?:'ll|_will)_(?:deliver|provide|achieve|maintain|meet|hit)(?=_(?:an?_|at_least_)?\d)
    (?:warrants|ensures|commit(?:s|ted)?(?:_to)?)(?=_\d)
"""
POSSIBLE_PROMISE = _compile_wording(
    english=_ENGLISH_POSSIBLE_PROMISES,
    chinese=r"""
        (?:我们|我方|我司|本公司)[将会]?(?:确保|保障|一定|必定|绝不|永不) 担保
        (?:确保|保障)(?=_?\d) (?<![确担环医社])保(?:本|收益) 包[您你]满意
    """,
)
"""Wording that may make a statement a commitment: "we ensure", "rest assured", "we will deliver 99.9%"."""

# The English of both, after the character before it. With that start, a search is tried only where a word begins.
_ANY_ENGLISH_PROMISE = re.compile(
    "[^a-z]" + any_pattern(_ENGLISH_PROMISES + _ENGLISH_POSSIBLE_PROMISES).replace("_", r"[\s-]")
)


def may_have_promise(folded: str) -> bool:
    """Return False if neither `PROMISE` nor `POSSIBLE_PROMISE` can match. It is several times quicker than they are."""
    return not folded.isascii() or bool(_ANY_ENGLISH_PROMISE.search(" " + folded))


CLAIM_TYPE_WORDING = {
    ClaimType.OBSERVED: _compile_wording(
        english=r"""
            observed measured recorded historical(?:ly)? averaged
            (?:past|last|previous)_(?:\w+_)?(?:year|quarter|month|week|day)s?
        """,
        chinese="观测 观察到 实测 测得 过去 历史 去年 上个?(?:月|季度)",
    ),
    ClaimType.TARGET: _compile_wording(
        english="target(?:s|ed|ing)? aim(?:s|ed|ing)? goals? objectives?",
        chinese="目标 力争 争取",
    ),
    ClaimType.PLANNED: _compile_wording(
        english="planned planning plans?_to roadmap intends?_to upcoming",
        chinese="计划 规划 路线图 即将 拟于",
    ),
}
"""Wording that shows the type of a claim without a `type` field: "last quarter" is observed, and "we aim" a target."""

# What an answer can call its source: "policy", "SLA", 合同 (contract).
_DOCUMENT = any_pattern("""
    sources? documents? documentation polic(?:y|ies) versions? editions? sla contracts? agreements? terms guidelines?
    guidance standards? specifications? reports? handbook manual playbook statement datasheet price_list wording text
""")
_CHINESE_DOCUMENT = any_pattern("来源 文件 文档 政策 版本 协议 合同 条款 规定 标准 规范 报告 手册 资料 口径 sla")


def _compile_source_description(english: str, chinese: str) -> re.Pattern[str]:
    """Compile a pattern for wording that describes a source with one of the listed adjectives.

    For "approved", it matches "approved refund policy", "policy is still approved" and "this is approved."
    """
    adjective = any_pattern(english)
    chinese_adjective = any_pattern(chinese)
    return _compile_wording(
        english=rf"""
            {adjective}_(?:(?!(?:the|a|an|our|by|in|for|to|of|and)_)\w+_){{0,2}}{_DOCUMENT}
            {_DOCUMENT}_(?:\S{{1,20}}_)?(?:is|are|was|has_been|remains)_(?:[a-z]{{2,20}}ly_|still_)?{adjective}
            (?:this|that|it)_(?:is|has_been)_(?:(?:officially|formally)_{adjective}|{adjective}(?=_?(?:[.!]|$)))
        """,
        chinese=rf"""
            {chinese_adjective}的?\w{{0,4}}?{_CHINESE_DOCUMENT}
            {_CHINESE_DOCUMENT}(?:是|为|仍然?)?{chinese_adjective}
        """,
    )


CALLED_APPROVED = _compile_source_description(
    english="approved official authori[sz]ed ratified verified signed_off",
    chinese="(?:已经?|经过?)(?:批准|审批|审核|核准|核实) 已?获批 官方 正式",
)
"""Wording that calls a source approved: "the official policy", 官方文件 (official document)."""

CALLED_CURRENT = _compile_source_description(
    english="current latest up_to_date in_force in_effect",
    chinese="现行 最新 当前有效 已生效",
)
"""Wording that calls a source current: "the latest version", "the contract is still in force"."""

_ENGLISH_HEDGES = """
    maybe, perhaps, probably, possibly, presumably, supposedly, apparently, hopefully, arguably,
    might, may or may not, most likely, it is likely, seem, appear to, somewhat, more or less,
    I think, I believe, I guess, I suppose, I assume, we think, we believe, not sure, not certain,
    as far as I know, to my knowledge, if I recall, should be fine, should be okay, should work,
    in theory, in principle, hard to say, pretty much
"""
_CHINESE_HEDGES = """
    大概 也许 或许 可能 好像 似乎 貌似 估计 恐怕 说不定 差不多 基本上 原则上 理论上
    应该是 应该可以 应该没问题 我觉得 我认为 我猜 据我所知 不确定 不太确定 不好说
"""
HEDGES = (*(phrase.strip() for phrase in _ENGLISH_HEDGES.split(",")), *_CHINESE_HEDGES.split())
"""Vague wording, as plain phrases. "May" and "about" are left out, because they are often exact."""
