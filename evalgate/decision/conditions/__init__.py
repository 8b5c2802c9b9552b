"""The conditions of a release, one declaration for each. `catalog` lists them in order."""
