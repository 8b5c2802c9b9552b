"""Reads what the sentence around a quantity adds to it, for comparing an answer with a source.

The scanner sees only the words next to a number. This module sees that "under 18 cannot join" forbids what it names,
that "Section 4.2" points to a place, and that "2.4.1 or earlier" is a bound on a version.

>>> [age] = scan_in_context(QuantityScanner("People under 18 cannot join."))
>>> age.bound.name, age.role.name
('UPPER', 'FORBIDDEN')
"""

import re

from evalgate.checks.quantities import qualifiers, schedules
from evalgate.checks.quantities.quantity import Bound, Kind, Quantity, Role
from evalgate.checks.quantities.scanner import QuantityScanner

_REACH = 80
_CLAUSE_BREAK = r"[.;|,，。；](?!\d)|\b(?:but|while|whereas|and|otherwise)\b"
_LAST_CLAUSE = re.compile(rf"(?:.*(?:{_CLAUSE_BREAK}))?(.*)")
_FIRST_CLAUSE = re.compile(_CLAUSE_BREAK)
_CONDITION = re.compile(r" ?(?:if|when|for|unless|如果|若)")
_NOT = r"(?:\bnot|n't|\bnever)"
_PROHIBITION = re.compile(
    rf"\b(?:cannot|can't|can not|may not|must not|mustn't|unable to)\b|{_NOT} (?:be )?"
    r"(?:allow|permit|accept|eligible|support|able|qualify|admit)"
    r"|\b(?:rejected|refused|prohibited|forbidden|ineligible|banned|barred)\b|不[能得可予]|无法|禁止"
)
_NEGATION = re.compile(rf"{_NOT}\b|\b(?:no|nobody|without|unless|except)\b|不|无")
# The words before a bound that make it the condition for something: "you must be ", "bags may weigh ".
_REQUIREMENT = re.compile(
    r"\b(?:must|needs?|required?|requires|have to|has to|should|may|can|only|allow\w*|accept\w*|eligible"
    r"|open to|(?:is|are) for)\b|须|需"
)
_REQUIREMENT_AFTER = re.compile(r"\w{0,3}(?:方可|才[能可])")
_LIMIT_WORDING = re.compile(r"max|min|limit|cap|最|上限|下限")
# Bounds that take in their own number: "18 or older" does, and "under 18" does not.
_INCLUSIVE = re.compile(r" (?:or|and) [a-z]|\+|at (?:least|most)|up to|within|max|min|no |not |n't|及|至[少多]|最")
# The words before an amount that grant it: "you have ", "the plan allows ".
_ALLOWANCE = re.compile(
    r"\b(?:have|has|allows?|permits?|supports?|takes?|gives? you|in|(?:window|period|deadline) (?:is|of)"
    r"|(?:may|can) (?:make|send|create|add|use|store|upload|invite)) (?:an? )?$"
)
_AGE_AFTER = re.compile(r"[ -]old\b| of age\b")
_AGE_WORDING = re.compile(r"\bage|older|younger|岁")

_POINTER = re.compile(
    r"(?:\b(section|sec\.|subsection|page|pp?\.|table|figure|fig\.|chapter|appendix|paragraph|clause|article)s? "
    r"|(§) ?)$"
)
_VERSION = re.compile(r"\d{1,4}(?:\.\d+)*")
# A product's name before a number: "iOS ", "Node.js ".
_PRODUCT = re.compile(r"(?:\b[a-z]+OS|\.js|\b(?i:versions?)) $")
_BEFORE_VERSION = re.compile(
    r"\b(?:(?P<upper>up to|before|prior to|below|through|(?:earlier|older|lower) than)"
    r"|after|since|above|at least|(?:later|newer|higher) than) (?:[a-z.]{2,12} )?$"
)
_PEOPLE = re.compile(r"age[sd]?|\w+s|children|people|anyone|everyone|men|women")


