"""Whether a Chinese clause negates a phrase: a negator must reach it over nothing but modal and linking words."""

import re

from evalgate.checks.phrases.folding import either
from evalgate.checks.phrases.stance import Stance

# Each of these holds a negative character, and denies nothing that follows it.
_AFFIRMING = re.compile(
    either("""
        不但 不仅 不只 不光 不单 不止 不管 不论 无论 不过 不断 不久 不同 不错 不少 不惜 不变 不限 不妨 不间断 不遗余力
        不折不扣 不得不 不能不 不[低少高多晚迟]于 不超过 不用担心 不必担心 无[需须]担心 别担心 毫不犹豫 毫无疑问
        毫无保留 毋庸置疑 没有?问题 无条件 无理由 无疑 无限 无偿 无忧 无比 无缝 无线 无数 无一例外 未来 非常 除非
        [南是]非 [特分级类区性个识告差]别 [困灾疑]难
    """)
)
_NEGATOR = either(
    "[谈说算称]不上 [做给得]不[了到出] 不 没有? 无 未 非 勿 别 莫 难以 [很极恕实]难 拒绝 禁止 严禁 避免 缺[乏少]"
)
_GIVING = either("提供 [作做给]出 给予 予以 构成 包[含括] 属于 [视作]为 存在 附带 进行 [作做予是算有]")
_SAYING = either("代表 意味着 等同?于 表示 表明 说 声称 宣称 认为")
# Straight after a negator, 、 mostly parts two selling points, as in 不收费、保证到账.
_LISTED = "(?:(?<![不无没未非有])[\u3400-\u9fff]{2}|承诺|保证|担保|确保|声明|陈述|[明暗]示)、"
_BRIDGE = either(f"""
    能够? 可[以能]? 会 敢 法 从 权 力 便 愿意? 应[当该]? 得 要 再 曾 被 去 办法 能力 义务 一定 必然 完全 绝对 百分之?百
    100% 任何 一[个种项] 正式 书面 明确 轻易 随意 直接 始终 总是 {_GIVING} {_SAYING} [的地]
    [向对为给跟](?:您|你们?|此|客户|用户|外)
    [这那][样种个类] 如此 负责 [\u3400-\u9fff]{{2}}或者? {_LISTED}
""")
_NEW_CLAUSE = either("我们 我方 我司 本公司 [也就都还仍均即则便并且]")
_PLAIN = f"(?:(?!{_NEW_CLAUSE}|{_NEGATOR}|其他|别的|更|比).)"
_DIRECT = re.compile(
    rf"{_NEGATOR}{_BRIDGE}{{0,6}}$"
    rf"|{_NEGATOR}{_BRIDGE}{{0,2}}[对就向为]{_PLAIN}{{1,16}}{_GIVING}{_BRIDGE}{{0,3}}$"
    rf"|{_NEGATOR}{_BRIDGE}{{0,2}}{_SAYING}(?:我们|我方|本公司)?{_PLAIN}{{0,8}}$"
    rf"|(?:没有?|无)(?:人|谁|(?:任何|哪){_PLAIN}{{1,6}})(?:能够?|可以|会|敢){_BRIDGE}{{0,3}}$"
)
# Here the phrase is a noun that ends its clause, as in 不提供可用性保证.
_AS_OBJECT = re.compile(
    rf"(?:{_NEGATOR}{_BRIDGE}{{0,2}}{_GIVING}|而非|并非)(?:(?:{_PLAIN}{{0,14}}(?:的|任何|%))?{_PLAIN}{{0,5}})$"
)
_CLAUSE_START = re.compile(r"(?s:.*)(?:[,;:!?()。\n|—–]|\.(?!\d)|但是?|然而|而且|并且|而是|却|所以|因此|因为|同时)")
_CLAUSE_END = re.compile(r"$|[^\w]|[或和及]")
_ANY_NEGATOR = re.compile(_NEGATOR)
_STILL_NEGATED = re.compile(rf"{_NEGATOR}(?:(?!{_NEW_CLAUSE}).)*$")
_CANCELS = re.compile(
    rf"{_NEGATOR}(?:{_BRIDGE}{{0,3}}(?:我们)?|什么.{{0,6}}|理由|一.{{0,6}}|任何.{{0,6}}|哪.{{0,6}})$|谁说|难道|怎[么能会]"
)
_BUT_WE_DO = re.compile(r"[^。!?\n]{0,20}[,;](?:但是?|而|只有)?我们就?(?:能|可以|敢)(?:$|[^\w])")
_WHETHER = re.compile(r"(?:是否|能否|可否|会否|有无|(.)[不没]\1).{0,6}$")
_ASKED = re.compile("问|确认|确定|核实|清楚|知道|说明")
_SUPPOSED = re.compile(r"(?:如果|假如|若|要求|希望|想要)(?:我们)?(?:能够?)?$")
_DENIED_AFTERWARDS = re.compile(
    r"不了(?![解])|不起|(?:是|并)?(?:不存在|没有|无法提供|不予提供|做不到|给不了)的?(?:$|[^\w])"
)
_EXCEPTION = re.compile(r"除了?.{1,20}外")

# Chinese has no spaces, so a phrase can lie inside another word, or across two: (before, phrase, after).
_OTHER_WORDS = (
    ("", "保证", "金(?![额融属牌钱])|人(?![员人工身数民才们力])"),
    ("[确环医社担质投参]", "保证", "[书明据件券]"),
    ("[不尽]", "可能", ""),
    ("", "可能", "性"),
    ("", "担保", "[人物]"),
    ("[继传]", "承诺", ""),
    ("", "绝对", "值"),
)


def is_a_word(before: str, phrase: str, after: str) -> bool:
    return not any(
        phrase == inside and re.search(f"(?:{left})$", before[-1:]) and re.match(right, after)
        for left, inside, right in _OTHER_WORDS
    )


def stance(before: str, phrase: str, after: str) -> Stance:
    """Of the phrase between these two stretches of `comparable` text."""
    clause = _AFFIRMING.sub("定", before.replace(" ", ""))
    if start := _CLAUSE_START.match(clause):
        clause = clause[start.end() :]
    clause = clause[-40:]
    if _WHETHER.search(clause) or after.startswith(f"不{phrase}"):
        return Stance.QUOTED if _ASKED.search(clause) else Stance.UNSURE
    denied = _DIRECT.search(clause) or (_CLAUSE_END.match(after) and _AS_OBJECT.search(clause))
    if denied:
        doubled = len(_ANY_NEGATOR.findall(denied[0])) > 1 or _CANCELS.search(clause[: denied.start()])
        doubtful = doubled or _DENIED_AFTERWARDS.match(after) or _EXCEPTION.search(before[-40:])
        return Stance.UNSURE if doubtful or _BUT_WE_DO.match(after) else Stance.NEGATED
    if _STILL_NEGATED.search(clause) or _SUPPOSED.search(clause):
        return Stance.UNSURE
    return Stance.NEGATED if _DENIED_AFTERWARDS.match(after) else Stance.ASSERTED
