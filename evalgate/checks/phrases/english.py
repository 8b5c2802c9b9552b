"""Whether an English clause negates a phrase: it finds the nearest negator, and asks if that reaches the phrase."""

import re
from itertools import pairwise

from evalgate.checks.phrases.folding import either, expanded, words
from evalgate.checks.phrases.stance import Stance

_VERBAL = words("not never nor unable impossible hardly non un")
_NOMINAL = words("no none nothing nobody neither without")
_NEGATORS = _VERBAL | _NOMINAL
_SUBJECTS = words("we i they he she we're we'll we've i'm i'll it's they're you're you'll")
_FINITE = words("is are was were am do does did has have had can could will would shall should may might must")
_PREPOSITIONS = words("with for at in on under by from of to about after before through within over into")
_OWNING = words("have has had need needs pay pays charge charges require requires")
_DEFINITE = words("our the my your their its this these")
_DETERMINERS = _DEFINITE | {"a", "an"}
_GIVING = words("""
    offer offers offered offering provide provides provided providing give gives gave given giving make makes made
    making constitute constitutes constituting imply implies implied include includes included contain contains carry
    carries have has had get gets issue issues extend extends create creates represent represents amount amounts form
    forms be been being is are as come comes find found support supports
""")
_SAYING = words("""
    say says said saying state states stated claim claims claimed claiming mean means meant imply implies suggest
    suggests think believe confirm promise promised assume true case tell call called describe described use write
""")
_LINKS = words("""
    a an any such to be been being as able yet ever even always quite longer really either way position at all itself
    ourselves here now fully intended meant allowed permitted authorised authorized willing prepared going possible
    considered construed taken read treated interpreted understood seen regarded viewed deemed kind sort form of with
    formal legal binding firm written explicit express absolute contractual specific hard real 100% you us them for in
    want wish intend expect plans reason basis authority ability
""")
_BRIDGE = _LINKS | _GIVING - {"is", "are"} | _SAYING
_COMPARING = words("other else better stronger greater more less longer bigger higher safer only")
_UNWANTED = re.compile(
    r"(?:downtime|outage|fee|charge|cost|loss|risk|hassle|delay|error|defect|surprise|interruption|failure|pain|lag"
    r"|quibble|worry|leak|spam|bug|commitment|catch|effect|damage|penalty|breach)(?:e?s)?"
)

# Each of these holds a negative word, and denies nothing that follows it.
_AFFIRMING = re.compile(
    r"\b(?:not (?:only|just|merely|simply)|or not|why not|(?:not|no) (?:less|more|fewer|later) than"
    r"|(?:no|without(?: a| any)?) (?:doubt|questions?(?: asked)?|hesitation|exceptions?|fail|reservation|matter|wonder"
    r"|problem|worries)|nothing (?:but|short of|less than)|(?:at|for) no (?:\w+ )?(?:cost|charge)"
    r"|not to (?:mention|worry)"
    r"|(?:not|never) (?:fail|hesitate|forget|worry|deny|doubt|dispute|stop|cease|help but)\w*|no denying|without saying"
    r"|like no other|second to none|not surprisingly|never before|no\.? ?\d+(?![\d.]*%)|(?:no|non|not|never)(?:-\w+)+"
    r"|(?:a|an|our|the|your) no)\b"
)
# Each of these denies as "not" does.
_DENYING = re.compile(
    r"\b(?:(?:refus|declin)(?:e|es|ed|ing)(?= to\b)|fail(?:s|ed)?(?= to\b)|unwilling|disclaim(?:s|ed)?(?: all)?"
    r"|(?<=\bwe )avoid|lacks?|rather than|instead of|as opposed to|far from|(?:stops?|falls?) short of|no longer"
    r"|(?:in|by|under|at) no (?:way|means|circumstances?|event|case|time|point|sense))\b"
)
_ASIDE = re.compile(
    r"\b(not|never) ?[,(—–] ?(?:however|therefore|though|unfortunately|sadly|\w+ly"
    r"|and|or|of course|as|at|in|under|for|by)"
    r"\b[^,()—–.;]{0,50}[,)—–] ?(?=(?:\w+ )?(?:an? |any )?$)"
)
_FOR_NOW = re.compile(r" (?:at (?:this|any) (?:time|point|stage)|in good (?:faith|conscience)|on our own)\b")
_ITEM = r"(?!(?:we|i|and|but|so)\b)\w+"
_LIST = re.compile(
    rf"\b(not|never|no|without|unable to)((?: \w+){{0,2}}?) {_ITEM}(?:, {_ITEM}){{0,6}}(,? n?or|,| ?/) ?(?:an? |any )?$"
)
_LIST_GOES_ON = re.compile(r"(?:, \w+){0,6},? n?or\b")
_CONJUNCTIONS = either(
    "and but so because although though while whereas however which who when unless until since plus"
)
_CLAUSE_START = re.compile(rf"(?s:.*)(?:[,;:!?()\n|—–。•]|\.(?!\d)| -+ |--|&|\b{_CONJUNCTIONS}\b)")
_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*%?")

