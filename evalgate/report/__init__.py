"""Writes the report on a run, for `evalgate report`.

`build_view` gathers one `ReportView`, and each format is a function of that view alone, so no two formats can disagree.
"""
