"""Recognises, by grammar and by classes of words, a clause that expresses something and asserts nothing.

Lists of whole phrases never keep up with a model's wording, so there are two general rules here. A clause is *small
talk* if it is about the conversation, and has no word with which to state a fact. And thanks, wishes and compliments
have a *frame*, in which one slot may hold any word: "thanks for <doing>", "have a <lovely> day".

A clause is given as lower-case words with single spaces.

>>> is_expressive("thanks for stopping by", False), is_expressive("thanks for paying the fee", False)
(True, False)
"""

import re

from evalgate.checks.phrases.word_lists import any_pattern, word_set
from evalgate.checks.statement_cues import has_promise

# There is no negation among these, no word such as "all" or "only", and none for a quantity or a date.
_FUNCTION_WORDS = word_set("""
    a an the this that these those it its i me my us our you your we myself some any other else more further
    something anything everything what how why where which who when whenever whatever if while as so and or too also
    to for of with about on in at up out through down into from over along around together like
    am is are was were be been being do does did have has had can could may might should would
    i'm i'd i'll i've you'd you're we're we'd it's that's there's here's what's let let's there here
    just really very much quite so such truly totally completely absolutely definitely certainly genuinely sincerely
    terribly again now first then earlier before further well right oh ah okay ok please sure bit little lot
""")
_FEELINGS = word_set("""
    thanks thank grateful sorry apologies apology apologize apologise glad happy delighted pleased pleasure love
    hope hopefully hoping wish wishing appreciate appreciated welcome hello hi hey luck patience worry worries worried
    understand understandable frustrating frustrated frustration confusing confused confusion annoying disappointing
    upsetting stressful worrying inconvenient inconvenience shame
""")
_WORDS_FOR_TALK = word_set("""
    question questions ask asks asked asking explain explaining explanation clarify clarifies clarifying clearer unclear
    helps helpful useful hear hearing mean meant exactly shout sense found checked summary summarize summarise recap
    overview rundown breakdown mention mentioned mentioning misunderstood misunderstanding chatting talking
""")
SOCIAL_WORDS = _FEELINGS | _WORDS_FOR_TALK
"""Words that show a clause to be about the conversation."""
# Verbs, nouns and adjectives that have little meaning without a topic. "Give", "take" and "keep" can make an offer.
_LIGHT_WORDS = word_set("""
    help helping helped assist assisting assistance answer answers answered say said tell telling told know knowing
    think see look looks looked looking check checking find go goes going get gets getting make makes
    come comes put try need needs needed want wanted seem seems sound sounds feel feels wait waiting walk break
    run bring reach reaching clear clears sort figure share sharing happen happened caused start
    thing things point concern concerns matter situation experience trouble issue issues problem problems detail details
    information info idea way word mind moment time anytime touch hand step attention news another context message
    imagine reached dealing works steps must forward
    contact contacting write writing bearing flagging raising raise sorted
    good great nice better best fair quick quickly short brief simple common reasonable important stuck
""")
EMPTY_WORDS = _FUNCTION_WORDS | SOCIAL_WORDS | _LIGHT_WORDS
"""The words of which small talk is made."""
# What shows the same where no single word does: the speaker's own act of speech, or an offer of more of it.
_SOCIAL_PHRASE = re.compile(
    r"\blet(?:'s| me)\b|\b(?:good|great|nice) to\b|\b(?:any|some)thing else\b|\bif (?:you|anything|something)\b"
    r"|\b(?:i'm|we're|i am|we are) here\b|\b(?:tell|allow|give) me\b|\blet us know\b|\b(?:to|can) help\b"
    r"|\bi (?:can |\w+ly )?(?:see|know|get)\b"
    r"|^here(?:'s| is) (?:what|how|the thing)\b|^sounds\b|\bi can (?:\w+ly )?look\b"
)
# Even empty words can grant, oblige or report: "you can ask for more time", "your issue is clear", "we have checked".
_ASSERTION = re.compile(
    r"(?<!if )(?<!should )(?<!what )(?<!hope )(?<!everything )(?<!whenever )"
    r"\byou (?:can|could|may|might|must|should|have|get|need to)\b"
    r"|(?<!how )(?<!if )(?<!glad )\bwe (?!are\b|appreciate|apologi|hope|understand|thank|wish)"
    r"|(?<!hope )\beverything (?:is|looks|seems)\b"
    r"|\b(?:your|our) \w+ (?:is|are|was|were|has|have|can|may)\b|\bi'll (?!be|explain|clarify|walk|break|check|look)"
)

