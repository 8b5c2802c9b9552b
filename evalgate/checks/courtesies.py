"""Recognises courtesies, which need no source: greetings, thanks, apologies and offers of more help.

A sentence is one only if every clause of it opens in a known way and goes on with no more than a topic, or asserts
nothing by the rules of `expressives`. So a statement cannot hide behind a greeting.

>>> is_courtesy("Thanks for asking about refunds!"), is_courtesy("Good news: shipping is free!")
(True, False)
"""

import re
from collections.abc import Iterator

from evalgate.checks.expressives import EMPTY_WORDS, SOCIAL_WORDS, is_expressive
from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.statement_cues import CHINESE_CUES, DIGIT, VERBS, has_promise, split_words

_I_AM = r"(?:(?:i|we)(?:'m| am|'re| are|'d be| would be|'ll be| will be) )?(?:(?:so|very|really|truly|more than) )?"
# The opening of a courteous clause, in lower case. A topic may follow it.
_COURTESY = re.compile(
    r"(?:(?:please|just|and|but|so|or|also|otherwise) )*(?:"
    rf"(?:many )?thank(?:s| you)|{_I_AM}(?:sorry|happy|glad|pleased|here (?:to|if|for))|(?:my |our )?apologies"
    r"|(?:i|we) (?:\w+ly |do )?(?:apologi[sz]e|appreciate)|i (?:\w+ly |can )?(?:understand|see) (?:how|why|your|the)"
    r"|(?:i |we )?hope (?:this|that|it|these|you)|let (?:me|us) know|feel free to|(?:don't|do not) hesitate to"
    r"|(?:if|should) (?:you (?:have|need|want|would like|require|still|run into|get stuck)"
    r"|you'd like|there's any|there is any"
    r"|any)\w*"
    r"|(?:reach out|get in touch|contact (?:us|our support|support))|for (?:more|further) (?:information|details|help)"
    r"|i can (?:\w+ly )?(?:help|assist|explain|walk you)"
    r"|let(?: me|'s) (?:check|look|take a|explain|break|walk|help|clarify|see|go)"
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
    r"|(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))(?: there| again| customer| all)?"
    r"|welcome(?: back)?"
    r"|(?:please |just )?ask(?: me| away)?(?: any ?time)?|here you go|(?:that's |that is |you're )?(?:right|correct)"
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
# A name that ends a sentence of thanks or regret: "Thanks for waiting, Priya."
_NAME_AFTER_THANKS = re.compile(
    r"^((?:Thank|Sorry|I'm sorry|Great|Good|Of course|Sure)[^,]*|[^,]* you), [A-Z][a-z]+(?<!ed)(?=[.!]$)"
)
_SHORT_ANSWER = re.compile(r"(?:Yes|No),? (?:you|it|we|they) (?:can|is|are|do|does|will)(?:not|n?['’]t| not)?[.!]")
SIGN_OFF = re.compile(r"(?:(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|cheers|best|take care|all the best)")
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
    inquiry query request interest hesitate everything into email note
    problem problems difficulty run finding come comes word stuck curious deeper next started
""")
_SMALL_TALK_WORDS = _COURTEOUS_WORDS | EMPTY_WORDS
_SPEAKER = re.compile(r"\b(?:i|me|my|let's|good|great|nice|anything|help)\b")
_NEW_SUBJECTS = word_set("we we're we'll we've they they're it's you're you'll i've")
_HARMLESS_VERBS = word_set("have get provide give can would")
_HARMLESS_PHRASES = re.compile(r"\b(?:feel free|don't hesitate|do not hesitate|(?:if|how) we can|at all|today)\b")
# The words after which a courtesy may name a topic. Elsewhere an unknown word may be an action: "happy to refund it".
_BEFORE_TOPIC = re.compile(
    r"(?:\b(?:about|regarding|(?:help|assist|trouble|issue|problem|detail|information|question)\w*(?: you)? (?:with|on)"
    r"|into|through|contacting|choosing|help|explain|welcome to|like me to|want me to)"
    r"|(?:sorry|apolog\w+) for|\bsorry (?:to hear(?: that)? )?your"
    r"|\b(?:could|can) you (?:please )?(?:tell me|share|provide))"
    r"(?: (?:the|your|our|an?|this|that|you|any))*$"
)
_MAX_TOPIC_WORDS = 4
_MAX_OTHER_WORDS = 8
MAX_LENGTH = 200
"""A longer sentence is neither a courtesy nor a lead-in."""


def is_courtesy(sentence: str) -> bool:
    """Return whether a sentence is only a greeting, thanks, an apology, a bare yes or no, or an offer of more help."""
    if len(sentence) > MAX_LENGTH or _is_plainly_statement(sentence):
        return False
    if _SHORT_ANSWER.fullmatch(sentence):
        return True
    is_question = "?" in sentence
    return all(is_courteous(clause, is_question) for clause in split_clauses(sentence))


def may_be_courtesy(sentence: str) -> bool:
    """Return whether a sentence opens each clause as a courtesy does, but goes on in words that may state something."""
    clauses = list(split_clauses(sentence))
    doubtful = [clause for clause in clauses if not is_courteous(clause, "?" in sentence)]
    all_words = split_words(_HARMLESS_PHRASES.sub("", " ".join(doubtful)))
    words = [word for word in all_words if not word.endswith("n't") and word != "by"]
    if has_promise(words) or any(map(str.isdecimal, sentence)):
        return False
    if sentence.endswith("?") and len(clauses) == 1:
        return True
    return all(map(_is_conversational, doubtful))


def _is_conversational(clause: str) -> bool:
    """Return whether a clause opens as a courtesy does, or is the speaker's own remark with few other words."""
    words = set(clause.split())
    is_own_remark = bool(words & SOCIAL_WORDS or _SPEAKER.search(clause))
    return bool(_COURTESY.match(clause)) or (is_own_remark and len(words - _SMALL_TALK_WORDS) < _MAX_TOPIC_WORDS)


def _is_plainly_statement(sentence: str) -> bool:
    """Return whether a sentence has a digit, or more words than a courtesy's topics. It is a quick test, for speed."""
    other_words = set(sentence.lower().split()) - _SMALL_TALK_WORDS
    return len(other_words) > _MAX_OTHER_WORDS or bool(DIGIT.search(sentence))


def split_clauses(sentence: str) -> Iterator[str]:
    """Yield each clause as lower-case words with single spaces, without the name of someone who is addressed."""
    named = _GREETING_WITH_NAME.match(sentence) or _NAME_AFTER_THANKS.match(sentence)
    if named:
        sentence = named[1] + sentence[named.end() :]
    for clause in _CLAUSE_END.split(sentence):
        words = split_words(clause)
        if words:
            yield " ".join(words)


def is_courteous(clause: str, is_question: bool) -> bool:
    """Return whether one result of `split_clauses` is a courtesy. `is_question` says that its sentence asks."""
    opening = _COURTESY.match(clause) or (_OFFER.match(clause) if is_question else None)
    if is_expressive(clause, is_question):
        return True
    if not opening:
        return bool(_INTERJECTION.fullmatch(clause) or SIGN_OFF.fullmatch(clause)) and not CHINESE_CUES.search(clause)
    first, *others = clause[opening.end() :].split(" and ")
    # After "and" there may be another courtesy or one more topic, but no other action: "and waive your fee".
    for other in others:
        words = other.split()
        is_harmless = _COURTEOUS_WORDS.issuperset(words) or (len(words) == 1 and not has_promise(words))
        if not is_harmless and not is_courteous(other, is_question):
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
