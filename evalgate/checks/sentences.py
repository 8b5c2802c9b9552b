"""Splits one line of an English or Chinese answer into sentences.

The `sentencex` library does the splitting. This module corrects it where it errs on the kind of text that language
models write: it adds sentence ends that the library misses, and hides characters that mislead the library behind
placeholders from Unicode's private-use area. Citation markers such as `[1]` must be replaced with `MARKER` beforehand.
"""

import re
import string
from collections.abc import Iterator

from sentencex import segment

from evalgate.checks.phrases.word_lists import word_set

MARKER = "\ue000"
"""The placeholder for a citation marker."""
_INCH_MARK = "\ue001"
_POINT = "\ue002"
PLACEHOLDERS = re.compile(f"[{MARKER}{_INCH_MARK}{_POINT}]")
"""Matches the characters that serve as placeholders, which must be removed from an answer first."""

_CHINESE = re.compile("[\u3400-\u9fff]")
# The end of a sentence, with any quotation marks, emphasis or brackets that close after it.
_STOP = r"[.!?。！？][\"'”’*_)）」]{0,4}+"
_MARKER_RUN = rf"(?>[ ,]{{0,2}}{MARKER})++"
# The places where a sentence ends although the library would run on, as it does after `etc.` or inside quotes.
_CERTAIN_END = re.compile(
    rf"{_STOP}{_MARKER_RUN}(?![ ,;]*+[a-z])"  # `etc.[1] Next`
    rf"|{MARKER}{_STOP}(?= ++[A-Z])"  # `etc [1]. Next`
    r"|[.!?。！？]\*++(?= ++[A-Z*])"  # `**Done.** Next`
    r"|(?:\b(?:etc|no|Inc|Ltd|Corp)|\d ?(?:min|sec|hr))\.(?= ++[A-Z][a-z])"  # `Acme Inc. Next`
    r"|(?<=[a-z\d]{2})\.\)(?= ++[A-Z][a-z])"  # `(A whole sentence.) Next`
    # `Plan B. Next`, where the library takes the letter for an initial.
    r"|\b(?i:plan|option|tier|type|grade|class|zone|group|appendix|annex|exhibit|schedule) [A-Z]\.(?= ++[A-Z][a-z])"
)
# Up to 2,000 characters, ending at a sentence end or a space if possible. The library's time grows with the square of
# its input, so it is given a long line in chunks.
_CHUNK = re.compile(r".{1,2000}$|.{1,2000}(?:[.!?] |[。！？])|.{1,2000}\s|.{1,2000}")
# A quotation, or else (group 1) an inch mark as in `27"`. The library takes all between two inch marks for a quotation.
_QUOTATION_OR_INCH_MARK = re.compile(r'(?<!\d)"[^"]*"|(")')
# The point of `.50`, at which the library would end a sentence.
_LEADING_DECIMAL_POINT = re.compile(r"\.(?<![^\s(（$€£¥+±<>=~−为是约-]\.)(?=\d)")
# The name of a list item with its point: `Step 1.`, `2.1.`, `iv.` or `a.`. The library would end a sentence there too.
# The name stays in the sentence, because it could be a figure.
_ITEM_NAME = re.compile(r"^(\**(?i:step \d{1,2}|\d{1,2}(?:\.\d{1,2}){1,3}|[ivx]{1,4}|[a-z]))\.(?=\** +\w)")
# The point of a German date, as in `am 5. März`.
_POINT_OF_DAY = re.compile(
    r"\.(?<=\d\.)(?= (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember)\b)"
)
_BEFORE_DAY = re.compile(r"\b(?:[Aa][mb]|[Bb]is|de[mnr]|vom|zum) \d\d?$")
# A point after a short word, which may be an abbreviation. The group is how the next word begins.
_POINT_AFTER_WORD = re.compile(r"\.(?<=[A-Za-z]\.)(?<![A-Za-z]{7}\.)(?=(?: ++\*{0,3}|(?=[-–]))(?P<next>\S{1,2}))")
# Abbreviations that lead on to a word of any kind: `esp. Visa`.
_ALWAYS_CONTINUED = word_set("e.g i.e esp vs cf viz approx appr z.b bzw")
# Those that can also end a sentence, as in `20 kg max.`, so that it depends on what follows.
_OFTEN_CONTINUED = word_set("""
    incl excl max min avg est ca tel ext dept sec secs mins hr hrs mo mos yr yrs wk wks qty pcs pkg ref acct amt appt
    no nos art para ch fig vol ver pp p govt intl misc std orig opt req temp lb lbs oz ft sq gal ave blvd rd st ste apt
    a.m p.m u.s u.k etc inc ltd corp co inkl zzgl mind mon tue tues wed thu thur thurs fri sat sun
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_ABBREVIATIONS = _ALWAYS_CONTINUED | _OFTEN_CONTINUED
_LETTERS_AND_POINT = string.ascii_letters + "."
_ENDS_WITH_FIGURE = re.compile(r"\d ?(?:[a-z]+ )?$")
_LOOK_BACK = 24


def split_sentences(line: str) -> Iterator[str]:
    """Yield the sentences of one line, with its `MARKER` placeholders still in them."""
    line = _hide_misleading_characters(line)
    language = "zh" if _CHINESE.search(line) else "en"
    for piece in _CERTAIN_END.sub(lambda end: end[0] + "\n", line).split("\n"):
        for chunk in _CHUNK.findall(piece):
            for sentence in segment(language, chunk):
                yield sentence.replace(_INCH_MARK, '"').replace(_POINT, ".")


def _hide_misleading_characters(line: str) -> str:
    """Put placeholders for the points that end no sentence, and for inch marks."""
    item_name = _ITEM_NAME.match(line)
    if item_name:
        line = item_name[1] + _POINT + line[item_name.end() :]
    line = _LEADING_DECIMAL_POINT.sub(_POINT, line)
    line = _POINT_OF_DAY.sub(lambda point: _POINT if _follows_german_day(point) else ".", line)
    line = _POINT_AFTER_WORD.sub(lambda point: _POINT if _is_inside_sentence(point) else ".", line)
    if '"' not in line:
        return line
    return _QUOTATION_OR_INCH_MARK.sub(lambda match: _INCH_MARK if match[1] else match[0], line)


def _follows_german_day(point: re.Match[str]) -> bool:
    return bool(_BEFORE_DAY.search(point.string, max(0, point.start() - _LOOK_BACK), point.start()))


def _is_inside_sentence(point: re.Match[str]) -> bool:
    """Return whether a point belongs to an abbreviation after which its sentence goes on."""
    text_before = point.string[max(0, point.start() - _LOOK_BACK) : point.start()]
    word = text_before[len(text_before.rstrip(_LETTERS_AND_POINT)) :].lower()
    following = point["next"]
    if word not in _ABBREVIATIONS or following.startswith(MARKER):
        return False
    text_before = text_before[: -len(word)]
    if word in _ALWAYS_CONTINUED or following[0].islower() or following[0] in "-–":
        return True
    if text_before.rstrip().endswith((",", "(")) and word in ("incl", "excl"):
        return True
    if following[0].isdecimal() or following[0] in "$€£¥#~":
        # After a figure it ends the sentence: `It is 5 min. 30 days remain.`
        return not (word in ("max", "min", "etc") and _ENDS_WITH_FIGURE.search(text_before))
    is_acronym = following.isalpha() and following.isupper() and len(following) > 1
    return is_acronym and word in ("incl", "excl", "inkl", "a.m", "p.m")  # As in `incl. VAT` and `5 p.m. EST`.
