"""Recognises the lines that only arrange an answer, and so need no source: lead-ins, labels and a signature.

>>> is_lead_in("To return it, follow these steps:", 3), is_lead_in("Returns cost nothing, as follows:", 3)
(True, False)
"""

import re

from evalgate.checks.courtesies import MAX_LENGTH, SIGN_OFF, is_courteous, split_clauses
from evalgate.checks.statement_cues import CHINESE_CUES, VERBS, has_promise, split_words, states_something

# A clause that points to what follows.
_POINTER = re.compile(
    r"(?:here(?:'s| is| are)|below (?:is|are)|(?:these|the following) are|this is (?:how|what))\b"
    r"|the (?:\w+ ){1,2}(?:is|are) (?:listed |shown )?below$"
    r"|(?:(?:please|just|simply|you can|you should) )?(?:follow|try|do|take|use|note|consider) th(?:is|ese"
    r"|e following|e steps)\b"
    r"|(?:please )?(?:keep in mind|note)$|it depends on|i found the following"
)
# A clause that the list completes: "the options are", "you will need", "there are two ways to do it".
_INCOMPLETE = re.compile(
    r"(?:there(?:'s| is| are)|you have|we (?:offer|have)|a few|some|a couple of) (?:\w+ ){0,3}"
    r"(?:way|option|step|thing|choice|method|plan|point|tip)s?\b"
    r"|(?:you|we)(?:'ll| will| can| should| must| may)?(?: need| have| either| offer| accept)?(?: to)?$"
    r"|you can (?:\w+ ){1,4}in (?:\w+ ){1,2}ways$"
)
_OPEN_END = re.compile(
    r"(?:^| )(?:(?:(?:is|are|works?|goes) )?(?:as follows|like this)|(?:\w+ )?(?:the following|these)(?: \w+){0,2}"
    r"|(?:may |can )?includes?|is|are|says|states)$"
)
_HERE_OR_BELOW = re.compile(r"[Hh]ere|[Bb]elow")
# What shows that a sentence without a colon is about the text after it, and not "Here is a voucher."
_POINTS_AHEAD = re.compile(
    r"\b(?:what|how|summary|overview|breakdown|answer|details|information|list|(?:way|option|step|thing|point|tip)s)\b"
)
# A plural and a word that may be its verb: "returns cost", but not "returns policy" or "steps to".
_SUBJECT_AND_VERB = re.compile(
    r"[a-z]{2}(?<![sui])s (?!(?:and|or|to|of|for|in|on|by|with|at|from|about|vs|you|policy|process|overview|summary)\b)"
    r"[a-z]+(?<!s)\b"
)
_CONDITION = re.compile(r"(?:to|if|when|for|before|after|based on|according to|depending on|regarding|in|from)\b")
_CHINESE_LEAD_IN = re.compile(r"如下|以下|包括|步骤|根据")
_COUNT_WORDS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
# What an answer counts when it counts the items of its own list.
_OWN_ITEMS = re.compile(r"(?:\w+ ){0,2}(?:way|option|step|thing|choice|method|plan|point|tip|reason|type|factor)s\b")
STEP_LABEL = re.compile(r"^\W*(?:step|option|method) \d\d?\b", re.IGNORECASE)
"""Matches the `Step 2` that opens a heading, whose number is no figure."""
_MAX_LABEL_WORDS = 6
_MAX_CLAUSE_WORDS = 12


def is_signature(sentence: str, previous: str) -> bool:
    """Return whether a line is the name under a closing such as "Best regards,"."""
    if not previous.endswith(",") or not SIGN_OFF.fullmatch(" ".join(split_words(previous))):
        return False
    return sentence.istitle() and _is_label(split_words(sentence))


def is_lead_in(sentence: str, item_count: int) -> bool:
    """Return whether a sentence only introduces what follows it, which is a list of `item_count` items or else prose.

    It may count those items, as in "There are two ways:", but has no other number.
    """
    ends_open = sentence.rstrip("*_ ").endswith((":", "："))
    is_bold_line = sentence.startswith("**") and sentence.endswith("**") and sentence[-3:-2] not in ".!。！"
    is_heading = ends_open or is_bold_line
    may_point_ahead = item_count or _HERE_OR_BELOW.search(sentence)
    if len(sentence) > MAX_LENGTH or not (is_heading or may_point_ahead):
        return False
    clauses = list(split_clauses(STEP_LABEL.sub("", sentence)))
    if any(_has_other_number(clause, item_count) for clause in clauses):
        return False
    if is_heading:
        return all(_introduces(clause) or is_courteous(clause, is_question=False) for clause in clauses)
    statements = [clause for clause in clauses if not is_courteous(clause, is_question=False)]
    if not statements or not _POINTS_AHEAD.search(statements[-1]):
        return False
    counts_items = not _COUNT_WORDS.keys().isdisjoint(statements[-1].split())
    return (counts_items or bool(_POINTER.match(statements[-1]))) and all(map(_introduces, statements))


def _has_other_number(clause: str, item_count: int) -> bool:
    """Return whether a clause has a number that is not the count of the list's items."""
    words = clause.split()
    for index, word in enumerate(words):
        if word in _COUNT_WORDS or any(map(str.isdecimal, word)):
            is_item_count = word == str(item_count) or _COUNT_WORDS.get(word) == item_count
            if not is_item_count or not _OWN_ITEMS.match(" ".join(words[index + 1 :])):
                return True
    return False


def _introduces(clause: str) -> bool:
    """Return whether a clause of a lead-in points ahead, sets a condition, or is a label."""
    words = clause.split()
    if has_promise(clause.partition(" if ")[0].replace("all the ", "").split()):
        return False
    if re.search("[\u3400-\u9fff]", clause):
        is_label = len(clause) <= _MAX_LABEL_WORDS or bool(_CHINESE_LEAD_IN.search(clause))
        return is_label and not CHINESE_CUES.search(clause)
    opening = _POINTER.match(clause) or _INCOMPLETE.match(clause)
    if opening:
        rest = clause[opening.end() :]
        return len(rest.split()) <= _MAX_CLAUSE_WORDS and not re.search(r"\b(?:why|that|which|since|but|being)\b", rest)
    open_end = _OPEN_END.search(clause)
    if open_end:
        subject = [word for word in clause[: open_end.start()].split() if word not in ("we", "can", "will", "you'll")]
        return len(subject) <= _MAX_CLAUSE_WORDS and VERBS.isdisjoint(subject)
    if _CONDITION.match(clause):
        has_subject = words[0] in ("if", "when", "before", "after")
        return len(words) <= _MAX_CLAUSE_WORDS and (has_subject or VERBS.isdisjoint(words[2:]))
    return _is_label(words)


def _is_label(words: list[str]) -> bool:
    label = " ".join(words)
    return len(words) <= _MAX_LABEL_WORDS and not states_something(label) and not _SUBJECT_AND_VERB.search(label)
