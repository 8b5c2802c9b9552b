#!/bin/sh
# Written by `evalgate hook install`, and removed by `evalgate hook uninstall`.
# It does nothing until the git config names a gate: branch.BRANCH.evalgateGate = STAGE FOLDER.
hook=@HOOK@

branch=$(git symbolic-ref --quiet HEAD)
branch=${branch#refs/heads/}
gates=$(git config --get-all "branch.$branch.evalgateGate" 2>/dev/null)

# Git writes MERGE_HEAD only after this hook. If it is killed first, as by `git merge | head` or Ctrl-C, the merge stays
# staged and would pass for an ordinary commit. So write the file now. Git names each merged commit in a variable.
if [ "$hook" = pre-merge-commit ] && [ -n "$gates" ]; then
    merged=$(export -p | while IFS='= ' read -r _ name _; do
        case $name in (GITHEAD_*) git rev-parse --quiet --verify "${name#GITHEAD_}^{commit}" ;; esac
    done)
    if [ -n "$merged" ]; then
        printf '%s\n' "$merged" >"$(git rev-parse --git-path MERGE_HEAD)" || exit
        printf no-ff >"$(git rev-parse --git-path MERGE_MODE)"
    fi
fi

earlier="$(dirname "$0")/$hook.before-evalgate"
if [ -x "$earlier" ]; then
    # Hook managers choose what to run by $0, so a shell script is read under the name that it had.
    shell=$(sed -n -E '1s,^#!.*[/ ](sh|bash)$,\1,p' "$earlier")
    if [ -n "$shell" ] && ! grep -q BASH_SOURCE "$earlier"; then
        "$shell" -c ". \"\$(dirname \"\$0\")/$hook.before-evalgate\"" "$(dirname "$0")/$hook" "$@" || exit
    else
        "$earlier" "$@" || exit
    fi
fi

# A merge that was refused, had conflicts or was squashed is finished by a commit.
if [ "$hook" = pre-commit ]; then
    [ -f "$(git rev-parse --git-path MERGE_HEAD)" ] || [ -f "$(git rev-parse --git-path SQUASH_MSG)" ] || exit 0
fi
[ -n "$gates" ] || exit 0

refuse() {
    message=$(git rev-parse --git-path MERGE_MSG)
    if [ "$hook" = pre-merge-commit ] && [ ! -f "$message" ]; then
        printf 'Merge into %s\n' "$branch" >"$message"    # Git replaces this if it is still running.
    fi
    printf '\n%s\n' "evalgate: the merge into $branch is refused: $1" >&2
    printf '%s\n' "Fix that and run \`git commit\`, or give up with \`git reset --merge\`." >&2
    exit 1
}

# -P keeps a folder of the work tree from standing in for the package.
python=$(git config --get evalgate.python)
if "$python" -P -c 'import evalgate' 2>/dev/null; then
    set -- "$python" -P -m evalgate
elif command -v evalgate >/dev/null; then
    set -- evalgate
else
    refuse "evalgate cannot be found, by $python or on the PATH.
Install it, and run \`evalgate hook install\` again."
fi

held=
while IFS= read -r gate; do
    folder=${gate#* }
    if [ ! -d "./$folder/cases" ] || [ ! -d "./$folder/rulesets" ]; then
        refuse "$folder is no longer a workspace.
If it is meant to go, take its evalgateGate line out with \`git config --edit\`."
    fi
    [ "$folder" = . ] || printf '\nIn %s:\n' "$folder"
    "$@" -C "./$folder" gate --staged --stage "${gate%% *}" </dev/null || held=yes
done <<GATES
$gates
GATES
[ -z "$held" ] || refuse "only PASS lets it through."
