"""Finds phrases in English and Chinese text, and tells whether the text asserts, negates or quotes them.

"We guarantee it" asserts the phrase "guarantee", and "We cannot guarantee it" does not. The checks for forbidden
wording, hedging, expected points and promises rest on this difference. Start with `reading`, which uses the rest.

A phrase counts as negated or quoted only by a construction that is known here. Any other construction with a negation
or quotation in it is `UNSURE`. Each decision reads a bounded amount of text, so time is linear in the text's length.

Importing these modules compiles their patterns, so checks import them late.
"""
