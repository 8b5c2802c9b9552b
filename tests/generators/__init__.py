"""Writes the inputs of the examples `rfp` and `learn`. After a change: `cd tests && python -m generators`."""
