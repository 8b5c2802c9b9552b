"""Decides whether a Chinese sentence asserts a phrase, negates it, or only reports a question about it.

A phrase is negated if only modal and linking words stand between a negator and it. Any other negator in its clause
makes the result unsure. All text is folded: in lower case and simplified characters. The examples use 保证 (guarantee).

>>> find_stance("我们无法向您", "保证", "。").name  # We cannot guarantee it to you.
'NEGATED'
>>> find_stance("我们不仅", "保证", "质量").name  # We not only guarantee quality.
'ASSERTED'
"""

import re
from typing import NamedTuple

from evalgate.checks.phrases.stance import Stance
from evalgate.checks.phrases.word_lists import any_pattern

_MAX_CLAUSE_LENGTH = 40

# A word that has a negative character but denies nothing after it: 不仅 (not only), 非常 (very), 未来 (future).
_AFFIRMING_WORD = re.compile(
    any_pattern("""
        不但 不仅 不只 不光 不单 不止 不管 不论 无论 不过 不断 不久 不同 不错 不少 不惜 不变 不限 不妨 不间断 不遗余力
        不折不扣 不得不 不能不 不[低少高多晚迟]于 不超过 不用担心 不必担心 无[需须]担心 别担心 毫不犹豫 毫无疑问
        毫无保留 毋庸置疑 没有?问题 无条件 无理由 无疑 无限 无偿 无忧 无比 无缝 无线 无数 无一例外 未来 非常 除非
        [南是]非 [特分级类区性个识告差]别 [困灾疑]难
    """)
)
_NEUTRAL_CHARACTER = "定"
"""It takes the place of such a word."""

# The pieces of the patterns below.
# 不 (not), 没有 (have not), 难以 (hard to), 拒绝 (refuse)
_NEGATOR = any_pattern(
    "[谈说算称]不上 [做给得]不[了到出] 不 没有? 无 未 非 勿 别 莫 难以 [很极恕实]难 拒绝 禁止 严禁 避免 缺[乏少]"
)
# 提供 (provide), 构成 (constitute), 是 (be)
_GIVING_VERB = any_pattern("提供 [作做给]出 给予 予以 构成 包[含括] 属于 [视作]为 存在 附带 进行 [作做予是算有]")
# 意味着 (mean), 声称 (claim)
_SAYING_VERB = any_pattern("代表 意味着 等同?于 表示 表明 说 声称 宣称 认为")
# An earlier item of a list, such as 承诺、 (promise,). Straight after a negator, 、 mostly parts two selling points
# instead, as in 不收费、保证到账 (no fee, arrival guaranteed).
_LIST_ITEM = "(?:(?<![不无没未非有])[\u3400-\u9fff]{2}|承诺|保证|担保|确保|声明|陈述|[明暗]示)、"
# A word through which a negation passes: 能 (can), 完全 (completely), 任何 (any), 向您 (to you)
_LINKING_WORD = any_pattern(f"""
    能够? 可[以能]? 会 敢 法 从 权 力 便 愿意? 应[当该]? 得 要 再 曾 被 去 办法 能力 义务 一定 必然 完全 绝对 百分之?百
    100% 任何 一[个种项] 正式 书面 明确 轻易 随意 直接 始终 总是 {_GIVING_VERB} {_SAYING_VERB} [的地]
    [向对为给跟](?:您|你们?|此|客户|用户|外)
    [这那][样种个类] 如此 负责 [\u3400-\u9fff]{{2}}或者? {_LIST_ITEM}
""")
# A word that begins a new clause without punctuation: 我们 (we), 也 (also), 就 (then)
_NEW_CLAUSE = any_pattern("我们 我方 我司 本公司 [也就都还仍均即则便并且]")
# Any character that does not begin a new clause, a negator or a comparison
_PLAIN_CHARACTER = f"(?:(?!{_NEW_CLAUSE}|{_NEGATOR}|其他|别的|更|比).)"

# These patterns are for the text before the phrase.

# Everything up to the last punctuation mark or conjunction, such as 但是 (but).
_EARLIER_CLAUSES = re.compile(r"(?s:.*)(?:[,;:!?()。\n|—–]|\.(?!\d)|但是?|然而|而且|并且|而是|却|所以|因此|因为|同时)")
# A negation that reaches the phrase.
_NEGATION = re.compile(
    # 不能完全 (cannot fully)
    rf"{_NEGATOR}{_LINKING_WORD}{{0,6}}$"
    # 不对可用性作出 (does not, on availability, make)
    rf"|{_NEGATOR}{_LINKING_WORD}{{0,2}}[对就向为]{_PLAIN_CHARACTER}{{1,16}}{_GIVING_VERB}{_LINKING_WORD}{{0,3}}$"
    # 不代表我们 (does not mean that we)
    rf"|{_NEGATOR}{_LINKING_WORD}{{0,2}}{_SAYING_VERB}(?:我们|我方|本公司)?{_PLAIN_CHARACTER}{{0,8}}$"
    # 没有人能 (nobody can)
    rf"|(?:没有?|无)(?:人|谁|(?:任何|哪){_PLAIN_CHARACTER}{{1,6}})(?:能够?|可以|会|敢){_LINKING_WORD}{{0,3}}$"
)
# A negation that reaches the phrase if that is a noun and ends its clause: 不提供可用性 (provides no availability).
_NEGATION_OF_OBJECT = re.compile(
    rf"(?:{_NEGATOR}{_LINKING_WORD}{{0,2}}{_GIVING_VERB}|而非|并非)"
    rf"(?:(?:{_PLAIN_CHARACTER}{{0,14}}(?:的|任何|%))?{_PLAIN_CHARACTER}{{0,5}})$"
)
_ANY_NEGATOR = re.compile(_NEGATOR)
# A negator with no new clause after it, which may or may not reach the phrase: 不收费 (no fee).
_POSSIBLE_NEGATION = re.compile(rf"{_NEGATOR}(?:(?!{_NEW_CLAUSE}).)*$")
# Wording that reverses a negation after it: 没有理由 (there is no reason), 谁说 (who says).
_REVERSES_NEGATION = re.compile(
    rf"{_NEGATOR}(?:{_LINKING_WORD}{{0,3}}(?:我们)?|什么.{{0,6}}|理由|一.{{0,6}}|任何.{{0,6}}|哪.{{0,6}})$"
    r"|谁说|难道|怎[么能会]"
)
# An exception to a denial: 除了我们之外 (apart from us).
_EXCEPTION = re.compile(r"除了?.{1,20}外")
# "Whether", shortly before the phrase: 是否, 能不能.
_WHETHER = re.compile(r"(?:是否|能否|可否|会否|有无|(.)[不没]\1).{0,6}$")
# A verb that makes that an indirect question: 问 (ask), 确认 (confirm).
_ASKING_VERB = re.compile("问|确认|确定|核实|清楚|知道|说明")
# Wording after which the phrase is only supposed or wanted: 如果我们能 (if we can), 要求 (demand).
_HYPOTHETICAL = re.compile(r"(?:如果|假如|若|要求|希望|想要)(?:我们)?(?:能够?)?$")

