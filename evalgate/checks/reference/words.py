"""Lists the words that need special treatment in a comparison with a reference, and the forms of a word.

All words here are folded: in lower case, without accents, and in simplified Chinese characters.

>>> "shipped" in list_forms("shipping"), normalise_spelling("colours")
(True, 'colors')
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from evalgate.checks.phrases.inflection import list_word_forms
from evalgate.checks.phrases.word_lists import word_set

FILLER_WORDS = word_set("""
    a an the this that these those it its i me my we us our you your he him his she her they them their there here
    am is are was were be been being do does did have has had having will would can could may shall should
    of in on at to for from by with within as into onto via through per about around approximately up
    and or but so if then than also too both either because while whereas although though however
    what which who whom whose when where why how s ll re ve d m
    please just simply currently usually typically normally generally very really any each such
    take takes took taking get gets got offer offers located situated mr mrs ms dr sir
    的 了 是 在 和 与 及 或 将 会 把 被 就 都 也 还 要 需 您 你 我 们 它 这 那 请 吗 呢 啊 吧 哦 可 以 能 为 于 个 有
    并 且 但 而 即 者 之 从 由 到 至 向 给 市 省
""")
"""Words that an answer may add or leave out. Each Chinese character counts as a word."""

NEGATORS = word_set("not no never none nothing nobody neither nor non without unable 不 没 无 未 非 勿")

# Words that mean the same in any answer. Commas join the words of a group, and the first stands for them all.
_EQUIVALENTS = """
    monday,mon tuesday,tue,tues wednesday,wed thursday,thu,thur,thurs friday,fri saturday,sat
    must,need,needs,needed,require,requires,required,necessary,mandatory
    saint,st mount,mt road,rd avenue,ave junior,jr versus,vs yearly,annual,annually cancelled,canceled gray,grey
"""
# Words of which one may stand for another in a paraphrase. A required word is never matched by its group.
_RELATED = """
    free,charge,cost,fee,price,pay,complimentary,gratis,included,nothing,zero,免费,收费,费用,包邮,运费,价格,花钱,承担
    refund,reimburse,money,repay,credit,return,退款,退回,退还,返还,退钱,到账,退货
    ship,deliver,delivery,dispatch,send,arrive,post,courier,parcel,package,发货,配送,送达,寄出,快递
    cancel,terminate,end,stop,close,unsubscribe,取消,终止,退订,注销
    unlimited,limit,cap,many,much,无限,限制,上限
    immediately,instantly,instant,immediate,away,once,now,straight,立即,马上,立刻,即时,实时
    always,anytime,whenever,time,clock,随时,全天,任何 phone,call,telephone,ring,hotline,电话,致电,热线,拨打
    email,mail,write,inbox,邮件,邮箱 online,website,web,site,internet,官网,网站,线上,在线
    buy,purchase,order,购买,下单 change,edit,update,modify,switch,修改,更改,变更
    delete,remove,erase,删除,清除 receipt,invoice,proof,发票,收据,凭证 customer,buyer,you,client,买家,顾客,客户
    weekday,monday,friday,工作,周一,周五 weekend,saturday,sunday,周末,周六,周日
    daily,day weekly,week monthly,month yearly,year
    us,usa,america,american,states uk,britain,british,england,kingdom
"""
# The ending of a British spelling, by the name of its American one.
_BRITISH_ENDING = re.compile(
    r"(?<=[a-z]{3})(?:(?P<or>our)(?=s?$|ite|ed$)|(?P<iz>is)(?=e[sd]?$|ing$|ation)|(?<=[tb])(?P<er>re)(?=s?$))"
)
# "Fees" and "pays", whose base is too short for `list_word_forms` to guess.
_SHORT_PLURAL = re.compile("[a-z]{2}[^siu]s")
_MIN_SIMILAR_LENGTH = 4
_SHARED_PREFIX_LENGTH = 5
_MIN_SIMILARITY = 0.8


def _split_groups(listing: str) -> list[list[str]]:
    return [group.split(",") for group in listing.split()]


_STANDARD_WORDS = {word: group[0] for group in _split_groups(_EQUIVALENTS) for word in group}
_RELATED_GROUPS = [frozenset(group) for group in _split_groups(_RELATED)]


@lru_cache(maxsize=16384)
def normalise_spelling(word: str) -> str:
    """Return the one spelling under which a word is compared: American, and not abbreviated."""
    return _STANDARD_WORDS.get(word) or _BRITISH_ENDING.sub(lambda ending: ending.lastgroup or "", word)


@lru_cache(maxsize=4096)
def list_forms(word: str) -> frozenset[str]:
    """Return a word with its inflected forms."""
    forms = list_word_forms(word)
    if _SHORT_PLURAL.fullmatch(word) and word not in FILLER_WORDS and len(forms) > 1:
        forms |= list_word_forms(word[:-1])
    return frozenset(forms)


def list_related_words(forms: frozenset[str]) -> set[str]:
    """Return the words, in all their forms, that a paraphrase may use in place of a word with these forms."""
    related: set[str] = set()
    for group in _RELATED_GROUPS:
        if not forms.isdisjoint(group):
            related.update(*map(list_forms, group))
    return related


def are_similar(first: str, second: str) -> bool:
    """Return whether one word may be derived from the other, or be another spelling of it."""
    shorter = min(len(first), len(second))
    if shorter < _MIN_SIMILAR_LENGTH or first[0] != second[0]:
        return False
    prefix_length = min(shorter, _SHARED_PREFIX_LENGTH)
    if first[:prefix_length] == second[:prefix_length]:
        return True
    return abs(len(first) - len(second)) <= 2 and SequenceMatcher(None, first, second).ratio() >= _MIN_SIMILARITY