def scan_in_context(scanner: QuantityScanner) -> list[Quantity]:
    """Return the quantities of a text with what their sentences add, and its frequencies such as "daily"."""
    lowered = scanner.lowered
    quantities = scanner.scan()
    for quantity in quantities:
        if quantity.kind not in (Kind.AMOUNT, Kind.CODE):
            continue
        before = lowered[max(0, quantity.start - _REACH) : quantity.start]
        pointer = None if quantity.unit else _POINTER.search(before[-12:])
        if pointer and (quantity.label or not quantity.noun_is_certain):
            quantity.pointer = (pointer[1] or "section").replace("sec.", "section").replace("p.", "page")
        elif _is_version(quantity, scanner.text, before):
            _read_version_bound(quantity, before, lowered)
        elif quantity.kind is Kind.AMOUNT:
            _read_role(quantity, before, lowered)
    if len(quantities) > 1:
        schedules.add_clock_readings(lowered, quantities)
    schedules.add_frequencies(lowered, quantities)
    return quantities


def _is_version(quantity: Quantity, text: str, before: str) -> bool:
    """Return whether a number is a version, as in "2.4.1", "iOS 16" or "Android 10 or older"."""
    if quantity.unit or not _VERSION.fullmatch(quantity.spelling):
        return False
    if quantity.kind is Kind.CODE or _PRODUCT.search(text, max(0, quantity.start - 12), quantity.start):
        return True
    if "." in quantity.spelling and not quantity.noun_is_certain:
        is_in_sequence = quantity.excerpt.endswith(("later", "earlier", "newer", "older"))
        if is_in_sequence or _BEFORE_VERSION.search(before):
            return True
    if not quantity.label or quantity.noun_is_certain:
        return False
    is_name = quantity.label == "windows" or not _PEOPLE.fullmatch(quantity.label)
    return is_name and quantity.bound in (Bound.LOWER, Bound.UPPER) and quantity.excerpt[0].isdecimal()


def _read_version_bound(version: Quantity, before: str, lowered: str) -> None:
    """Give a version its bound. An older version is a lower one, whereas an older person has a higher age."""
    version.role = Role.VERSION
    if version.kind is Kind.CODE:
        version.bound, end = qualifiers.find_bound_after(lowered, version.end)
        version.excerpt += lowered[version.end : end]
    wording = _BEFORE_VERSION.search(before)
    if version.excerpt.endswith("older"):
        version.bound = Bound.UPPER
    elif wording and version.bound is Bound.EXACT:
        version.bound = Bound.UPPER if wording["upper"] else Bound.LOWER
        version.excerpt = wording[0] + version.excerpt


def _read_role(amount: Quantity, before: str, lowered: str) -> None:
    written = lowered[amount.start : amount.end]
    amount.is_age = bool(_AGE_WORDING.search(written) or _AGE_AFTER.match(lowered, amount.end))
    if amount.bound is Bound.EXACT:
        is_attribute = amount.unit and "-" in written.lstrip("-")  # As in "a 30-day window".
        if is_attribute or _ALLOWANCE.search(before[-20:]):
            amount.role = Role.ALLOWANCE
        return
    if amount.other_end is not None or amount.bound is Bound.ABOUT:
        return
    last_clause = _LAST_CLAUSE.match(before)
    clause_before = last_clause[1] if last_clause else before
    clauses_after = _FIRST_CLAUSE.split(lowered[amount.end : amount.end + _REACH])
    # "If you are under 18, you cannot join" says it in the next clause.
    clause_after = " ".join(clauses_after[: 2 if _CONDITION.match(clause_before) else 1])
    clause = f"{clause_before} {clause_after}"
    if _PROHIBITION.search(clause) and not _INCLUSIVE.search(written) and not re.search("unless|except", clause):
        amount.role = Role.FORBIDDEN
    elif _NEGATION.search(clause) or _PROHIBITION.search(clause):
        amount.role = Role.NEGATED
    elif _REQUIREMENT.search(clause_before) or _REQUIREMENT_AFTER.match(clause_after) or _LIMIT_WORDING.search(written):
        amount.role = Role.REQUIRED
