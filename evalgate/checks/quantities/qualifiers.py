"""Reads the words around a number that make it a bound, an estimate, a rise or a fall.

Each function takes lower-case text: `before` is what precedes the number, and `end` is where the number ends in
`lowered`, the whole text.

>>> bound, length = find_bound_before("it takes no more than ", is_duration=True)
>>> bound.name, length
('UPPER', 13)
>>> find_change_direction("sales fell by ", "sales fell by 7%", 16)
(-1, 8)
"""

import re

from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.quantities.quantity import Bound

_ROUGHLY = r"about|around|approximately|approx\.?|roughly|nearly|almost|circa|close to|an estimated|some"
# A bound at the end of the text before a number. The name of the group that matches is a key of `_BOUND_BY_GROUP`,
# with `chinese_` before it for Chinese wording.
_BOUND_BEFORE = re.compile(
    r"(?:\b(?:"
    # "up to", "the maximum file size is", "capped at"
    r"(?P<most>up to|at most|(?:max|maximum|limit|cap|ceiling)\.?(?: [a-z]{2,14}){0,3}?(?: of| is|:)?"
    r"|as (?:much|many|high|long) as"
    r"|(?:capped|limited) (?:at|to))"
    # "at least", "a minimum of", "starting at"
    r"|(?P<least>at least|(?:(?<!\d )min|minimum)\.?(?: [a-z]{2,14}){0,3}?(?: of| is|:)?"
    r"|as (?:little|few|low) as|start(?:s|ing)? at|starting from)"
    # "fewer than", "under"
    r"|(?P<less>(?:less|fewer|lower|shorter|smaller|younger|earlier|sooner) than(?: or equal to)?|under|below)"
    # "more than", "exceeds"
    r"|(?P<more>(?:more|greater|higher|longer|larger|bigger|heavier|older|later) than(?: or equal to)?|over|above"
    r"|exceed(?:s|ed|ing)?"
    r"|in excess of|upwards of|beyond)"
    rf"|(?P<within>within)|(?P<about>{_ROUGHLY}))"
    # Words that may come between: "under the age of", "up to about a"
    rf"(?: the age of| age)?(?: (?:{_ROUGHLY}))?(?: an?)? "
    r"|(?:(?P<chinese_most>最多|至多|最高|最长|最大|上限|不足|不到|[不未]满|[≤⩽]|<=?)"
    r"|(?P<chinese_least>至少|最少|最低|最短|起码|下限|年满|[≥⩾]|>=?)"
    r"|(?P<chinese_less>低于|少于|小于|短于)|(?P<chinese_more>超过|超出|高于|多于|大于|长于|逾|超)"
    r"|(?P<chinese_about>大约|大概|约|将近|接近|(?<![最附])近|[~≈]))"
    # Words that may come between: the 可保留 (can keep) of 最多可保留30天.
    r"(?:可以|[可能]|需要?)?(?:[\u4e00-\u9fff]{2})??(?:达到?|为|是|有|了)? ?)$"
)
# A piece of the wording above, such as "than". The search for it is quick, and spares most numbers the slow one.
_BOUND_HINT = re.compile(
    r"than|up to|most|max|limit|cap|ceil|least|min|as |start|under|below|over|above|exce|upw|beyond|within|about|around"
    r"|approx|roughly|nearly|circa|close|estim|some|[最至限不未满起于超逾约概近≤⩽≥⩾<>~≈]"
)
# In ASCII, that wording ends in one of these, unless it has a word such as "maximum" which any others can follow.
_BOUND_ENDINGS = tuple(
    word_set("""
    to most least of as at from than under below over above exceed exceeds exceeded exceeding beyond within age a an
    about around approximately approx approx. roughly nearly circa estimated some < > = ~
""")
)
_OPEN_ENDED_BOUND = re.compile("max|min|limit|cap|ceil")
_LONGEST_LEAD_TO_HINT = len("greater ")
# A negation just before a comparison: the "cannot be " of "cannot be more than", or the 不得 of 不得超过.
_NEGATION = re.compile(r"(?:(?:\b(?:no|not|never|cannot)|n't)(?: [a-z]{2,12}){0,2} |(?:不[得能会可应]?|未|没有?))$")
# A bound after a number. The name of the group that matches is a key of `_BOUND_BY_GROUP`.
_BOUND_AFTER = re.compile(
    # "+", " or more", " minimum.", 以上
    r"(?P<least>\+(?!\d)|(?: of age| [a-z]{2,14})?? (?:or|and) "
    r"(?:more|above|over|higher|greater|longer|older|up|later|newer)\b"
    r"(?! than| \d)|, or (?:later|newer|higher)\b| (?:minimum|at least)(?= ?[.,;)]|$)|[及或]?以上|起(?=[，。,;]|$))"
    # " or less", " at most.", 以下
    r"|(?P<most>(?: of age| [a-z]{2,14})?? (?:or|and) (?:less|fewer|below|under|lower|younger|earlier)\b(?! than| \d)"
    r"| (?:max|maximum|at most)(?= ?[.,;)]|$)|[及或]?以下)"
    r"|(?P<within>[以之]?内)"
    r"|(?P<about> or so\b|左右|上下)"
)
_BOUND_BY_GROUP = {
    "most": Bound.UPPER,
    "less": Bound.UPPER,
    "least": Bound.LOWER,
    "more": Bound.LOWER,
    "within": Bound.WITHIN,
    "about": Bound.ABOUT,
}
# "No more than" is an upper bound, and "no less than" a lower one.
_NEGATED_BOUND_BY_GROUP = {"more": Bound.UPPER, "less": Bound.LOWER}

