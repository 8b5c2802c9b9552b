"""Decides whether an English sentence asserts a phrase, negates it, or only reports a question about it.

The text before the phrase is simplified and cut down to the phrase's own clause, and `english_negation` says whether a
negator in that clause applies. The words after the phrase can then change the result. All text is in lower case.

>>> find_stance("we can't, however, ", "guarantee", " it.").name
'NEGATED'
>>> find_stance("we not only ", "guarantee", " it.").name
'ASSERTED'
>>> find_stance("a ", "guarantee", " is not offered.").name
'NEGATED'
"""

import re

from evalgate.checks.phrases.english_negation import find_negation_stance, is_verbless_slogan
from evalgate.checks.phrases.normalising import expand_contractions
from evalgate.checks.phrases.stance import Stance
from evalgate.checks.phrases.word_lists import any_pattern

# These patterns are for the text before the phrase.

# An idiom that has a negative word but denies nothing after it: "not only", "no doubt", "at no extra cost".
_AFFIRMING_IDIOM = re.compile(
    r"\b(?:not (?:only|just|merely|simply)|or not|why not|(?:not|no) (?:less|more|fewer|later) than"
    r"|(?:no|without(?: a| any)?) (?:doubt|questions?(?: asked)?|hesitation|exceptions?|fail|reservation|matter|wonder"
    r"|problem|worries)|nothing (?:but|short of|less than)|(?:at|for) no (?:\w+ )?(?:cost|charge)"
    r"|not to (?:mention|worry)"
    r"|(?:not|never) (?:fail|hesitate|forget|worry|deny|doubt|dispute|stop|cease|help but)\w*|no denying|without saying"
    r"|like no other|second to none|not surprisingly|never before"
    r"|no\.? ?\d+(?![\d.]*%)"  # "no. 1"
    r"|(?:no|non|not|never)(?:-\w+)+"  # "no-risk"
    r"|(?:a|an|our|the|your) no)\b"  # "our no quibble guarantee"
)
# Wording that denies as "not" does: "refuse to", "rather than", "by no means".
_NEGATING_IDIOM = re.compile(
    r"\b(?:(?:refus|declin)(?:e|es|ed|ing)(?= to\b)|fail(?:s|ed)?(?= to\b)|unwilling|disclaim(?:s|ed)?(?: all)?"
    r"|(?<=\bwe )avoid|lacks?|rather than|instead of|as opposed to|far from|(?:stops?|falls?) short of|no longer"
    r"|(?:in|by|under|at) no (?:way|means|circumstances?|event|case|time|point|sense))\b"
)
_DENYING_WORD = re.compile(r"\b(?:not|never|unable|impossible|no|none|nothing|nobody|neither|without|non|avoid)\b")
# A negator with an aside after it, just before the phrase: "not, however, ". The group is the negator.
_NEGATOR_WITH_ASIDE = re.compile(
    r"\b(not|never) ?[,(—–] ?(?:however|therefore|though|unfortunately|sadly|\w+ly"
    r"|and|or|of course|as|at|in|under|for|by)"
    r"\b[^,()—–.;]{0,50}[,)—–] ?(?=(?:\w+ )?(?:an? |any )?$)"
)
# An aside without commas, which changes nothing: the " at this time" of "cannot at this time guarantee".
_UNMARKED_ASIDE = re.compile(r" (?:at (?:this|any) (?:time|point|stage)|in good (?:faith|conscience)|on our own)\b")
_LIST_ITEM = r"(?!(?:we|i|and|but|so)\b)\w+"
# A negated list whose next item is the phrase: "not promise, warrant or ".
_NEGATED_LIST = re.compile(
    r"\b(?P<opening>(?:not|never|no|without|unable to)(?: \w+){0,2}?)"
    rf" {_LIST_ITEM}(?:, {_LIST_ITEM}){{0,6}}(?P<separator>,? n?or|,| ?/) ?(?:an? |any )?$"
)
_CONJUNCTION = any_pattern(
    "and but so because although though while whereas however which who when unless until since plus"
)
# Everything up to the last punctuation mark or conjunction: the "it is free, but" of "it is free, but we".
_EARLIER_CLAUSES = re.compile(rf"(?s:.*)(?:[,;:!?()\n|—–。•]|\.(?!\d)| -+ |--|&|\b{_CONJUNCTION}\b)")
# A word: "uptime", "we'll", "99.9%".
_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*%?")
# The start of an indirect question: "you asked whether we ".
_INDIRECT_QUESTION = re.compile(
    r"\b(?:ask\w*|wonder\w*|know|check|confirm|say|tell|sure|unclear|unknown|question|decide|determine|verify|state)"
    r"(?: \w+){0,2} (?:if|whether)(?: [\w.%]+){0,4} $"
)
# Wording after which the phrase is only supposed, wanted or doubted.
_HYPOTHETICAL = re.compile(
    r"\b(?:(?:if|whether)(?: or not)?(?: (?:we|i|they|it|this|that))?(?: (?:can|could|is|are|were to))?"  # "if we "
    r"|(?:ask(?:s|ed|ing)?|request(?:s|ed)?|questions?|wants?|needs?)"  # "asked for a "
    r"(?: us)?(?: (?:about|for|to))?(?: an?| the)?"
    r"|(?:false|untrue|wrong|incorrect|myth|misleading|deny|doubt|unlikely|hard|difficult)"  # "a myth that we "
    r"(?: to say)? (?:that|to)(?: \w+){0,2}"
    r"|rarely|seldom) $"
)

# These patterns are for the text after the phrase.

