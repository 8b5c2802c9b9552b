name: $name

# No `paths` filter: a required check that is skipped holds a pull request up for ever.
on:
  pull_request:
    # `edited` is sent when the target branch is changed, and the verdict depends on that branch.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    name: $name
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: $submodules
      - uses: $action
        with:
          workspace: $workspace
          stage: merge
