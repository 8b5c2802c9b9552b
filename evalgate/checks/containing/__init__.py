"""Tells whether a text contains a phrase as a person reads it: in whole words, and with numbers as values.

"15 days" does not contain "5 days", and "a five-day wait" does. The package serves `text.contains`, and the points of
`expect.points` that hold a number. Start with `search`, which uses the rest:

1. `words` finds a phrase by its spelling, and looks at what stands on either side of it.
2. `numbers` finds a phrase that holds a number, with `values` to compare two quantities.
3. `points` gives each place the stance of its clause, for `expect.points`.

`numbers` loads `checks/quantities`, which is slow, so it is imported only for a phrase that may hold a number.
"""