_END = r" ?(?:$|[^\w\s-]|\n)"
_HEAD_NOUN = re.compile(
    rf"{_END}| (?:of|on|for|that|in|at|about|as|to|from|is|are|was|were|can|will|or|and|but|whatsoever|here|regarding"
    r"|exists?|appl(?:y|ies)|with|under|yet|because)\b"
)
_WITHHELD = (
    r" (?:is|are|was|were|can|could|will|would|has|have|do|does) (?:\w+ly )?(?:(?:not|never|no longer) (?:\w+ly |yet )?"
    r"(?:be |been )?(?:offered|given|provided|made|available|possible|included|implied|intended|exist|in place|part of"
    r"|something we)|impossible|unavailable)\b"
    r"(?! (?:by|from|to) (?:any )?(?:other|competitor)| elsewhere| anywhere| lightly)"
)
_SUBJECT_DENIED = re.compile(rf"(?: (?:of|for|on)(?: [\w.%]+){{1,4}}?)?{_WITHHELD}")
_ATTRIBUTE_DENIED = re.compile(rf"(?: [\w.%]+){{1,2}}?{_WITHHELD}")
_OBJECT_DENIED = re.compile(
    rf" (?:nothing(?:{_END}| (?:about|regarding|here|at all)\b)|no such\b"
    rf"|neither(?:{_END}| of\b| [^.;!?]{{1,60}} nor\b| \w+{_END})|none of (?:it|this|that){_END})|: (?:none|no){_END}"
)
_EXCEPTION = re.compile(
    r"[^.;!?\n]{0,60}?\b(?:except|other than|apart from|(?:anything|nothing) (?:but|less|short of)"
    r"|(?:like|than|the way) (?:we|us|ours)|(?:but|besides) us"
    r"|(?:but|yet) (?:we|i) (?:do|will|can)(?= ?(?:[.!,;]|$| anyway)))\b"
    r"|[^.;!?\n]{0,60}[.;,—] ?we (?:do|can) ?(?:[.!]|$)"
)
_ASKED = re.compile(
    r"\b(?:ask\w*|wonder\w*|know|check|confirm|say|tell|sure|unclear|unknown|question|decide|determine|verify|state)"
    r"(?: \w+){0,2} (?:if|whether)(?: [\w.%]+){0,4} $"
)
_SUPPOSED = re.compile(
    r"\b(?:(?:if|whether)(?: or not)?(?: (?:we|i|they|it|this|that))?(?: (?:can|could|is|are|were to))?"
    r"|(?:ask(?:s|ed|ing)?|request(?:s|ed)?|questions?|wants?|needs?)(?: us)?(?: (?:about|for|to))?(?: an?| the)?"
    r"|(?:false|untrue|wrong|incorrect|myth|misleading|deny|doubt|unlikely|hard|difficult)"
    r"(?: to say)? (?:that|to)(?: \w+){0,2}"
    r"|rarely|seldom) $"
)


def stance(before: str, phrase: str, after: str) -> Stance:
    """Of the phrase between these two stretches of `comparable` text."""
    before, after = expanded(before), expanded(after)
    text = _ASIDE.sub(r"\1 ", _DENYING.sub("not", _AFFIRMING.sub("indeed", _FOR_NOW.sub("", before))))
    if (listed := _LIST.search(text)) and (listed[3] != "," or _LIST_GOES_ON.match(after)):
        text = f"{text[: listed.end(2)]} "
    if start := _CLAUSE_START.match(text):
        text = text[start.end() :]
    clause = _WORD.findall(text)
    found = _reach(clause, bool(_HEAD_NOUN.match(after)) and not phrase.endswith("ed"))
    if found is Stance.NEGATED and phrase.endswith("ed") and _is_slogan(clause):
        found = Stance.UNSURE
    if found is Stance.NEGATED and clause[:2] == ["if", "not"]:  # It may be "otherwise", with its comma left out.
        found = Stance.UNSURE
    if _denied_afterwards(clause, after):
        found = Stance.NEGATED if found is Stance.ASSERTED else Stance.UNSURE
    if found is Stance.NEGATED:
        return Stance.UNSURE if _EXCEPTION.match(after) else found
    if _ASKED.search(text):
        return Stance.QUOTED
    return Stance.UNSURE if _SUPPOSED.search(text) else found


def _is_slogan(clause: list[str]) -> bool:
    """Before a participle, a noun without a verb may be the very promise: "No complaints guaranteed"."""
    return "no" in clause[:1] and not _bridges(clause[1:]) and not set(clause) & (_FINITE | {"one"})


