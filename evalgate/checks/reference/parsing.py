"""Splits a reference, a question or an answer into sentences, clauses and terms.

A *term* is a word, a Chinese character, an address, or a *value*: a quantity with its unit and bound. Letter case,
accents and Markdown make no difference to a term.

>>> [term.text for term in ParsedText("It takes **up to five days** in São Paulo.").content]
['up to five days', 'Sao', 'Paulo']
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from evalgate.checks.phrases.language import CHINESE_CHARACTER
from evalgate.checks.phrases.normalising import CHINESE_RANGE, expand_contractions, fold_text, to_visible_text
from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.quantities.cleaning import clean_text
from evalgate.checks.quantities.quantity import Quantity
from evalgate.checks.quantities.scanner import QuantityScanner
from evalgate.checks.reference.values import find_values
from evalgate.checks.reference.words import FILLER_WORDS, NEGATORS, list_forms, normalise_spelling
from evalgate.checks.sentences import PLACEHOLDERS, split_sentences

# A URL or an email address. It is one term, so `_ADDRESS_MARK` takes its place while the text is cleaned.
_ADDRESS = re.compile(
    r"(?<![a-z\d@.+_-])(?:[a-z\d][a-z\d.+_-]{0,63}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,5}"
    r"|(?:https?://[a-z\d.:-]{0,200}[a-z\d]|(?:[a-z\d-]{1,63}\.){1,5}(?-i:com|org|net|io|gov|edu|example)(?![a-z\d])"
    r"(?:\.[a-z]{2}(?![a-z]))?)(?:/(?:[a-z\d./?=&%#_~+:-]{0,500}[a-z\d/])?)?)",
    re.IGNORECASE,
)
_ADDRESS_MARK = "\ue003"
_ADDRESS_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")
# A telephone number in groups: "+44 20 7946 0958", "(555) 010-0199".
_TELEPHONE = re.compile(
    r"(?<![\d.,])(?:\+\d{1,3}(?:[ -]?\(?\d{1,4}\)?){2,5}|(?:1-)?\(?\d{2,5}\)?[ .-]\d{3,4}[ .-]\d{3,4})(?!\d)"
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((https?://[^()\s]{1,500})\)")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,200}~~")
# A raised number after a word or a year, but not the power of "10³" or "km²".
_FOOTNOTE = re.compile(r"(?<=[A-Za-z\d]{3})[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}")
# "U.S." and the initials of "E. L. James".
_DOTTED_ACRONYM = re.compile(r"\b[A-Z]\.(?: ?[A-Z]\.){1,5}")
# A small word that lost its space when the markup of a name was removed: "written byRich Mullins".
_JOINED_TO_NAME = re.compile(r"\b(by|in|is|was|of|on|at|as|to|the|and)(?=[A-Z][a-z]{2})")
_CHINESE_WEEKDAY = re.compile("(?:星期|礼拜)(?=[一二三四五六日])")
_CONTRACTION = re.compile(r"\b(?:[a-z]{2,6}n'?t|cannot)\b", re.IGNORECASE)
_NEGATING_PREFIX = re.compile(r"\b(?:non(?=[a-z]{5})|un(?=[a-z]{2,20}able\b|limited))", re.IGNORECASE)
# Letters that have no accent to remove, and the ampersand.
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "æ": "ae", "Æ": "Ae", "œ": "oe", "đ": "d", "\u0131": "i"}
    | {"&": " and ", "，": ", "}
)
# A word ("C++" and "A+" included), a Chinese character, an address, or a mark that ends a clause.
_TOKEN = re.compile(
    rf"(?P<word>[^\W{CHINESE_RANGE}]+(?:(?<=\b[A-Za-z])[+#]{{1,2}})?|[{CHINESE_RANGE}{_ADDRESS_MARK}])"
    r"|[,;:()|—、]| -+ "
)
_FIRST_NAME = re.compile(r"(?:Will|May) [A-Z][a-z]")
_CONJUNCTIONS = word_set("and but because while whereas although though however which 但 而 并 且 和 及")
# A word that has a negator in it but denies nothing: "not only", 不过 (however), 非常 (very), 无理由 (for any reason).
_NO_DENIAL = re.compile(r"not (?:only|just)|no (?:problem|worries)|不[过仅但论管同错断]|无[论线理]|非常|未来")
_QUESTION_END = re.compile(r"(?:\?|[吗呢]。?)[ |)]*$")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)、])")


@dataclass(slots=True, eq=False)
class Term:
    """One word, Chinese character, address or value of a text."""

    text: str
    word: str
    """The text in the spelling under which it is compared."""
    sentence: "Sentence" = field(repr=False)
    start: int
    end: int
    """`start` and `end` are positions in the sentence."""
    clause: int
    """The number of its clause within the sentence."""
    value: Quantity | None = None
    is_filler: bool = False
    is_negator: bool = False
    is_address: bool = False
    index: int = 0
    """Its position among the terms of the sentence."""
    pairs: tuple[str, ...] = ()
    """The word joined to each neighbour, so that "log in" is "login", and a Chinese character is part of a word."""

    @property
    def is_content(self) -> bool:
        """Return whether the term says what the text is about."""
        return not self.is_filler and not self.is_negator

    @property
    def is_chinese(self) -> bool:
        """Return whether this is a Chinese character."""
        return not self.value and bool(CHINESE_CHARACTER.match(self.word))

    @property
    def is_capitalised(self) -> bool:
        """Return whether this is a content word with a capital in it, as a name has."""
        return self.is_content and not self.value and not self.is_address and self.text != self.text.lower()

    @property
    def is_name(self) -> bool:
        """Return whether the word has a capital that the start of its sentence does not explain."""
        return self.is_capitalised and (self.index > 0 or not self.text.istitle())

    def list_keys(self) -> frozenset[str]:
        """Return the keys under which another text may have this word."""
        if self.is_chinese:
            is_lone = not any(term.is_content and term.is_chinese for term in self.list_neighbours())
            stands_for_word = not self.pairs or (is_lone and len(self.sentence.terms) > 2)
            return frozenset([self.word] if stands_for_word else self.pairs)
        return list_forms(self.word).union(self.pairs)

    def list_neighbours(self) -> list["Term"]:
        """Return the terms just before and just after this one in its clause."""
        nearby = self.sentence.terms[max(self.index - 1, 0) : self.index + 2]
        return [term for term in nearby if term is not self and term.clause == self.clause]


@dataclass(slots=True, eq=False)
class Sentence:
    """One sentence in plain characters, with its terms."""

    text: str
    folded: str
    """The text in lower case. Each character keeps its position."""
    number: int
    lead_in: str
    """For an item of a list, the folded line that introduces the list, such as "we do not accept:"."""
    terms: list[Term] = field(default_factory=list)
    clauses: dict[int, list[Term]] = field(default_factory=dict)

    @property
    def is_question(self) -> bool:
        """Return whether the sentence asks something."""
        return bool(_QUESTION_END.search(self.folded[-20:]))


class ParsedText:
    """A text as sentences and terms, with an index of its words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences = list(_parse_sentences(text))
        self.terms = [term for sentence in self.sentences for term in sentence.terms]
        self.content = [term for term in self.terms if term.is_content]
        self.values = [term for term in self.terms if term.value]

    def find_word(self, term: Term) -> list[Term]:
        """Return the terms of this text that are a form of another text's word."""
        keys = term.list_keys()
        found = [match for key in sorted(self._index.keys() & keys) for match in self._index[key]]
        if not found:
            return found
        if term.is_chinese:
            return [match for match in found if match.word == term.word]
        # Two pairs are equal if they only have the same neighbour, so one side must be a whole word.
        found = [match for match in found if match.word in keys or term.word in match.pairs]
        if term.is_content and term.word in FILLER_WORDS:  # "US" is not "us".
            return [match for match in found if match.is_content or len(self.terms) == 1]
        return found

    def has_any(self, words: set[str]) -> bool:
        """Return whether the text has one of these folded words."""
        return not self._index.keys().isdisjoint(words)

    @cached_property
    def _index(self) -> dict[str, list[Term]]:
        index: dict[str, list[Term]] = {}
        for term in self.terms:
            for key in (term.word, *term.pairs):
                index.setdefault(key, []).append(term)
        return index


