"""Reads the quantities of an English or Chinese text, and looks one up among those of a source.

Every repeat in these patterns is bounded, and context is a window of fixed size, so the work is linear in the text.
"""
