"""Looks for each claim of an English or Chinese answer in its sources, by its wording and without a model.

The package serves the check `claim.grounded`. Start with `claims`, which uses the rest: `filler` sets aside sentences
that state nothing, `words` measures the shared wording, and `names` and `denials` find a change that it would hide.

Importing these modules compiles their patterns, so the check imports them late.
"""