def _parse_sentences(text: str) -> Iterator[Sentence]:
    text = _STRUCK_OUT.sub(" ", PLACEHOLDERS.sub("", text).replace(_ADDRESS_MARK, ""))
    lead_in = ""
    number = 0
    for line in filter(str.strip, text.splitlines()):
        line = _MARKDOWN_LINK.sub(r"\1 (\2)", line)
        addresses = iter(_ADDRESS.findall(line))
        plain_line = _to_plain_text(_ADDRESS.sub(_ADDRESS_MARK, line))
        if not _LIST_ITEM.match(line) and number and not lead_in.endswith(":"):
            lead_in = ""
        for piece in split_sentences(plain_line):
            sentence = _parse_sentence(piece.strip(), number, lead_in, addresses)
            if sentence.terms:
                yield sentence
                number += 1
        if plain_line.endswith(":"):
            lead_in = fold_text(plain_line)
        elif lead_in.endswith(":"):
            lead_in += " "  # From here on it reaches only the items of a list.


def _to_plain_text(line: str) -> str:
    """Return a line without markup, accents and contractions, and with one spelling for telephone numbers."""
    line = to_visible_text(_FOOTNOTE.sub("", clean_text(line)).translate(_PLAIN_LETTERS))
    line = _TELEPHONE.sub(lambda number: "".join(filter(str.isdecimal, number[0])), line)
    line = _DOTTED_ACRONYM.sub(lambda acronym: "".join(filter(str.isalpha, acronym[0])), line)
    line = _CHINESE_WEEKDAY.sub("周", line)
    line = _JOINED_TO_NAME.sub(r"\1 ", line)
    line = _NEGATING_PREFIX.sub("non ", line)
    return _CONTRACTION.sub(_expand_contraction, line).strip()


