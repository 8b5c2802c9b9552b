name: evalgate
description: Holds the releases of a pull request to the rules, reviewers and evidence of its target branch.

inputs:
  workspace:
    description: The folder that holds cases/ and rulesets/.
    default: .
  stage:
    description: What the verdict is for, which is merge, shadow or release.
    default: merge
  base:
    description: The target branch. By default the pull request's or the merge queue's, and on other events none.
    default: ""
  requirements:
    description: A pip requirements file with the plugins that the rulesets use.
    default: ""

# Inputs reach the scripts through `env` alone, so that they stay text.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    # From this action's own checkout: the name evalgate on PyPI is another project's.
    - name: Install evalgate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        REQUIREMENTS: ${{ inputs.requirements }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/evalgate"
        "$RUNNER_TEMP/evalgate/bin/pip" install --quiet --disable-pip-version-check \
          "$GITHUB_ACTION_PATH/../../.." ${REQUIREMENTS:+--requirement "$REQUIREMENTS"}

    # The tip of the target, and not HEAD's first parent: in a checkout of the branch itself, that is its own commit.
    - name: Fetch the target branch
      id: base
      shell: bash
      env:
        WORKSPACE: ${{ inputs.workspace }}
        BRANCH: ${{ inputs.base || github.base_ref || github.event.merge_group.base_ref }}
      run: |
        [ -n "$BRANCH" ] || exit 0
        cd -- "$WORKSPACE" || { echo "::error::The input workspace is no folder of the checkout."; exit 2; }
        BRANCH=${BRANCH#refs/heads/}
        git check-ref-format "refs/heads/$BRANCH" || { echo "::error::The input base is no branch's name."; exit 2; }
        target="refs/remotes/origin/$BRANCH"
        if ! git ls-remote --exit-code origin "refs/heads/$BRANCH" >/dev/null; then
          echo "::error::The target branch cannot be fetched. Check the input base, and keep the checkout's credentials."
          exit 2
        fi
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          # The gate reads the pull request's own commits too, for runs that they added and then deleted.
          git fetch --quiet --no-tags --unshallow origin "+refs/heads/$BRANCH:$target" "$(git rev-parse HEAD)"
        else
          git fetch --quiet --no-tags origin "+refs/heads/$BRANCH:$target"
        fi
        if [ -n "$GITHUB_BASE_REF" ] && [ "$(git rev-parse HEAD)" = "$(git rev-parse "$target")" ]; then
          echo "::error::The checkout is the target branch, not the pull request. Use the event pull_request."
          exit 2
        fi
        echo "ref=origin/$BRANCH" >>"$GITHUB_OUTPUT"

    - name: Gate
      shell: bash
      env:
        WORKSPACE: ${{ inputs.workspace }}
        STAGE: ${{ inputs.stage }}
        BASE: ${{ steps.base.outputs.ref }}
      run: |
        "$RUNNER_TEMP/evalgate/bin/evalgate" -C "$WORKSPACE" gate --github --stage "$STAGE" ${BASE:+--base "$BASE"}
