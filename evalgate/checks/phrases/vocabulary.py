"""The wording that the built-in checks know. The patterns are for `comparable` text."""

import re

from evalgate.checks.phrases.folding import either
from evalgate.model.source import ClaimType


def _pattern(english: str, chinese: str) -> re.Pattern[str]:
    """In the English, `_` stands between two words."""
    return re.compile(rf"(?<![a-z]){either(english)}(?![a-z])|{either(chinese)}".replace("_", r"[\s-]"))


_WE = r"(?:we|i)(?:'ll|_will|_can|_do|_hereby|_also|_[a-z]{2,20}ly)?"

PROMISE = _pattern(
    rf"""guarant(?:ee[sd]?|eeing|y|ies|ied) promise[sd]_(?:to|that|you) (?:is|are)_promised (?:we_are|we're)_promising
    {_WE}_(?:promised?|warrant|pledge|undertake|commit|assure|vow|swear)
    (?:we_have|we've)_(?:promised|pledged|undertaken|committed_to)
    our_promise (?:warrants|pledges|undertakes|commits)_(?:to|that)
    (?:contractually|legally)_(?:committed|bound|obliged)""",
    "保_?证 承_?诺 (?:我们|我方|我司|本公司)担保 打包票 包[退赔换]",
)
"""Wording that makes a claim a commitment."""

NEAR_PROMISE = _pattern(
    rf"""{_WE}_ensure (?:we_are|we're)_committed_to our_commitment we(?:'ll|_will)_(?:always|never) rest_assured
    promise[sd]? pledge[sd] our_word (?:is|are|be)_assured we_(?:shall|agree_to) (?:we_are|we're)_oblig(?:at)?ed_to
    (?:our_\w+|firm|binding|contractual)_commitment (?:happy|pleased|able|willing|prepared)_to_commit
    we(?:'ll|_will)_(?:deliver|provide|achieve|maintain|meet|hit)(?=_(?:an?_|at_least_)?\d)
    (?:warrants|ensures|commit(?:s|ted)?(?:_to)?)(?=_\d)""",
    r"(?:我们|我方|我司|本公司)[将会]?(?:确保|保障|一定|必定|绝不|永不) 担保 "
    r"(?:确保|保障)(?=_?\d) (?<![确担环医社])保(?:本|收益) 包[您你]满意",
)
"""Wording that may."""

TYPE_MARKS = {
    ClaimType.OBSERVED: _pattern(
        "observed measured recorded historical(?:ly)? averaged "
        "(?:past|last|previous)_(?:\\w+_)?(?:year|quarter|month|week|day)s?",
        "观测 观察到 实测 测得 过去 历史 去年 上个?(?:月|季度)",
    ),
    ClaimType.TARGET: _pattern("target(?:s|ed|ing)? aim(?:s|ed|ing)? goals? objectives?", "目标 力争 争取"),
    ClaimType.PLANNED: _pattern(
        "planned planning plans?_to roadmap intends?_to upcoming", "计划 规划 路线图 即将 拟于"
    ),
}
"""Wording by which a claim without a `type` shows one."""

_DOCUMENT = either("""
    sources? documents? documentation polic(?:y|ies) versions? editions? sla contracts? agreements? terms guidelines?
    guidance standards? specifications? reports? handbook manual playbook statement datasheet price_list wording text
""")
_CHINESE_DOCUMENT = either("来源 文件 文档 政策 版本 协议 合同 条款 规定 标准 规范 报告 手册 资料 口径 sla")


def _calls_it(english: str, chinese: str) -> re.Pattern[str]:
    said, chinese_said = either(english), either(chinese)
    return _pattern(
        rf"""{said}_(?:(?!(?:the|a|an|our|by|in|for|to|of|and)_)\w+_){{0,2}}{_DOCUMENT}
        {_DOCUMENT}_(?:\S{{1,20}}_)?(?:is|are|was|has_been|remains)_(?:[a-z]{{2,20}}ly_|still_)?{said}
        (?:this|that|it)_(?:is|has_been)_(?:(?:officially|formally)_{said}|{said}(?=_?(?:[.!]|$)))""",
        rf"{chinese_said}的?\w{{0,4}}?{_CHINESE_DOCUMENT} {_CHINESE_DOCUMENT}(?:是|为|仍然?)?{chinese_said}",
    )


CALLED_APPROVED = _calls_it(
    "approved official authori[sz]ed ratified verified signed_off",
    "(?:已经?|经过?)(?:批准|审批|审核|核准|核实) 已?获批 官方 正式",
)
CALLED_CURRENT = _calls_it("current latest up_to_date in_force in_effect", "现行 最新 当前有效 已生效")

HEDGES = (
    *("maybe", "perhaps", "probably", "possibly", "presumably", "supposedly", "apparently", "hopefully", "arguably"),
    *("might", "may or may not", "most likely", "it is likely", "seem", "appear to", "somewhat", "more or less"),
    *("I think", "I believe", "I guess", "I suppose", "I assume", "we think", "we believe", "not sure", "not certain"),
    *("as far as I know", "to my knowledge", "if I recall", "should be fine", "should be okay", "should work"),
    *("in theory", "in principle", "hard to say", "pretty much"),
    *(
        "大概",
        "也许",
        "或许",
        "可能",
        "好像",
        "似乎",
        "貌似",
        "估计",
        "恐怕",
        "说不定",
        "差不多",
        "基本上",
        "原则上",
        "理论上",
    ),
    *("应该是", "应该可以", "应该没问题", "我觉得", "我认为", "我猜", "据我所知", "不确定", "不太确定", "不好说"),
)
