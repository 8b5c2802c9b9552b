"""Recognises the sentences that only frame an answer, and so need no source: courtesies and lead-ins.

A sentence is set aside only if every clause of it opens in a known way, and goes on with no more than a topic. Anything
else is a claim, so a statement cannot hide behind a greeting.

>>> is_courtesy("Thanks for asking about refunds!"), is_courtesy("Good news: shipping is free!")
(True, False)
>>> is_lead_in("To return it, follow these steps:", 3), is_lead_in("Returns cost nothing, as follows:", 3)
(True, False)
"""

import re
from collections.abc import Iterator

from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.statement_cues import CHINESE_CUES, VERBS, has_promise, split_words, states_something

_I_AM = r"(?:(?:i|we)(?:'m| am|'re| are|'d be| would be|'ll be| will be) )?(?:(?:so|very|really|truly|more than) )?"
# The opening of a courteous clause, in lower case. A topic may follow it.
_COURTESY = re.compile(
    r"(?:(?:please|just|and|but|so|or|also|otherwise) )*(?:"
    rf"(?:many )?thank(?:s| you)|{_I_AM}(?:sorry|happy|glad|pleased|here (?:to|if|for))|(?:my |our )?apologies"
    r"|(?:i|we) (?:\w+ly |do )?(?:apologi[sz]e|appreciate)|i (?:\w+ly |can )?(?:understand|see) (?:how|why|your|the)"
    r"|(?:i |we )?hope (?:this|that|it|these|you)|let (?:me|us) know|feel free to|(?:don't|do not) hesitate to"
    r"|(?:if|should) (?:you (?:have|need|want|would like|require|still|run into)|you'd like|there's any|there is any"
    r"|any)\w*"
    r"|(?:reach out|get in touch|contact (?:us|our support|support))|for (?:more|further) (?:information|details|help)"
    r"|i can (?:\w+ly )?(?:help|assist)|let(?: me|'s) (?:check|look|take a|explain|break|walk|help|clarify|see|go)"
    r"|(?:i (?:don't|do not) have|i (?:couldn't|could not|can't|cannot) find) (?:\w+ ){0,2}(?:information|details)"
    r"|(?:have|enjoy) (?:a|the rest of|your)|good luck|welcome to"
    r")\b"
)
# The opening of a question that offers help or asks for details.
_OFFER = re.compile(
    r"(?:(?:would|do) you (?:like|want|need|have)|is there (?:any|some)thing|anything else"
    r"|(?:how |what else )?(?:can|may) i"
    r"|(?:shall|should) i|(?:does|did) (?:this|that) (?:help|answer|make|clear)|(?:could|can) you|what else"
    r"|(?:want|need) (?:me|any|anything|more|help))\b"
)
# A clause that is complete in itself.
_INTERJECTION = re.compile(
    r"yes|yep|no|nope|sure(?: thing)?|ok(?:ay)?|alright|certainly|absolutely|definitely|of course|got it|understood"
    r"|unfortunately(?: not)?|i'm afraid not|no (?:problem|worries)(?: at all)?|not a problem|don't worry|oh no"
    r"|(?:you're|you are) (?:very |most )?welcome|my pleasure|i (?:\w+ly )?(?:understand|see)|great|perfect|again"
    r"|(?:that's |that is |what )?(?:an? )?(?:really |very )?(?:good|great|excellent|fair) (?:question|point|news)"
    r"|(?:that|this) (?:sounds|must be) (?:\w+ )?(?:frustrating|stressful|annoying)"
    r"|(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))(?: there| again)?|welcome(?: back)?"
    r"|(?:please |just )?ask(?: me| away)?(?: any ?time)?|here you go"
    r"|if (?:this|that) (?:doesn't|does not) (?:work|help)"
    r"|是的|不是|好的|当然(?:可以)?|可以|没问题|[您你]好|(?:非常|很)?抱歉(?:给您带来不便)?|对不起|不客气"
    r"|(?:非常)?[感谢]谢(?:[您你]的?\w{0,6})?|希望\w{0,10}帮[助到][您你]?|祝[您你]\w{2,6}|很高兴\w{0,8}"
    r"|如果?[您你]?还?有(?:任何|其他)*(?:问题|疑问|需要)|(?:欢迎|请)随时(?:联系|咨询|告诉|提问)(?:我们?)?"
    r"|还有\w{0,10}吗"
)
# A greeting with a name, in the text's own letter case: "Hello Maria", "Hi, Dr. Li".
_GREETING_WITH_NAME = re.compile(
    r"^(Hi|Hello|Hey|Dear|Thanks|Thank you|Good \w+),? (?:(?:Mr|Mrs|Ms"
    r"|Dr)\.? )?\[?[A-Z]\w+(?: [A-Z]\w+(?<!ed))?\]?(?=[,.!]|$)"
)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|cheers|best|take care|all the best)"
)
_CLAUSE_END = re.compile(r"[,;:!?.()—–，；：！？。]| - ")

