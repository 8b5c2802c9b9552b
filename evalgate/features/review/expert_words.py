"""Reads what experts write in a review sheet in their own words: a verdict such as "OK", and columns of comments."""

import re
import unicodedata
from typing import Any

from evalgate.model.roster import Label
from evalgate.store.formats.table_file import column_key

# "x" and numbers are left out on purpose: an x is a tick to some people, and 1 may be the worst of five marks.
_WORDS = {
    Label.PASS: "pass, passed, passes, p, ok, okay, o.k, yes, y, true, right, correct, good, fine, accept, accepted, "
    "acceptable, approve, approved, lgtm, looks good, ✓, ✔, ✅, ☑, √, 👍, 是, 对, 對, 正确, 正確, 通过, 通過, "
    "合格, ja, richtig, oui, sí, si, correcto",
    Label.FAIL: "fail, failed, fails, f, no, n, false, wrong, incorrect, bad, not ok, not okay, nok, ko, not right, "
    "not correct, reject, rejected, unacceptable, ✗, ✘, ❌, 👎, 否, 错, 錯, 错误, 錯誤, 不对, 不對, 不正确, 不通过, "
    "不通過, 不合格, nein, falsch, non, faux, incorrecto",
    Label.UNKNOWN: "unknown, u, ?, unsure, not sure, unclear, maybe, don't know, do not know, can't tell, cannot tell, "
    "不确定, 不確定, 不知道",
}
_VERDICTS_BY_WORD = {word: label for label, words in _WORDS.items() for word in words.split(", ")}
_COMMENT_COLUMN = re.compile(
    r"(?<![a-z])(comment|note|remark|feedback|explanation|why|kommentar|comentario|bemerkung)|备注|備註|意见|评论|说明"
)
_EMOJI_STYLE = "\ufe0f"
"""The invisible character that a phone's keyboard puts after a tick."""


def read_verdict(written: Any) -> Label | None:
    """Return the verdict that a cell stands for, or None if it does not plainly stand for one.

    >>> [str(read_verdict(cell)) for cell in ("OK.", "Not  OK", "don’t know", "OK?", "yes, but")]
    ['pass', 'fail', 'unknown', 'None', 'None']
    """
    text = unicodedata.normalize("NFKC", str(written)).casefold().replace("’", "'").replace(_EMOJI_STYLE, "")
    return _VERDICTS_BY_WORD.get(" ".join(text.split()).rstrip(".!。"))


def means_same(written: Any) -> bool:
    """Return whether a verdict's cell confirms the reviewer's earlier verdict."""
    return str(written).strip().casefold().rstrip(".。") in ("same", "as before", "同前")


def is_comment_column(name: str) -> bool:
    """Return whether a column's name says that it holds comments, as `My comments` and `Notes` do."""
    return bool(_COMMENT_COLUMN.search(column_key(name)))
