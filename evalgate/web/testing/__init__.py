"""Starts `evalgate test` from the workbench, reports its progress, and cancels it.

The page chooses only among the workspace's suites and system files, and may add keys. `routes` checks that choice, with
`keys` saying which variables may be typed. `job` starts a `worker` process, which gets the keys through a pipe.
"""