def _denied_afterwards(clause: list[str], after: str) -> bool:
    return bool(
        _OBJECT_DENIED.match(after) or _SUBJECT_DENIED.match(after) or (not clause and _ATTRIBUTE_DENIED.match(after))
    )


def _reach(clause: list[str], is_head: bool) -> Stance:
    """What the words of a clause do to the next one. `is_head` says that this one could end a noun phrase."""
    places = [n for n, word in enumerate(clause) if word in _NEGATORS]
    if not places:
        return Stance.ASSERTED
    at = places[-1]
    negator, gap = clause[at], clause[at + 1 :]
    # After "nor do we" or "never will we", the subject begins no new clause.
    if len(gap) > 1 and gap[0] in _FINITE and gap[1] in _SUBJECTS | {"it", "this", "that"}:
        gap = gap[2:]
    if negator in _VERBAL and not (negator == "nor" and "neither" in clause):
        found = _after_verb(gap, is_head)
    else:
        found = _after_noun(gap, is_head, _is_adjunct(clause, at))
    if found is Stance.NEGATED and len(places) > 1 and _cancels(clause, places[-2], at):
        return Stance.UNSURE
    return found


def _is_adjunct(clause: list[str], at: int) -> bool:
    """As in "with no fee" or "pay no fee", where the negator reaches no further than its own noun."""
    return clause[at] == "without" or (at > 0 and clause[at - 1] in _PREPOSITIONS | _OWNING)


def _cancels(clause: list[str], first: int, second: int) -> bool:
    """Whether two negators may make an affirmation, as in "never without" and "nothing that we cannot"."""
    if clause[second] == "nor" or clause[second - 1] == "or" or _is_adjunct(clause, first):
        return False
    if clause[second] == "without" or clause[first] in _NOMINAL:
        return True
    return not {"if", "that"} & set(clause[:first]) or _after_verb(clause[first + 1 : second], False) is Stance.NEGATED


def _bridges(gap: list[str]) -> bool:
    return all(word in _BRIDGE or (word.endswith("ly") and word != "only") for word in gap)


def _modifies(gap: list[str]) -> bool:
    """Whether these words could all qualify one noun, as "an uptime" does."""
    return len(gap) <= 4 and not set(gap) & (_PREPOSITIONS | _DEFINITE | _FINITE | _SUBJECTS | _COMPARING | {"that"})


def _after_verb(gap: list[str], is_head: bool) -> Stance:
    if _bridges(gap):
        return Stance.NEGATED
    n = next(n for n, word in enumerate(gap) if not _bridges([word]))
    bridge, rest = set(gap[:n]), gap[n:]
    if bridge & _SAYING and len(rest) <= 6 and not (set(rest[2:]) & _SUBJECTS or set(rest) & _COMPARING):
        return Stance.NEGATED
    if is_head and bridge & (_GIVING | {"a", "an", "any"}) and _modifies(rest):
        return Stance.NEGATED
    if "that" not in rest and set(rest) & (_SUBJECTS | _FINITE):
        return Stance.ASSERTED
    return Stance.UNSURE


def _after_noun(gap: list[str], is_head: bool, is_adjunct: bool) -> Stance:
    if set(gap) & _COMPARING:
        return Stance.UNSURE
    if _bridges(gap):
        return Stance.NEGATED
    if set(gap) & _SUBJECTS:
        if not is_adjunct and gap[0] in _SAYING | {"way", "evidence", "indication"}:
            return Stance.NEGATED
        return Stance.UNSURE if "that" in gap or gap[0] in _SUBJECTS else Stance.ASSERTED
    if is_adjunct and set(gap) & _FINITE:
        return Stance.ASSERTED
    # "No downtime is guaranteed" can be read as a promise.
    if any(map(_UNWANTED.fullmatch, gap)):
        return Stance.UNSURE
    if is_adjunct:
        return Stance.NEGATED if is_head and _modifies(gap) and not set(gap) & _GIVING else Stance.UNSURE
    verb = next((n for n, word in enumerate(gap) if word in _FINITE | _GIVING), len(gap))
    subject, predicate = gap[:verb], gap[verb + 1 :]
    ends_well = _bridges(predicate) or (is_head and _after_verb(gap[verb:], is_head) is Stance.NEGATED)
    # "None of our plans" is one noun phrase. "No setup our plans" is two.
    runs_on = any(word in _DETERMINERS and last not in _PREPOSITIONS for last, word in pairwise(subject))
    runs_on = runs_on or (gap[-1] in _DEFINITE and verb == len(gap))
    return Stance.NEGATED if len(subject) <= 6 and ends_well and not runs_on else Stance.UNSURE
