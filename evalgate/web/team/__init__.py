"""Serves the workbench to several people at once, for `evalgate serve --team`.

For each request, `identity` finds out who asks, `people` looks that person up in the rulesets, and `permissions` says
whether such a person may use the route. `guard` puts those three together. `reading` then cuts runs and reports down to
what the person may see.
"""