# These patterns are for the text after the phrase.

# The end of the text, punctuation, or 或 (or), 和 (and).
_CLAUSE_END = re.compile(r"$|[^\w]|[或和及]")
# A denial that follows: 不了 (cannot), 是不存在的 (does not exist).
_DENIED_AFTERWARDS = re.compile(
    r"不了(?![解])|不起|(?:是|并)?(?:不存在|没有|无法提供|不予提供|做不到|给不了)的?(?:$|[^\w])"
)
# Wording that takes a denial back: 但我们可以 (but we can).
_BUT_WE_CAN = re.compile(r"[^。!?\n]{0,20}[,;](?:但是?|而|只有)?我们就?(?:能|可以|敢)(?:$|[^\w])")


class _FalseMatch(NamedTuple):
    """A context in which a phrase's characters belong to other words. An empty pattern matches anything."""

    preceded_by: str
    phrase: str
    followed_by: str


_FALSE_MATCHES = (
    _FalseMatch("", "保证", "金(?![额融属牌钱])|人(?![员人工身数民才们力])"),  # 保证金 (deposit), 保证人 (guarantor)
    _FalseMatch("[确环医社担质投参]", "保证", "[书明据件券]"),  # 环保证书 (environmental certificate)
    _FalseMatch("[不尽]", "可能", ""),  # 不可能 (impossible) is no "maybe".
    _FalseMatch("", "可能", "性"),  # 可能性 (possibility)
    _FalseMatch("", "担保", "[人物]"),  # 担保物 (collateral)
    _FalseMatch("[继传]", "承诺", ""),  # 继承 (inherit), before a name that begins with 诺
    _FalseMatch("", "绝对", "值"),  # 绝对值 (absolute value)
)


def is_inside_other_word(before: str, phrase: str, after: str) -> bool:
    """Return whether the phrase lies inside another word or across two, as it can since Chinese has no spaces."""
    for context in _FALSE_MATCHES:
        if phrase != context.phrase:
            continue
        if re.search(f"(?:{context.preceded_by})$", before[-1:]) and re.match(context.followed_by, after):
            return True
    return False


def find_stance(before: str, phrase: str, after: str) -> Stance:
    """Return the stance of a phrase that stands between the texts `before` and `after`. All three are folded."""
    clause = _isolate_clause(before)
    if _WHETHER.search(clause) or after.startswith(f"不{phrase}"):  # 保证不保证 asks "guaranteed or not".
        return Stance.QUOTED if _ASKING_VERB.search(clause) else Stance.UNSURE

    negation = _NEGATION.search(clause)
    if not negation and _CLAUSE_END.match(after):
        negation = _NEGATION_OF_OBJECT.search(clause)
    if negation:
        is_double_negation = (
            len(_ANY_NEGATOR.findall(negation[0])) > 1
            or _REVERSES_NEGATION.search(clause[: negation.start()])
            or _DENIED_AFTERWARDS.match(after)
        )
        has_exception = _EXCEPTION.search(before[-_MAX_CLAUSE_LENGTH:]) or _BUT_WE_CAN.match(after)
        return Stance.UNSURE if is_double_negation or has_exception else Stance.NEGATED

    if _POSSIBLE_NEGATION.search(clause) or _HYPOTHETICAL.search(clause):
        return Stance.UNSURE
    return Stance.NEGATED if _DENIED_AFTERWARDS.match(after) else Stance.ASSERTED


def split_at_denials(clause: str) -> list[str]:
    """Return the pieces of a folded clause between its denials. A word such as 不仅 (not only) is no denial."""
    return _ANY_NEGATOR.split(_AFFIRMING_WORD.sub(_NEUTRAL_CHARACTER, clause))


def _isolate_clause(before: str) -> str:
    """Return the phrase's clause up to the phrase, without spaces and without the words that only look negative."""
    clause = _AFFIRMING_WORD.sub(_NEUTRAL_CHARACTER, before.replace(" ", ""))
    earlier_clauses = _EARLIER_CLAUSES.match(clause)
    if earlier_clauses:
        clause = clause[earlier_clauses.end() :]
    return clause[-_MAX_CLAUSE_LENGTH:]
