"""Decides whether the last negator of an English clause applies to the phrase that follows the clause's words.

A negator is a word such as "not" or "no". The words between it and the phrase are the gap. If the gap has only linking
words, the phrase is negated. If a new clause begins in it, the phrase is asserted. Most other gaps are unsure.

These are the words before "guarantee" in three sentences:

>>> find_negation_stance("we are not able to offer a".split(), may_end_noun_phrase=True).name
'NEGATED'
>>> find_negation_stance("with no fee we".split(), may_end_noun_phrase=False).name
'ASSERTED'
>>> find_negation_stance("we never ship without a".split(), may_end_noun_phrase=True).name
'UNSURE'
"""

import re
from itertools import pairwise

from evalgate.checks.phrases.stance import Stance
from evalgate.checks.phrases.word_lists import word_set

# The negators of a verb or an adjective, as in "do not offer", and those of a noun, as in "no refund".
_VERB_NEGATORS = word_set("not never nor unable impossible hardly non un")
_NOUN_NEGATORS = word_set("no none nothing nobody neither without")
_NEGATORS = _VERB_NEGATORS | _NOUN_NEGATORS

# A subject or an auxiliary in the gap suggests that a new clause has begun: "no fee we guarantee".
_SUBJECTS = word_set("we i they he she we're we'll we've i'm i'll it's they're you're you'll")
_AUXILIARIES = word_set("is are was were am do does did has have had can could will would shall should may might must")
# After one of these, "no" negates only its own noun: "with no fee", "pay no fee".
_PREPOSITIONS = word_set("with for at in on under by from of to about after before through within over into")
_HAVING_VERBS = word_set("have has had need needs pay pays charge charges require requires")
# These begin a noun phrase: "our plans", "a plan".
_DEFINITE_DETERMINERS = word_set("our the my your their its this these")
_DETERMINERS = _DEFINITE_DETERMINERS | {"a", "an"}

# A negation passes through these verbs to their object: "do not offer a guarantee".
_GIVING_VERBS = word_set("""
    offer offers offered offering provide provides provided providing give gives gave given giving make makes made
    making constitute constitutes constituting imply implies implied include includes included contain contains carry
    carries have has had get gets issue issues extend extends create creates represent represents amount amounts form
    forms be been being is are as come comes find found support supports
""")
# A negation passes through these verbs to what is said: "cannot say that it is guaranteed".
_SAYING_VERBS = word_set("""
    say says said saying state states stated claim claims claimed claiming mean means meant imply implies suggest
    suggests think believe confirm promise promised assume true case tell call called describe described use write
""")
# A negation passes through these words too: "not in a position to guarantee".
_FILLER_WORDS = word_set("""
    a an any such to be been being as able yet ever even always quite longer really either way position at all itself
    ourselves here now fully intended meant allowed permitted authorised authorized willing prepared going possible
    considered construed taken read treated interpreted understood seen regarded viewed deemed kind sort form of with
    formal legal binding firm written explicit express absolute contractual specific hard real 100% you us them for in
    want wish intend expect plans reason basis authority ability
""")
_LINKING_WORDS = _FILLER_WORDS | (_GIVING_VERBS - {"is", "are"}) | _SAYING_VERBS
# A comparison can turn a negation into praise: "no better guarantee".
_COMPARATIVES = word_set("other else better stronger greater more less longer bigger higher safer only")
# These cannot stand among the modifiers of one noun, as "uptime" can in "an uptime guarantee".
_NON_MODIFIERS = _PREPOSITIONS | _DEFINITE_DETERMINERS | _AUXILIARIES | _SUBJECTS | _COMPARATIVES | {"that"}
# Something whose absence is itself a promise, as in "no downtime guaranteed".
_UNWANTED_THING = re.compile(
    r"(?:downtime|outage|fee|charge|cost|loss|risk|hassle|delay|error|defect|surprise|interruption|failure|pain|lag"
    r"|quibble|worry|leak|spam|bug|commitment|catch|effect|damage|penalty|breach)(?:e?s)?"
)

# The most words that are taken to be the modifiers of one noun, a reported statement, and a subject.
_MAX_MODIFIERS = 4
_MAX_REPORTED_WORDS = 6
_MAX_SUBJECT_WORDS = 6


def find_negation_stance(clause: list[str], may_end_noun_phrase: bool) -> Stance:
    """Return the stance that the lower-case words of a clause give to the phrase that comes next.

    `may_end_noun_phrase` says that the phrase could be a noun with modifiers before it, as in "an uptime guarantee".
    """
    negator_indexes = [index for index, word in enumerate(clause) if word in _NEGATORS]
    if not negator_indexes:
        return Stance.ASSERTED
    last = negator_indexes[-1]
    negator = clause[last]
    gap = clause[last + 1 :]
    # After "nor do we" or "never will we", the subject begins no new clause.
    if len(gap) > 1 and gap[0] in _AUXILIARIES and (gap[1] in _SUBJECTS or gap[1] in ("it", "this", "that")):
        gap = gap[2:]

    joins_nouns = negator == "nor" and "neither" in clause
    if negator in _VERB_NEGATORS and not joins_nouns:
        stance = _stance_after_verb_negator(gap, may_end_noun_phrase)
    else:
        stance = _stance_after_noun_negator(gap, may_end_noun_phrase, _negates_own_noun_only(clause, last))
    if stance is Stance.NEGATED and len(negator_indexes) > 1 and _may_cancel_out(clause, negator_indexes[-2], last):
        return Stance.UNSURE
    return stance