# Set phrases in which a word that can make an offer or a promise makes none.
_HARMLESS_USES = re.compile(
    r"\balways (?=happy|glad|a pleasure|good to|nice to)|(?<=\byou )today$|\b(?:not|no need) to (?=worry$)"
    r"|\bgives? me\b|\btak(?:e|ing) (?=a \w* ?look|the time)|\bkeep (?=you waiting|in mind)|\bback (?=to (?:me|us)\b)"
    r"|\b(?:step|one) by (?:step|one)\b|\b(?:looks?|seems?) off\b|\b(?:gives you (?:some )?)?peace of mind\b"
    r"|\ballow (?=me\b)|\bfeel free\b|\b(?:don't|do not) hesitate\b|\ba valued customer\b"
)
_TIMES = any_pattern("day week weekend morning afternoon evening night holiday holidays trip one")
_REMARKS = any_pattern("question concern point idea catch observation thought")
_PARTICLE = r"(?: (?:me|us|this|that|it|with|to|in|up|out|by|back|again|touch|know|so|our attention))*"
_FRAME = re.compile(
    r"(?:(?:hello and|hi and|and|so|oh) )?(?:"
    rf"(?:thanks|thank you)(?: again| so much| very much| a lot)? for (?:being so \w+|(?P<deed>[\w-]+ing){_PARTICLE})"
    rf"|(?:i|we) (?:\w+ly )?appreciate you (?P<favour>\w+ing){_PARTICLE}"
    rf"|(?:that's |that is |what |such )?an? (?:\w+ly |very )?(?P<quality>\w+) {_REMARKS}(?: to (?:ask|raise|have))?"
    r"|(?:(?:i |we )?(?:hope you have|wish you)|have|enjoy|wishing you) (?:an? (?P<wish>\w+) )?"
    rf"(?:(?:the )?rest of )?(?:your |the )?{_TIMES}(?: ahead)?"
    r"|(?:(?:good|best of) luck with|congratulations on|congrats on) (?:the|your) (?:new )?(?P<occasion>\w+)"
    r"|happy \w+ing|talk soon|stay safe|(?:thanks|thank you) for (?:your|the) (?:order|purchase|heads-up|update|reply)"
    r"|(?:here's|here is) (?:the (?:deal|gist|short version)|how (?:the |our )?\w+ works?)"
    r"|that's (?:all there is to )?it|i'm afraid so|keep (?:me|us) posted|my (?:mistake|bad)|take care|all the best"
    r"|(?:i |we )?look forward to hearing from you|(?:i |we )?hope (?:the |your )?\w+ goes (?:well|smoothly)"
    r"|ah|oh|well|hmm|(?:the )?(?:short|quick) answer|in short|(?:我来|让我)为[您你](?:解答|说明|查询)(?:一下)?"
    r")"
)
# Thanks or congratulations for one of these say that it has happened.
_TRANSACTIONS = word_set("""
    refund discount credit voucher coupon upgrade prize bonus approval gift reward win
    paying upgrading cancelling canceling renewing subscribing signing accepting agreeing returning booking
""")


def is_expressive(clause: str, is_question: bool) -> bool:
    """Return whether a clause is small talk, or fits a frame. `is_question` says that its sentence asks."""
    frame = _FRAME.fullmatch(clause)
    if frame:
        slot_words = [word for word in frame.groups() if word]
        return not has_promise(slot_words) and _TRANSACTIONS.isdisjoint(slot_words)
    words = clause.split()
    if len(set(words) - EMPTY_WORDS) > 2:  # This spares most statements the patterns below.
        return False
    words = _HARMLESS_USES.sub("", clause).split()
    if not EMPTY_WORDS.issuperset(words):
        return False
    if is_question:
        return not clause.startswith("did you know")
    is_social = not SOCIAL_WORDS.isdisjoint(words) or _SOCIAL_PHRASE.search(clause)
    return bool(is_social) and not _ASSERTION.search(clause)
