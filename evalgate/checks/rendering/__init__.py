"""Compares an answer with its *rendering*, the text that the product's interface showed, for `output.rendered`.

An interface may change the form of an answer, and add to it. It may not lose or change a citation, a number or a
qualifier. Read the package in this order:

1. `reading` takes the markup out of either text, and splits it into sentences and a list of sources.
2. `alignment` finds the place in the rendering of each sentence of the answer.
3. `citations` and `wording` compare a sentence with what is in its place, and with nothing else.
4. `comparing` puts these together.
"""
