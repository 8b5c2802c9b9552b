"""Lists the words by which a courtesy, a heading or a source's title is seen to state something after all.

>>> states_something("Refund policy, 2024 edition"), states_something("Refunds are instant")
(False, True)
"""

import re

from evalgate.checks.phrases.word_lists import word_set

PROMISE_WORDS = word_set("""
    free complimentary guarantee guaranteed guarantees promise promised always never every everyone all nobody nothing
    none no not cannot only unlimited lifetime forever instant instantly immediately automatically waive waived approved
    refunded cancelled canceled confirmed entitled best cheapest fastest safe safest illegal mandatory because due by
    half double twice hundred thousand million percent overnight today tomorrow
""")
"""Words that make an offer, a denial or a sweeping statement of whatever phrase they are in."""

VERBS = word_set("""
    is are was were am has have had will would can could may might must should does did takes take costs gets get needs
    requires require offers provides provide gives give makes make allows allow applies apply covers comes come goes
    lasts expires expire accepts accept pays pay ships arrives arrive causes means we they it we're they're it's you're
    we'll you'll we've you've
""")
"""Frequent verbs, and the pronouns that a verb follows. A phrase that has one is a clause, and no mere label."""

DIGIT = re.compile(r"\d")
CHINESE_CUES = re.compile("免费|全免|保证|承诺|永久|一律|所有|无法|不能|不可|不支持|已经?|将|必须|立即")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?(?:%|[元天]|个|-?(?:business |working )?(?:minute|hour|day|week|month|year)s?\b)")
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


def split_words(text: str) -> list[str]:
    """Return the words of a text in lower case. "Don't" and "follow-up" are one word each."""
    return _WORD.findall(text.lower().replace("’", "'"))


def has_promise(words: list[str]) -> bool:
    """Return whether any of the words is an offer, a denial or a sweeping statement, as "risk-free" and "won't" are."""
    return any(word in PROMISE_WORDS or word.endswith(("n't", "-free")) for word in words)


def states_something(label: str) -> bool:
    """Return whether a text that stands where a title would has a verb, a promise or an amount."""
    words = split_words(label)
    if words[:1] in (["how"], ["what"], ["when"], ["where"]):  # As in "How to get a refund".
        words = [word for word in words if word not in VERBS]
    if has_promise(words) or not VERBS.isdisjoint(words):
        return True
    return bool(_AMOUNT.search(label) or CHINESE_CUES.search(label))