# In the four patterns below, a named group marks the negative direction: a fall, or the time before a date.
_FALL = r"fell|falls?|fallen|drop(?:s|ped)?|decreased?s?|declined?s?|down|reduced|reduction|loss|shr[au]nk"
_RISE = r"rose|rises?|risen|grew|grown|grows?|growth|increased?s?|(?<!make )(?<!made )up|gain(?:s|ed)?|climbed|jumped"
# A change at the end of the text before an amount: "fell by ", "an increase of ", 下降了.
_CHANGE_BEFORE = re.compile(
    rf"(?:\b(?:(?P<fall>{_FALL})|{_RISE})(?: by| of)? "
    r"|(?:(?P<chinese_fall>下降|减少|降低|下跌|下滑|下调|亏损|负增长)|增长|增加|上升|上涨|提高|提升|上调)了? ?)$"
)
# A change after an amount: the " drop" of "a 7% drop".
_CHANGE_AFTER = re.compile(
    r" (?:(?P<fall>decrease|decline|drop|reduction|fall|loss|lower)|increase|rise|gain|higher)\b"
)
# The English word before a date: "by ", "after ".
_DATE_DIRECTION_BEFORE = re.compile(r"\b(?:(?P<before>before|by|until|no later than)|after) $")
# The words after a date: " or later", 之前 (before) or 以后 (after), but not 前后 (around).
_DATE_DIRECTION_AFTER = re.compile(r"(?:[以之]?| or )(?:(?P<before>前|earlier|before|sooner)|后|later|after)(?!后)")
_DIRECTION_WINDOW = 16


def find_bound_before(before: str, is_duration: bool) -> tuple[Bound, int]:
    """Return the bound that the end of `before` states, and how many characters state it. If none, `EXACT` and 0."""
    if before.isascii() and not before.rstrip().endswith(_BOUND_ENDINGS) and not _OPEN_ENDED_BOUND.search(before):
        return Bound.EXACT, 0
    hint = _BOUND_HINT.search(before)
    match = _BOUND_BEFORE.search(before, max(0, hint.start() - _LONGEST_LEAD_TO_HINT)) if hint else None
    if not match:
        return Bound.EXACT, 0
    group = (match.lastgroup or "").removeprefix("chinese_")
    if group in _NEGATED_BOUND_BY_GROUP:
        negation = _NEGATION.search(before, 0, match.start())
        if negation:
            return _NEGATED_BOUND_BY_GROUP[group], len(before) - negation.start()
    if is_duration and match[0] == "over ":
        return Bound.AMBIGUOUS, len(match[0])  # "Over 12 months" may mean "during 12 months".
    if is_duration and match[0] == "近":
        return Bound.EXACT, 0  # 近三年 is "the last three years".
    return _BOUND_BY_GROUP[group], len(before) - match.start()


def find_bound_after(lowered: str, end: int) -> tuple[Bound, int]:
    """Return the bound that follows a number, as in "5 or more", and where it ends. If none, `EXACT` and `end`."""
    match = _BOUND_AFTER.match(lowered, end)
    if not match:
        return Bound.EXACT, end
    return _BOUND_BY_GROUP[match.lastgroup or ""], match.end()


def find_date_direction(before: str, lowered: str, end: int) -> int:
    """Return -1 if the text means the time before a date ("by 1 May"), 1 if the time after it, and otherwise 0."""
    match = _DATE_DIRECTION_BEFORE.search(before[-_DIRECTION_WINDOW:]) or _DATE_DIRECTION_AFTER.match(lowered, end)
    return _direction_of(match) if match else 0


def find_change_direction(before: str, lowered: str, end: int) -> tuple[int, int]:
    """Return 1 if an amount is a rise, -1 if a fall, and otherwise 0; and how many characters of `before` say so."""
    match = _CHANGE_BEFORE.search(before[-_DIRECTION_WINDOW:])
    if match:
        return _direction_of(match), len(match[0])
    match = _CHANGE_AFTER.match(lowered, end)
    if match:
        return _direction_of(match), 0
    return 0, 0


def _direction_of(match: re.Match[str]) -> int:
    return -1 if match.lastgroup else 1
