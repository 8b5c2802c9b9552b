"""The digest of an answer's letters is stored with each review, so what counts as a letter must never change."""

import re
from random import Random

from evalgate.features.review.reviewed_answers import digest_letters
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.output import Output

NOT_A_LETTER = re.compile(r"\\u00..|\\.|</?(?:b|strong|i|em)>|[\W\d_]")
PIECES = [*'abnuZ09_ <>/\\"\n\t\x01\x7féß²٣½Ⅷ中😀\u0301\u00a0\u2028', "<b>", "</em>", "<strong>", "<br>", "\\u00e9"]


def test_the_digest_is_that_of_the_letters_alone():
    case, random = Case(id="a", input="Well?"), Random(0)
    for _ in range(2000):
        text = "Say " + "".join(random.choices(PIECES, k=random.randrange(12)))
        letters = NOT_A_LETTER.sub("", canonical.to_text(text))
        expected = canonical.digest(letters.encode())[-12:]
        assert digest_letters(case, [Output(case="a", output=text)]) == (expected,), text
