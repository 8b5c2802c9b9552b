"""Compares work that was done with the system (the assisted arm) with work that was not (the baseline arm).

`pairing` pairs documents by their traits, `comparison` gives the paired difference and the balance of the traits, and
`timing` notices that the arms were timed in different ways. Whatever they find is an observed difference.
"""
