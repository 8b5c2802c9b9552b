"""Implements the commands that lead from a failure to its fix.

`cause` records and ranks why cases fail. `ablation` tells changes of the system from changes of the measurement.
`incident` follows up a bad answer that reached real work.
"""