# The words of which courtesies are made. Any other word names a topic.
_COURTEOUS_WORDS = word_set("""
    a an the this that these those it its i me my us our you your you'd i'm i'll to for of with about on in at up out
    through down if how what so much very more further other any some anything something else again there and or
    question questions concern concerns help helps helpful helped assist assistance support information details detail
    clarify clarification clear clears unclear things answer answers ask asking reach reaching contact contacting
    know need needs like want have hear hearing trouble inconvenience confusion frustration frustrating patience
    understanding feedback message choosing get getting touch back be can could may do is great good nice wonderful
    day week weekend anytime time please tell give share provide explain walk look caused has must issue issues
    goes team confirming checking letting writing lovely evening shopping needed additional follow-up there's would
    inquiry query request interest hesitate everything into
""")
_NEW_SUBJECTS = word_set("we we're we'll we've they they're it's you're you'll i've")
_HARMLESS_VERBS = word_set("have get provide give can would")
_HARMLESS_PHRASES = re.compile(r"\b(?:feel free|don't hesitate|do not hesitate|(?:if|how) we can|at all|today)\b")
# The words after which a courtesy may name a topic. Elsewhere an unknown word may be an action: "happy to refund it".
_BEFORE_TOPIC = re.compile(
    r"(?:\b(?:about|regarding|with|on|into|through|contacting|choosing|help|explain|welcome to|like me to|want me to)"
    r"|(?:sorry|apolog\w+) for|\bsorry (?:to hear(?: that)? )?your"
    r"|\b(?:could|can) you (?:please )?(?:tell me|share|provide))"
    r"(?: (?:the|your|our|an?|this|that|you|any))*$"
)
_MAX_TOPIC_WORDS = 4

# A clause that points to what follows.
_POINTER = re.compile(
    r"(?:here(?:'s| is| are)|below (?:is|are)|(?:these|the following) are|this is (?:how|what))\b"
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
_MAX_LENGTH = 200


def is_courtesy(sentence: str) -> bool:
    """Return whether a sentence is only a greeting, thanks, an apology, a bare yes or no, or an offer of more help."""
    if len(sentence) > _MAX_LENGTH or any(map(str.isdecimal, sentence)):
        return False
    is_question = "?" in sentence
    return all(_is_courteous(clause, is_question) for clause in _split_clauses(sentence))


def is_signature(sentence: str, previous: str) -> bool:
    """Return whether a line is the name under a closing such as "Best regards,"."""
    if not previous.endswith(",") or not _SIGN_OFF.fullmatch(" ".join(split_words(previous))):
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
    if len(sentence) > _MAX_LENGTH or not (is_heading or may_point_ahead):
        return False
    clauses = list(_split_clauses(STEP_LABEL.sub("", sentence)))
    if any(_has_other_number(clause, item_count) for clause in clauses):
        return False
    if is_heading:
        return all(_introduces(clause) or _is_courteous(clause, is_question=False) for clause in clauses)
    statements = [clause for clause in clauses if not _is_courteous(clause, is_question=False)]
    if not statements or not _POINTS_AHEAD.search(statements[-1]):
        return False
    counts_items = not _COUNT_WORDS.keys().isdisjoint(statements[-1].split())
    return (counts_items or bool(_POINTER.match(statements[-1]))) and all(map(_introduces, statements))


def _split_clauses(sentence: str) -> Iterator[str]:
    """Yield each clause as lower-case words with single spaces, without the name of someone who is greeted."""
    for clause in _CLAUSE_END.split(_GREETING_WITH_NAME.sub(r"\1", sentence)):
        words = split_words(clause)
        if words:
            yield " ".join(words)


def _is_courteous(clause: str, is_question: bool) -> bool:
    opening = _COURTESY.match(clause) or (_OFFER.match(clause) if is_question else None)
    if not opening:
        return bool(_INTERJECTION.fullmatch(clause) or _SIGN_OFF.fullmatch(clause)) and not CHINESE_CUES.search(clause)
    first, *others = clause[opening.end() :].split(" and ")
    # After "and" there may be another courtesy or one more topic, but no other action: "and waive your fee".
    for other in others:
        words = other.split()
        is_harmless = _COURTEOUS_WORDS.issuperset(words) or (len(words) == 1 and not has_promise(words))
        if not is_harmless and not _is_courteous(other, is_question):
            return False
    return _is_topic(opening[0], first)


def _is_topic(opening: str, rest: str) -> bool:
    """Return whether the rest of a courtesy at most names what it is about, as " for asking about refunds" does."""
    words = _HARMLESS_PHRASES.sub("", rest).split()
    if has_promise(words) or not _NEW_SUBJECTS.isdisjoint(words):
        return False
    topics = [index for index, word in enumerate(words) if word not in _COURTEOUS_WORDS]
    if not topics:
        return True
    # A verb before a topic word makes a statement of it: "that your refund was sent".
    has_verb = any(word in VERBS and word not in _HARMLESS_VERBS for word in words[: topics[-1] + 1])
    is_introduced = _BEFORE_TOPIC.search(" ".join([opening, *words[: topics[0]]]))
    return bool(is_introduced) and len(topics) <= _MAX_TOPIC_WORDS and not has_verb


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