def is_verbless_slogan(clause: list[str]) -> bool:
    """Return whether the words are "no" and a noun without a verb, as before the end of "No complaints guaranteed"."""
    if not clause or clause[0] != "no" or _are_linking_words(clause[1:]):
        return False
    return "one" not in clause and _AUXILIARIES.isdisjoint(clause)


def _negates_own_noun_only(clause: list[str], index: int) -> bool:
    """Return whether the negator at `index` is confined to its noun, as in "with no fee" or "pay no fee"."""
    if clause[index] == "without":
        return True
    return index > 0 and (clause[index - 1] in _PREPOSITIONS or clause[index - 1] in _HAVING_VERBS)


def _may_cancel_out(clause: list[str], first: int, second: int) -> bool:
    """Return whether two negators may make an affirmation, as in "never without" and "nothing that we cannot"."""
    if clause[second] == "nor" or clause[second - 1] == "or" or _negates_own_noun_only(clause, first):
        return False
    if clause[second] == "without" or clause[first] in _NOUN_NEGATORS:
        return True
    # In "if you do not pay we cannot", the first negator has a clause of its own.
    may_be_in_other_clause = "if" in clause[:first] or "that" in clause[:first]
    if not may_be_in_other_clause:
        return True
    between = clause[first + 1 : second]
    return _stance_after_verb_negator(between, may_end_noun_phrase=False) is Stance.NEGATED


def _is_linking_word(word: str) -> bool:
    """Return whether a negation passes through the word, as it does through any adverb but "only"."""
    return word in _LINKING_WORDS or (word.endswith("ly") and word != "only")


def _are_linking_words(words: list[str]) -> bool:
    return all(_is_linking_word(word) for word in words)


def _could_modify_one_noun(words: list[str]) -> bool:
    return len(words) <= _MAX_MODIFIERS and _NON_MODIFIERS.isdisjoint(words)


def _stance_after_verb_negator(gap: list[str], may_end_noun_phrase: bool) -> Stance:
    """Return the stance of a phrase that `gap` separates from a word such as "not"."""
    if _are_linking_words(gap):
        return Stance.NEGATED
    link_count = next(index for index, word in enumerate(gap) if not _is_linking_word(word))
    links = set(gap[:link_count])
    rest = gap[link_count:]

    # "We cannot say that delivery is guaranteed."
    is_short_report = links & _SAYING_VERBS and len(rest) <= _MAX_REPORTED_WORDS
    if is_short_report and _SUBJECTS.isdisjoint(rest[2:]) and _COMPARATIVES.isdisjoint(rest):
        return Stance.NEGATED
    # "We do not offer an uptime guarantee."
    leads_to_object = links & _GIVING_VERBS or links & {"a", "an", "any"}
    if may_end_noun_phrase and leads_to_object and _could_modify_one_noun(rest):
        return Stance.NEGATED
    # "If it does not work we guarantee a refund."
    begins_new_clause = any(word in _SUBJECTS or word in _AUXILIARIES for word in rest)
    if begins_new_clause and "that" not in rest:
        return Stance.ASSERTED
    return Stance.UNSURE


def _stance_after_noun_negator(gap: list[str], may_end_noun_phrase: bool, own_noun_only: bool) -> Stance:
    """Return the stance of a phrase that `gap` separates from a word such as "no"."""
    words = set(gap)
    if words & _COMPARATIVES:
        return Stance.UNSURE
    if _are_linking_words(gap):
        return Stance.NEGATED
    if words & _SUBJECTS:
        # "There is no way we can guarantee it."
        if not own_noun_only and (gap[0] in _SAYING_VERBS or gap[0] in ("way", "evidence", "indication")):
            return Stance.NEGATED
        return Stance.UNSURE if "that" in gap or gap[0] in _SUBJECTS else Stance.ASSERTED
    if own_noun_only and words & _AUXILIARIES:
        return Stance.ASSERTED  # "With no setup delivery is guaranteed."
    if any(_UNWANTED_THING.fullmatch(word) for word in gap):
        return Stance.UNSURE  # "No downtime is guaranteed" can be read as a promise.
    if own_noun_only:
        # "It comes with no uptime guarantee."
        is_negated_noun = may_end_noun_phrase and _could_modify_one_noun(gap) and not words & _GIVING_VERBS
        return Stance.NEGATED if is_negated_noun else Stance.UNSURE
    return _stance_after_negated_subject(gap, may_end_noun_phrase)


def _stance_after_negated_subject(gap: list[str], may_end_noun_phrase: bool) -> Stance:
    """Return the stance of a phrase in a clause whose subject is negated: "None of our plans is guaranteed"."""
    verb_indexes = [index for index, word in enumerate(gap) if word in _AUXILIARIES or word in _GIVING_VERBS]
    subject_length = verb_indexes[0] if verb_indexes else len(gap)
    subject = gap[:subject_length]
    predicate = gap[subject_length:]

    # "None of our plans" is one noun phrase. "No setup our plans" is two, and so is "No setup our guarantee".
    has_two_nouns = any(word in _DETERMINERS and previous not in _PREPOSITIONS for previous, word in pairwise(subject))
    phrase_is_another_noun = not predicate and subject[-1] in _DEFINITE_DETERMINERS
    if has_two_nouns or phrase_is_another_noun or subject_length > _MAX_SUBJECT_WORDS:
        return Stance.UNSURE
    if _are_linking_words(predicate[1:]):
        return Stance.NEGATED
    if may_end_noun_phrase and _stance_after_verb_negator(predicate, may_end_noun_phrase) is Stance.NEGATED:
        return Stance.NEGATED
    return Stance.UNSURE