def _expand_contraction(match: re.Match[str]) -> str:
    expanded = expand_contractions(match[0].lower())
    return expanded if " " in expanded else match[0]


def _parse_sentence(text: str, number: int, lead_in: str, addresses: Iterator[str]) -> Sentence:
    scanner = QuantityScanner(text)
    sentence = Sentence(scanner.text, fold_text(scanner.text), number, lead_in)
    values = find_values(scanner)[::-1]
    clause = 0
    end_of_value = 0
    for token in _TOKEN.finditer(sentence.text):
        while values and values[-1].start < token.end():
            value = values.pop()
            end_of_value = max(end_of_value, value.end)
            span = slice(value.start, value.end)
            term = Term(sentence.text[span], sentence.folded[span], sentence, value.start, value.end, clause, value)
            sentence.terms.append(term)
        if token.start() < end_of_value:
            continue
        if not token["word"] or sentence.folded[token.start() : token.end()] in _CONJUNCTIONS:
            clause += 1
        if token[0] == _ADDRESS_MARK:
            address = next(addresses, "")
            word = _ADDRESS_PREFIX.sub("", address.lower()).rstrip("/")
            sentence.terms.append(Term(address, word, sentence, *token.span(), clause, is_address=True))
        elif token["word"]:
            sentence.terms.append(_make_word(token, sentence, clause))
    _link_terms(sentence)
    return sentence


def _make_word(token: re.Match[str], sentence: Sentence, clause: int) -> Term:
    start, end = token.span()
    word = sentence.folded[start:end]
    term = Term(token[0], normalise_spelling(word), sentence, start, end, clause)
    if word in NEGATORS:
        term.is_negator = not _NO_DENIAL.match(sentence.folded, start)
        term.is_filler = not term.is_negator
    elif word in FILLER_WORDS:
        # Capitals make a name of "US" and of the "A" in "Plan A", unless the whole sentence is in capitals.
        opens_sentence = word == "a" and not sentence.terms and sentence.text[end : end + 1] == " "
        is_shouted = sentence.text[:60].isupper() and " " in sentence.text
        has_capitals = token[0].isupper() or _FIRST_NAME.match(sentence.text, start)
        term.is_filler = not has_capitals or word == "i" or opens_sentence or is_shouted
    return term


def _link_terms(sentence: Sentence) -> None:
    """Number the terms, group them into clauses, and pair each word with its neighbours."""
    for index, term in enumerate(sentence.terms):
        term.index = index
        sentence.clauses.setdefault(term.clause, []).append(term)
    for first, second in pairwise(sentence.terms):
        if not first.value and not second.value and second.start - first.end <= 1:
            pair = first.word + second.word
            first.pairs += (pair,)
            second.pairs += (pair,)
