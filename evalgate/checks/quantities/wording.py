"""The words around a number that make it a bound, an estimate, a rise or a fall."""

import re

from evalgate.checks.quantities.quantity import Bound

_HEDGE = r"about|around|approximately|approx\.?|roughly|nearly|almost|circa|close to|an estimated|some"
_HAN_HEDGE = r"大约|大概|约|将近|接近|(?<![最附])近"
_BEFORE = re.compile(
    r"(?:\b(?:"
    r"(?P<most>up to|at most|(?:max|maximum|limit|cap|ceiling)\.?(?: [a-z]{2,14}){0,3}?(?: of| is|:)?"
    r"|as (?:much|many|high|long) as"
    r"|(?:capped|limited) (?:at|to))"
    r"|(?P<least>at least|(?:min|minimum)\.?(?: [a-z]{2,14}){0,3}?(?: of| is|:)?"
    r"|as (?:little|few|low) as|start(?:s|ing)? at|starting from)"
    r"|(?P<less>(?:less|fewer|lower|shorter|smaller|younger|later) than(?: or equal to)?|under|below)"
    r"|(?P<more>(?:more|greater|higher|longer|larger|older) than(?: or equal to)?|over|above|exceed(?:s|ed|ing)?"
    r"|in excess of|upwards of|beyond)"
    rf"|(?P<within>within)|(?P<about>{_HEDGE}))(?: the age of| age)?(?: (?:{_HEDGE}))?(?: an?)? "
    r"|(?:(?P<han_most>最多|至多|最高|最长|最大|上限|不足|不到|[不未]满|[≤⩽]|<=?)"
    r"|(?P<han_least>至少|最少|最低|最短|起码|下限|[≥⩾]|>=?)"
    r"|(?P<han_less>低于|少于|小于|短于)|(?P<han_more>超过|超出|高于|多于|大于|长于|逾|超)"
    rf"|(?P<han_about>{_HAN_HEDGE}|[~≈]))(?:可以|[可能]|需要?)?(?:[\u4e00-\u9fff]{{2}})??(?:达到?|为|是|有|了)? ?)$"
)
_CUE = re.compile(
    r"than|up to|most|max|limit|cap|ceil|least|min|as |start|under|below|over|above|exce|upw|beyond|within|about|around"
    r"|approx|roughly|nearly|circa|close|estim|some|[最至限不未起于超逾约概近≤⩽≥⩾<>~≈]"
)
_NEGATED = re.compile(r"(?:(?:\b(?:no|not|never|cannot)|n't)(?: [a-z]{2,12}){0,2} |(?:不[得能会可应]?|未|没有?))$")
_AFTER = re.compile(
    r"(?P<least>\+(?!\d)|(?: [a-z]{2,14})?? (?:or|and) (?:more|above|over|higher|greater|longer|older|up)\b"
    r"(?! than| \d)| (?:minimum|at least)(?= ?[.,;)]|$)|[及或]?以上|起(?=[，。,;]|$))"
    r"|(?P<most>(?: [a-z]{2,14})?? (?:or|and) (?:less|fewer|below|under|lower|younger)\b(?! than| \d)"
    r"| (?:max|maximum|at most)(?= ?[.,;)]|$)|[及或]?以下)"
    r"|(?P<within>[以之]?内)|(?P<about> or so\b|左右|上下)"
)
_BOUNDS = {"most": Bound.UPPER, "less": Bound.UPPER, "least": Bound.LOWER, "more": Bound.LOWER}
_BOUNDS |= {"within": Bound.WITHIN, "about": Bound.ABOUT}

_FALL = r"fell|falls?|fallen|drop(?:s|ped)?|decreased?s?|declined?s?|down|reduced|reduction|loss|shr[au]nk"
_RISE = r"rose|rises?|risen|grew|grown|grows?|growth|increased?s?"
_RISE += r"|(?<!make )(?<!made )up|gain(?:s|ed)?|climbed|jumped"
_TREND_BEFORE = re.compile(
    rf"(?:\b(?:(?P<fall>{_FALL})|{_RISE})(?: by| of)? "
    r"|(?:(?P<han_fall>下降|减少|降低|下跌|下滑|下调|亏损|负增长)|增长|增加|上升|上涨|提高|提升|上调)了? ?)$"
)
_TREND_AFTER = re.compile(r" (?:(?P<fall>decrease|decline|drop|reduction|fall|loss|lower)|increase|rise|gain|higher)\b")
_SIDE_BEFORE = re.compile(r"\b(?:(?P<before>before|by|until|no later than)|after) $")
_SIDE_AFTER = re.compile(r"[以之]?(?:(?P<before>前)|后)(?!后)")


def bound_before(before: str, is_time: bool) -> tuple[Bound, int]:
    """The bound that ends this text, and how many characters it takes."""
    if not _CUE.search(before) or not (found := _BEFORE.search(before)):
        return Bound.EXACT, 0
    name, start = (found.lastgroup or "").removeprefix("han_"), found.start()
    if name in ("less", "more") and (negation := _NEGATED.search(before, 0, start)):
        name, start = "less" if name == "more" else "more", negation.start()
    elif is_time and found[0] == "over ":
        return Bound.OPEN, len(found[0])
    elif is_time and found[0] == "近":
        return Bound.EXACT, 0  # 近三年 is "the last three years".
    return _BOUNDS[name], len(before) - start


def bound_after(low: str, at: int) -> tuple[Bound, int]:
    found = _AFTER.match(low, at)
    return (_BOUNDS[found.lastgroup or ""], found.end()) if found else (Bound.EXACT, at)


def side_in_time(before: str, low: str, end: int) -> int:
    """-1 for the time before a moment, and 1 for the time after it."""
    found = _SIDE_BEFORE.search(before[-16:]) or _SIDE_AFTER.match(low, end)
    return 0 if not found else -1 if found.lastgroup else 1


def trend(before: str, low: str, end: int) -> tuple[int, int]:
    """Its direction, and how many characters of `before` say so."""
    if found := _TREND_BEFORE.search(before[-16:]):
        return -1 if found.lastgroup else 1, len(found[0])
    if found := _TREND_AFTER.match(low, end):
        return -1 if found.lastgroup else 1, 0
    return 0, 0
