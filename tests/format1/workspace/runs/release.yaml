# What a merge would release, for each suite. `evalgate release RUN` edits this file.
shop:
  candidate: v2
  baseline: v1
