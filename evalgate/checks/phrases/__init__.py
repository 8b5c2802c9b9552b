"""Finds phrases in English and Chinese, and tells whether the text asserts them.

A phrase counts as negated or quoted only by a construction that is known here. Any other construction with a negation
or quotation in it is `UNSURE`. Each judgement reads a bounded stretch of text, so time is linear in the text's length.

Importing these modules compiles their patterns, so checks import them late.
"""
