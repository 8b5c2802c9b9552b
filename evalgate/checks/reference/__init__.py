"""Compares an answer with a reference answer, in English or Chinese, for the check `expect.reference`.

The result is PASS if the answer plainly states the reference, FAIL if it contradicts it or has nothing to do with it,
and UNKNOWN if only reading could tell. A false pass is the worst error, so a guess about meaning, such as that two
words are synonyms, never stands in for a word that the reference requires. Start with `comparing`, which uses the rest:

1. `parsing` splits each text into sentences, clauses and terms. A term is a word or a value, such as "5 days".
2. `yes_no` decides a reference that is, or opens with, a yes or a no.
3. `locating` finds the places where the answer has all the terms of a clause of the reference.
4. `doubts` tells whether such a place is a plain statement, and not a denial or a guess. `subjects` tells whether it
   is about what was asked, and `rivals` whether the answer gives something else in the same role.
5. `absence` decides between FAIL and UNKNOWN where there is no such place.

Importing these modules compiles the patterns of `quantities` and `phrases`, so the check imports them late.
"""
