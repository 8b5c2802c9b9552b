"""Tells a real drop in correct answers from the noise of a system whose answers vary. `gate.max_drop` turns it on.

A *trial* is one answer of the system to a case. Start with `comparing`, which uses the rest:

1. `trials` pairs each case's trials in the baseline, the earlier run, with those in the new run.
2. `exact_tests` says how likely so many more wrong trials would be if the system had not changed.
3. `interval` gives the range of drops that the trials leave possible.

`planning` estimates how much more evidence would decide an open result, and `follow_up` chooses the cases that are
worth calling again. `reliability` and `advice` describe one run, for `evalgate noise`.
Nothing is drawn at random, so every machine gets the same result.
"""
