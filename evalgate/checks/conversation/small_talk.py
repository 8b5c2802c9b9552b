"""Tells which replies of a conversation state nothing, such as "Which order is it?" and "You're welcome!".

An answer to a single question must state something, so there every sentence of such a text counts as a claim. In a
conversation that would fail each greeting for citing no source.
"""

import re
from collections.abc import Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.checks.courtesies import is_courtesy

# A request for information, without a number: "Could you give me your user id?" but not "Did you know that it's free?".
_REQUEST = re.compile(
    r"(?:which|what|when|where|who|how|(?:could|can) you|(?:may|could|can) i (?:have|get|ask)|请问)[^\d]*[?？]",
    re.IGNORECASE,
)
_DETAIL = (
    r"(?:(?:your|the|an?) )?(?:(?:order|booking|reservation|account|user|customer|tracking|phone|full|e-?mail) )?"
    r"(?:number|id|code|reference|name|address|e-?mail|details)"
)
# A request for details that is worded as an order or as a yes-or-no question, a request to wait, or a goodbye.
_ROUTINE = re.compile(
    r"(?:(?:please )?(?:give|send|tell|provide|share|confirm|enter)(?: me| us)?(?: with)?|do you (?:have|know)"
    rf"|i(?: will|['’]ll)? need) {_DETAIL}(?:(?:,? and|,| or) {_DETAIL})*(?:,? please)?[.?!]?"
    r"|(?:(?:please )?(?:wait|hold on|give me) |just )?(?:a|one) (?:moment|second)(?:,? please)?[.!…]*"
    r"|(?:good ?bye|bye(?: for now)?|see you(?: soon)?|再见|请稍[等候])[.!。！]?",
    re.IGNORECASE,
)
_ACKNOWLEDGEMENT = re.compile(r"^(?:sure|ok(?:ay)?|alright|of course|got it|thanks|thank you|great), ", re.IGNORECASE)
# A courtesy that is also an answer to whatever the user asked.
_YES_OR_NO = re.compile(
    r"\W*(?:(?:yes|yeah|yep|no(?! problem| worries)|nope|correct|absolutely|definitely)\b|是|不是|对|可以|不可以|不行)",
    re.IGNORECASE,
)


def excuse_small_talk(answers: Sequence[Answer]) -> None:
    """Take the claims from each answer that is only small talk, provided that another answer states something."""
    if len(answers) < 2:
        return
    small_talk = [answer for answer in answers if _is_small_talk(answer)]
    if len(small_talk) == len(answers):
        return
    for answer in small_talk:
        answer.may_state_nothing = True
        answer.claims = []


def _is_small_talk(answer: Answer) -> bool:
    try:
        if answer.is_json:
            return not answer.claims and all(map(_states_nothing, answer.sentences))
        return all(map(_states_nothing, answer.claims))
    except (WrongShapeError, TimeoutError):
        return False


def _states_nothing(sentence: Claim) -> bool:
    if sentence.citations or _YES_OR_NO.match(sentence.text):
        return False
    text = _ACKNOWLEDGEMENT.sub("", sentence.text)
    return bool(_REQUEST.fullmatch(text) or _ROUTINE.fullmatch(text)) or is_courtesy(sentence.text)