# The rest of a list that ends with "or": ", warrant or".
_REST_OF_LIST = re.compile(r"(?:, \w+){0,6},? n?or\b")
_CLAUSE_END = r" ?(?:$|[^\w\s-]|\n)"
# What can follow the last word of a noun phrase: ".", " of", " applies".
_AFTER_NOUN_PHRASE = re.compile(
    rf"{_CLAUSE_END}| (?:of|on|for|that|in|at|about|as|to|from|is|are|was|were|can|will|or|and|but|whatsoever|here"
    r"|regarding|exists?|appl(?:y|ies)|with|under|yet|because)\b"
)
# " is not offered", " is impossible", but not the boast " is not offered by any competitor".
_IS_NOT_OFFERED = (
    r" (?:is|are|was|were|can|could|will|would|has|have|do|does) (?:\w+ly )?(?:(?:not|never|no longer) (?:\w+ly |yet )?"
    r"(?:be |been )?(?:offered|given|provided|made|available|possible|included|implied|intended|exist|in place|part of"
    r"|something we)|impossible|unavailable)\b"
    r"(?! (?:by|from|to) (?:any )?(?:other|competitor)| elsewhere| anywhere| lightly)"
)
# The phrase is the subject of a denial: "(a guarantee) of uptime is not offered".
_SUBJECT_DENIED = re.compile(rf"(?: (?:of|for|on)(?: [\w.%]+){{1,4}}?)?{_IS_NOT_OFFERED}")
# The phrase describes the subject of a denial: "(guaranteed) delivery is not offered".
_MODIFIED_SUBJECT_DENIED = re.compile(rf"(?: [\w.%]+){{1,2}}?{_IS_NOT_OFFERED}")
# The phrase has a negative object or value: "(we guarantee) nothing.", "(guarantee): none".
_OBJECT_DENIED = re.compile(
    rf" (?:nothing(?:{_CLAUSE_END}| (?:about|regarding|here|at all)\b)|no such\b"
    rf"|neither(?:{_CLAUSE_END}| of\b| [^.;!?]{{1,60}} nor\b| \w+{_CLAUSE_END})"
    rf"|none of (?:it|this|that){_CLAUSE_END})|: (?:none|no){_CLAUSE_END}"
)
# Wording that takes a denial back: "(nobody guarantees) it like we do", "(others cannot guarantee) it. we can."
_EXCEPTION = re.compile(
    r"[^.;!?\n]{0,60}?\b(?:except|other than|apart from|(?:anything|nothing) (?:but|less|short of)"
    r"|(?:like|than|the way) (?:we|us|ours)|(?:but|besides) us"
    r"|(?:but|yet) (?:we|i) (?:do|will|can)(?= ?(?:[.!,;]|$| anyway)))\b"
    r"|[^.;!?\n]{0,60}[.;,—] ?we (?:do|can) ?(?:[.!]|$)"
)


def find_stance(before: str, phrase: str, after: str) -> Stance:
    """Return the stance of a phrase that stands between the texts `before` and `after`. All three are folded."""
    after = expand_contractions(after)
    clause_text = _isolate_clause(expand_contractions(before), after)
    clause = _WORD.findall(clause_text)
    is_participle = phrase.endswith("ed")
    may_end_noun_phrase = not is_participle and bool(_AFTER_NOUN_PHRASE.match(after))
    stance = find_negation_stance(clause, may_end_noun_phrase)

    if stance is Stance.NEGATED:
        may_be_promise = is_participle and is_verbless_slogan(clause)  # "No complaints guaranteed"
        may_mean_otherwise = clause[:2] == ["if", "not"]  # "If not, we guarantee", with its comma left out
        if may_be_promise or may_mean_otherwise:
            stance = Stance.UNSURE
    if _is_denied_afterwards(clause, after):
        stance = Stance.NEGATED if stance is Stance.ASSERTED else Stance.UNSURE

    if stance is Stance.NEGATED:
        return Stance.UNSURE if _EXCEPTION.match(after) else Stance.NEGATED
    if _INDIRECT_QUESTION.search(clause_text):
        return Stance.QUOTED
    if _HYPOTHETICAL.search(clause_text):
        return Stance.UNSURE
    return stance


def split_at_denials(clause: str) -> list[str]:
    """Return the pieces of a folded clause between its denials. An idiom such as "not only" is no denial.

    >>> split_at_denials("we not only ship, we never charge")
    ['we indeed ship, we ', ' charge']
    """
    return _DENYING_WORD.split(_NEGATING_IDIOM.sub("not", _AFFIRMING_IDIOM.sub("indeed", clause)))


def _isolate_clause(before: str, after: str) -> str:
    """Return the phrase's clause up to the phrase, with plain words for idioms and without asides or list items."""
    text = _UNMARKED_ASIDE.sub("", before)
    text = _AFFIRMING_IDIOM.sub("indeed", text)
    text = _NEGATING_IDIOM.sub("not", text)
    text = _NEGATOR_WITH_ASIDE.sub(r"\1 ", text)
    negated_list = _NEGATED_LIST.search(text)
    # A comma alone may just as well end a clause, so then an "or" has to follow.
    if negated_list and (negated_list["separator"] != "," or _REST_OF_LIST.match(after)):
        text = text[: negated_list.end("opening")] + " "
    earlier_clauses = _EARLIER_CLAUSES.match(text)
    return text[earlier_clauses.end() :] if earlier_clauses else text


def _is_denied_afterwards(clause: list[str], after: str) -> bool:
    if _OBJECT_DENIED.match(after) or _SUBJECT_DENIED.match(after):
        return True
    return not clause and bool(_MODIFIED_SUBJECT_DENIED.match(after))
